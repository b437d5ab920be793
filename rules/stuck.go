package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// stuck says how sure it is that a workload has nowhere to run.
type stuck struct {
	// severity is Off when the workload is not stuck.
	severity model.Severity
	// elsewhere is set when a pool that is in no file may take the workload.
	elsewhere bool
	// doubt says why it is no error.
	doubt string
	// reasons holds what blocks it on each pool.
	reasons [][]placement.Reason
}

func (p *workloadPass) stuck() stuck {
	if !p.placed() || p.row().Best != placement.Blocked {
		return stuck{}
	}
	w := p.workload
	namesPool := func(label model.Label) bool { return label.NamesPool }
	if placement.NeedsNoPool(w, p.cluster) && !p.pinnedBy(namesPool) {
		return stuck{}
	}
	result := stuck{severity: model.Error}
	pod := placement.Admit(w, p.cluster)
	for _, pool := range p.cluster.Pools {
		result.reasons = append(result.reasons, slices.DeleteFunc(pod.Explain(pool), func(r placement.Reason) bool { return r.Verdict != placement.Blocked }))
	}
	if !p.cluster.Closed() && !p.pinned() {
		result.severity, result.elsewhere = model.Warning, true
	} else if result.doubt = p.doubt(result.reasons); result.doubt != "" {
		result.severity = model.Warning
	}
	for i, pool := range p.cluster.Pools {
		if pool.Alternative && !result.elsewhere && p.row().Results[i].Selector != placement.Blocked {
			result.severity, result.doubt = model.Note, "several pools are named "+pool.Name+", and only one is applied"
		}
	}
	return result
}

func (p *workloadPass) doubt(reasons [][]placement.Reason) string {
	switch {
	case p.workload.UnknownKind:
		return "its operator or chart may add to what is written here"
	case p.workload.Certainty != model.Deployed:
		return "it was rendered only in part"
	}
	for _, onPool := range reasons {
		if slices.ContainsFunc(onPool, p.proves) {
			continue
		}
		switch first := onPool[0]; {
		case first.Taint != nil && first.Taint.Presumed:
			return first.Taint.AddedBy + " is only believed to add the taint " + first.Taint.Key.Text
		case first.Taint != nil:
			return "the taint " + first.Taint.Key.Text + " does not last"
		case first.Label.Guessed || first.Label.Presumed:
			return "no file states the pool's " + first.Requirement.Key.Text
		default:
			return "no pool has the label " + first.Requirement.Key.Text + ", but something may set it on running nodes"
		}
	}
	return ""
}

// proves reports whether a reason blocks a pod for good.
func (p *workloadPass) proves(reason placement.Reason) bool {
	switch {
	case reason.Taint != nil:
		return !reason.Taint.Transient && !reason.Taint.Presumed
	case reason.Requirement == nil:
		return true
	}
	return !reason.Label.Guessed && !reason.Label.Presumed && (reason.Label.State != model.LabelAbsent || len(p.labelsOf(reason.Requirement.Key.Text)) > 0)
}

// labelsOf returns the label with this key of each pool that is known to carry it.
func (p *workloadPass) labelsOf(key string) []model.Label {
	var labels []model.Label
	for _, pool := range p.cluster.Pools {
		if label := placement.LabelOf(pool, key); label.State == model.LabelListed || label.State == model.LabelOpen {
			labels = append(labels, label)
		}
	}
	return labels
}

// pinned reports whether the workload asks for a label that pools declare themselves.
func (p *workloadPass) pinned() bool {
	return p.pinnedBy(func(label model.Label) bool { return label.Own })
}

// pinnedBy reports whether the workload can only use known pools, because it asks for labels of theirs for which pins holds.
func (p *workloadPass) pinnedBy(pins func(model.Label) bool) bool {
	pinning := func(r model.Requirement) bool {
		labels := slices.DeleteFunc(p.labelsOf(r.Key.Text), func(label model.Label) bool { return !pins(label) })
		if r.Operator.Is("Exists") {
			return len(labels) > 0 && !placement.SetAtRunTime(r.Key.Text)
		}
		return r.Operator.Is("In") && !slices.ContainsFunc(r.Values, func(value model.Value) bool {
			return !slices.ContainsFunc(labels, func(label model.Label) bool { return slices.Contains(label.Values, value.Text) })
		})
	}
	w := p.workload
	return slices.ContainsFunc(w.NodeSelector, pinning) ||
		len(w.Required) > 0 && !slices.ContainsFunc(w.Required, func(term model.Term) bool { return !slices.ContainsFunc(term.Expressions, pinning) })
}

// headline completes "Deployment web ...".
func (s stuck) headline(w *model.Workload) string {
	switch {
	case s.elsewhere:
		return "fits no known pool"
	case s.doubt != "":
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
