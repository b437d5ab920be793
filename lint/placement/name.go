package placement

import "github.com/taintlint/taintlint/lint/model"

// nameFilter tests the pod's nodeName.
var nameFilter = filter{judge: (*Pod).judgeName, key: nameKey, poolKey: isNamedKey, selects: true}

func isNamedKey(key *keyBuffer, pool *model.Pool, _ interest) {
	key.flags(nodeNameOf(pool) != "", pool.Nodes != nil)
}

// nodeNameOf returns the name of a pool's only node, or "" if it has several or the files do not name it.
func nodeNameOf(pool *model.Pool) string {
	if pool.IsNode() {
		return pool.Name
	}
	if hostname, known := pool.Labels[hostnameKey].Single(); known && pool.Size.MaxNodes == 1 {
		return hostname
	}
	return ""
}

func nameKey(key *keyBuffer, w *model.Workload) {
	key.flags(w.Kind == daemonSet)
	key.values(w.NodeName)
}

func (p *Pod) judgeName(pool *model.Pool, record func(Reason)) Result {
	name := p.workload.NodeName
	if name.Empty() {
		return Result{}
	}
	verdict := nameVerdict(name, pool)
	record(Reason{Verdict: verdict, PodSpan: name.Span, PoolSpan: pool.Span, text: "nodeName is " + name.Text})
	return Result{Verdict: verdict}
}

// skipsScheduler reports whether the pod is bound by its nodeName. The DaemonSet controller tests the node itself.
func (p *Pod) skipsScheduler() bool {
	return !p.workload.NodeName.Empty() && p.workload.Kind != daemonSet
}

func nameVerdict(name model.Value, pool *model.Pool) Verdict {
	switch own := nodeNameOf(pool); {
	case !name.Known(), own == "" && pool.Nodes == nil:
		return Unknown
	case name.Text == own, pool.Nodes[name.Text] != nil:
		return Fits
	}
	return Blocked
}
