package rules

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// stuck says why a workload has nowhere to run, and how sure that is.
type stuck struct {
	// elsewhere is set when a pool that is in no file may take the workload.
	elsewhere bool
	doubts    []model.Doubt
	// reasons holds what blocks it on each pool. Its size is among them only where nothing else does.
	reasons [][]placement.Reason
	// shortages holds the pools where only its size does, and tooSmall the positions of all that are too small.
	shortages []poolShortage
	tooSmall  map[int]bool
}

// with adds the next pool.
func (s stuck) with(pool *model.Pool, reasons []placement.Reason) stuck {
	if at := slices.IndexFunc(reasons, func(r placement.Reason) bool { return r.Shortage != nil }); at >= 0 {
		s.tooSmall[len(s.reasons)] = true
		if len(reasons) == 1 {
			s.shortages = append(s.shortages, poolShortage{reasons[at].Shortage, pool})
		} else {
			reasons = slices.Delete(reasons, at, at+1)
		}
	}
	s.reasons = append(s.reasons, reasons)
	return s
}

func (s stuck) fitsSize(pool int) bool { return !s.tooSmall[pool] }

// mayFitNextNode reports whether only what varies within a pool, such as the zone, keeps the workload off some Node.
func (s stuck) mayFitNextNode(pools []*model.Pool) bool {
	for i, pool := range pools {
		lasting := func(reason placement.Reason) bool { return !placement.MayVary(pool, reason) }
		if len(s.reasons[i]) > 0 && !slices.ContainsFunc(s.reasons[i], lasting) {
			return true
		}
	}
	return false
}

// stuck reports whether the workload has nowhere to run.
func (p *workloadPass) stuck() (stuck, bool) {
	if !p.placed() || p.row().Best != placement.Blocked {
		return stuck{}, false
	}
	if !p.poolNames.NeedsKnownPool(p.workload, p.cluster) {
		return stuck{}, false
	}
	result := stuck{tooSmall: map[int]bool{}}
	pod := placement.Admit(p.workload, p.cluster)
	passes := func(r placement.Reason) bool { return r.Verdict != placement.Blocked }
	for _, pool := range p.cluster.Pools {
		result = result.with(pool, slices.DeleteFunc(pod.Explain(pool), passes))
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
	for _, pool := range p.cluster.Pools {
		result.doubts = append(result.doubts, pod.Doubts(pool)...)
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
	return !p.poolNames.OnlyKnownNodes(p.workload, p.cluster) && s.mayFitNextNode(p.cluster.Pools)
}

func (p *workloadPass) namesOnlyKnownPools() bool {
	return p.poolNames.OnlyKnownPools(p.workload, p.cluster)
}

// namesUnknownPool reports whether the workload selects a pool by a name that is not near any known one.
func (p *workloadPass) namesUnknownPool(alike func(a, b string) bool) bool {
	return slices.ContainsFunc(p.workload.NodeSelector, func(entry model.Requirement) bool {
		wanted := entry.Values[0].Text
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
