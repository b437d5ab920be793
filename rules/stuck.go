package rules

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// stuck says why a workload has nowhere to run, and how sure that is.
type stuck struct {
	// elsewhere is set when a pool that is in no file may take the workload.
	elsewhere bool
	doubts    []model.Doubt
	// pools are the workload's candidates, and shortages those where only its size is in the way.
	pools     []blockedPool
	shortages []poolShortage
}

// blockedPool is a pool with its position, and what blocks a workload there. Size is a reason only if nothing else is.
type blockedPool struct {
	pool     *model.Pool
	index    int
	reasons  []placement.Reason
	tooSmall bool
}

func (p *workloadPass) blockedOn(pod *placement.Pod, index int) blockedPool {
	pool := p.cluster.Pools[index]
	reasons := pod.Obstacles(pool)
	size := slices.IndexFunc(reasons, func(r placement.Reason) bool { return r.Shortage != nil })
	if size >= 0 && len(reasons) > 1 {
		reasons = slices.Delete(reasons, size, size+1)
	}
	return blockedPool{pool, index, reasons, size >= 0}
}

func (b blockedPool) taints() (taints []poolTaint) {
	for _, reason := range b.reasons {
		if reason.Taint != nil {
			taints = append(taints, poolTaint{reason.Taint, b.pool, b.index})
		}
	}
	return taints
}

// mayFitNextNode reports whether only what varies within a pool, such as the zone, keeps the workload off some Node.
func (s stuck) mayFitNextNode() bool {
	return slices.ContainsFunc(s.pools, func(each blockedPool) bool {
		mayVary := func(reason placement.Reason) bool { return placement.MayVary(each.pool, reason) }
		return len(each.reasons) > 0 && list.All(each.reasons, mayVary)
	})
}

// stuck reports whether the workload has nowhere to run.
func (p *workloadPass) stuck() (stuck, bool) {
	if !p.placed() || p.row().Best != placement.Blocked {
		return stuck{}, false
	}
	if !p.poolNames.NeedsKnownPool(p.workload, p.cluster) {
		return stuck{}, false
	}
	var result stuck
	pod := placement.Admit(p.workload, p.cluster)
	for _, index := range p.row().Candidates() {
		each := p.blockedOn(pod, index)
		result.pools = append(result.pools, each)
		if each.tooSmall && each.reasons[0].Shortage != nil {
			result.shortages = append(result.shortages, poolShortage{each.reasons[0].Shortage, each.pool})
		}
	}
	own := slices.Concat(p.runsAllTheSame(), p.doubts)
	result.elsewhere = !p.cluster.Closed() && p.mayUseUnknownPool(result)
	if result.elsewhere {
		result.doubts = append([]model.Doubt{mayHaveMorePools(p.cluster, model.Warning)}, own...)
		return result, true
	}
	result.doubts = own
	if !p.cluster.Closed() && p.namesUnknownPool(spelling.Typo) {
		result.doubts = append(result.doubts, mayHaveMorePools(p.cluster, model.Warning))
	}
	for _, each := range result.pools {
		result.doubts = append(result.doubts, pod.Doubts(each.pool)...)
	}
	return result, true
}

// anyLabel reports whether some pool is known to carry a label with this key that is wanted.
func (p *workloadPass) anyLabel(key string, wanted func(model.Label) bool) bool {
	return slices.ContainsFunc(p.cluster.Pools, func(pool *model.Pool) bool {
		label := placement.LabelOf(pool, key)
		return placement.IsPresent(label) && wanted(label)
	})
}

func (p *workloadPass) mayUseUnknownPool(s stuck) bool {
	if !p.namesOnlyKnownPools() || p.namesUnknownPool(inOneFamily) {
		return true
	}
	return !p.poolNames.OnlyKnownNodes(p.workload, p.cluster) && s.mayFitNextNode()
}

func (p *workloadPass) namesOnlyKnownPools() bool {
	return p.poolNames.OnlyKnownPools(p.workload, p.cluster)
}

// namesUnknownPool reports whether the workload selects a pool by a name that is not near any known one.
func (p *workloadPass) namesUnknownPool(alike func(a, b string) bool) bool {
	return slices.ContainsFunc(p.workload.NodeSelector, func(entry model.Requirement) bool {
		wanted := entry.Values[0].Text
		isListed := func(index int) bool {
			return slices.Contains(placement.LabelOf(p.cluster.Pools[index], entry.Key.Text).Values, wanted)
		}
		if slices.ContainsFunc(p.row().Candidates(), isListed) {
			return false
		}
		near := func(name string) bool { return name == wanted || alike(name, wanted) }
		return p.anyLabel(entry.Key.Text, func(label model.Label) bool { return label.NamesPool }) &&
			!p.anyLabel(entry.Key.Text, func(label model.Label) bool { return slices.ContainsFunc(label.Values, near) })
	})
}

// inOneFamily holds for names such as gpu-small and gpu-large.
// Such pools are kept together, so a missing one was likely renamed.
func inOneFamily(a, b string) bool {
	family, _, found := strings.Cut(a, "-")
	sharesPrefix := found && strings.HasPrefix(b, family+"-")
	return sharesPrefix || spelling.Typo(a, b)
}

// headline completes "Deployment web ...".
func (s stuck) headline(w *model.Workload) string {
	switch {
	case s.elsewhere:
		return "fits no known pool"
	case model.Ceiling(s.doubts) < model.Error:
		return "seems to have nowhere to run"
	case w.IsDaemonSet():
		return "has nowhere to run, so it makes no pods"
	case !w.NodeName.Empty():
		return "cannot run on the node that it names"
	case w.Kind == "Pod":
		return "has nowhere to run, so it stays Pending"
	}
	return "has nowhere to run, so its pods stay Pending"
}
