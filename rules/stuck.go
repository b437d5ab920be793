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
	namesPool := func(label model.Label) bool { return label.NamesPool }
	if placement.NeedsNoPool(p.workload, p.cluster) && !p.pinnedBy(namesPool) {
		return stuck{}, false
	}
	result := stuck{elsewhere: !p.cluster.Closed() && (!p.pinned() || p.namesUnknownPool(inOneFamily)), tooSmall: map[int]bool{}}
	pod := placement.Admit(p.workload, p.cluster)
	passes := func(r placement.Reason) bool { return r.Verdict != placement.Blocked }
	for _, pool := range p.cluster.Pools {
		result = result.with(pool, slices.DeleteFunc(pod.Explain(pool), passes))
	}
	if !p.cluster.Closed() && !p.namesNode() && result.mayFitNextNode(p.cluster.Pools) {
		result.elsewhere = true
	}
	if result.elsewhere {
		result.doubts = append([]model.Doubt{mayHaveMorePools(p.cluster, model.Warning)}, p.doubts...)
		return result, true
	}
	result.doubts = slices.Clone(p.doubts)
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
		return (label.State == model.LabelListed || label.State == model.LabelOpen) && wanted(label)
	})
}

// pinned reports whether the workload asks for a label that pools declare themselves.
func (p *workloadPass) pinned() bool {
	return p.namesNode() || p.pinnedBy(func(label model.Label) bool {
		return label.Own && (label.NamesPool || !slices.ContainsFunc(label.Values, p.isCommonRole))
	})
}

// namesNode reports whether the workload is bound to known Nodes by their names.
func (p *workloadPass) namesNode() bool {
	w := p.workload
	isUnknown := func(name model.Value) bool {
		return !slices.ContainsFunc(p.cluster.Pools, func(pool *model.Pool) bool { return pool.IsNode() && name.Is(pool.Name) })
	}
	if !w.NodeName.Empty() {
		return !isUnknown(w.NodeName)
	}
	byName := func(r model.Requirement) bool {
		return r.Operator.Is("In") && !slices.ContainsFunc(r.Values, isUnknown)
	}
	loose := func(term model.Term) bool { return !slices.ContainsFunc(term.Fields, byName) }
	return len(w.Required) > 0 && !slices.ContainsFunc(w.Required, loose)
}

var commonRoles = []string{"user", "worker", "general", "default"}

// isCommonRole reports a label's value that unknown pools may share, unless a pool's name or taint makes it that pool's own.
func (p *workloadPass) isCommonRole(value string) bool {
	return slices.Contains(commonRoles, value) && !slices.ContainsFunc(p.cluster.Pools, func(pool *model.Pool) bool {
		return strings.Contains(pool.Name, value) ||
			slices.ContainsFunc(pool.Taints, func(taint model.Taint) bool { return strings.Contains(taint.String(), value) })
	})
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

// inOneFamily holds for names such as gpu-small and gpu-large. Such pools are kept together, so a missing one was likely renamed.
func inOneFamily(a, b string) bool {
	family, _, found := strings.Cut(a, "-")
	return found && strings.HasPrefix(b, family+"-") || spelling.Typo(a, b)
}

// pinnedBy reports whether the workload can only use known pools, because it asks for labels of theirs for which pins holds.
func (p *workloadPass) pinnedBy(pins func(model.Label) bool) bool {
	pinning := func(r model.Requirement) bool {
		if r.Operator.Is("Exists") {
			return p.anyLabel(r.Key.Text, pins) && !placement.SetAtRunTime(r.Key.Text)
		}
		return r.Operator.Is("In") && !slices.ContainsFunc(r.Values, func(value model.Value) bool {
			return !p.anyLabel(r.Key.Text, func(label model.Label) bool { return pins(label) && slices.Contains(label.Values, value.Text) })
		})
	}
	return p.alwaysSelects(pinning)
}

// alwaysSelects reports whether the workload asks for such an entry, whichever of its affinity terms holds.
func (p *workloadPass) alwaysSelects(pinning func(model.Requirement) bool) bool {
	w := p.workload
	loose := func(term model.Term) bool { return !slices.ContainsFunc(term.Expressions, pinning) }
	return slices.ContainsFunc(w.NodeSelector, pinning) || slices.ContainsFunc(w.AddedSelector(), pinning) ||
		len(w.Required) > 0 && !slices.ContainsFunc(w.Required, loose)
}

// headline completes "Deployment web ...".
func (s stuck) headline(w *model.Workload) string {
	switch {
	case s.elsewhere:
		return "fits no known pool"
	case model.Ceiling(s.doubts) < model.Error:
		return "seems to have nowhere to run"
	case w.Kind == "DaemonSet":
		return "has nowhere to run, so it makes no pods"
	case !w.NodeName.Empty():
		return "cannot run on the node that it names"
	case w.Kind == "Pod":
		return "has nowhere to run, so it stays Pending"
	}
	return "has nowhere to run, so its pods stay Pending"
}
