// Package placement knows how Kubernetes matches pods with nodes. It judges selectors, required
// node affinity and taints; resource fit, pod affinity and topology spread are left out.
package placement

import (
	"github.com/taintlint/taintlint/lint/model"
)

// Verdict says whether a pod can land on a pool. A higher verdict overrides a lower one.
type Verdict uint8

// The verdicts.
const (
	// Fits means that the selector, required affinity and taints all allow it.
	Fits Verdict = iota
	// Avoids means that it fits, but a PreferNoSchedule taint is not tolerated.
	Avoids
	// Unknown means that nothing known blocks it, but something that matters cannot be read.
	Unknown
	// Blocked means that it cannot land.
	Blocked
)

func (v Verdict) String() string { return [...]string{"fits", "avoids", "unknown", "blocked"}[v] }

// Lands reports whether the pod is known to be able to land.
func (v Verdict) Lands() bool { return v <= Avoids }

// Result is the judgement of one workload on one pool.
type Result struct {
	Verdict Verdict
	// Selector is the verdict with taints left aside.
	Selector Verdict
	// Evicts is set when a NoExecute taint removes a pod that is on the pool, EvictedAfter seconds later.
	Evicts       bool
	EvictedAfter int64
}

// Pod is a workload's pod as the API server admits it to one cluster.
type Pod struct {
	workload    *model.Workload
	class       *model.RuntimeClass
	selector    selector
	tolerations []toleration
	// mayGainTolerations is set when the pod names a RuntimeClass that is not in the files.
	mayGainTolerations bool
	comparisons        bool
}

// Admit applies what Kubernetes adds to a workload's pods before they are scheduled.
func Admit(workload *model.Workload, cluster *model.Cluster) *Pod {
	pod := &Pod{workload: workload, comparisons: AllowsComparisons(cluster)}
	if name := workload.RuntimeClass; !name.Empty() {
		pod.class = cluster.RuntimeClasses[name.Text]
		pod.mayGainTolerations = pod.class == nil
	}
	pod.selector = compileSelector(workload, pod.class)
	pod.tolerations = admitTolerations(workload, pod.class)
	return pod
}

// On judges the pod on one pool.
func (p *Pod) On(pool *model.Pool) Result { return p.judge(pool, func(Reason) {}) }

// Explain returns every test that On makes, passed or not.
func (p *Pod) Explain(pool *model.Pool) []Reason {
	var reasons []Reason
	p.judge(pool, func(reason Reason) { reasons = append(reasons, reason) })
	return reasons
}

func (p *Pod) judge(pool *model.Pool, record func(Reason)) Result {
	result := Result{Selector: max(p.judgeSize(pool, record), p.judgeChoice(pool, record))}
	result.Verdict = result.Selector
	for i := range pool.Taints {
		reason, matters := p.judgeTaint(pool, &pool.Taints[i])
		if !matters {
			continue
		}
		record(reason)
		result.Verdict = max(result.Verdict, reason.Verdict)
		if reason.Evicts && (!result.Evicts || reason.EvictedAfter < result.EvictedAfter) {
			result.Evicts, result.EvictedAfter = true, reason.EvictedAfter
		}
	}
	return result
}

func (p *Pod) judgeSize(pool *model.Pool, record func(Reason)) Verdict {
	switch {
	case !pool.NoNodes.IsZero():
		record(Reason{Verdict: Blocked, PoolSpan: pool.NoNodes, text: "the pool's size is capped at zero"})
		return Blocked
	case !pool.Frozen.IsZero():
		record(Reason{Verdict: Unknown, PoolSpan: pool.Frozen, text: "the pool starts no new nodes, and may have none"})
		return Unknown
	}
	return Fits
}

// judgeChoice tests the ways in which a pod chooses its nodes.
func (p *Pod) judgeChoice(pool *model.Pool, record func(Reason)) Verdict {
	verdict := Fits
	if name := p.workload.NodeName; !name.Empty() {
		verdict = nameVerdict(name, pool)
		record(Reason{Verdict: verdict, PodSpan: name.Span, PoolSpan: pool.Span, text: "nodeName is " + name.Text})
	}
	if p.skipsScheduler() {
		return verdict
	}
	return max(verdict, p.selector.judge(pool, record))
}

// skipsScheduler reports whether the pod is bound by its nodeName. The DaemonSet controller tests the node itself.
func (p *Pod) skipsScheduler() bool {
	return !p.workload.NodeName.Empty() && p.workload.Kind != daemonSet
}

func nameVerdict(name model.Value, pool *model.Pool) Verdict {
	switch {
	case !name.Known() || !pool.IsNode():
		return Unknown
	case name.Text == pool.Name:
		return Fits
	}
	return Blocked
}
