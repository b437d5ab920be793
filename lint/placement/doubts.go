package placement

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	doubtAlternative model.DoubtKind = "alternative-pool"
	doubtPresumed    model.DoubtKind = "presumed-taint"
	doubtTransient   model.DoubtKind = "transient-taint"
	doubtGuessed     model.DoubtKind = "guessed-label"
	doubtRunTime     model.DoubtKind = "run-time-label"
	doubtNextNode    model.DoubtKind = "next-node"
	doubtOtherPods   model.DoubtKind = "other-pods"
	doubtUnknown     model.DoubtKind = "unknown-verdict"
)

// WorkloadDoubts returns the doubts that all of a workload's verdicts rest on.
func WorkloadDoubts(w *model.Workload) []model.Doubt {
	var doubts []model.Doubt
	if w.UnknownKind {
		doubts = append(doubts, model.Doubt{
			Kind: model.DoubtUnknownKind, Span: w.Span, Allows: model.Warning,
			Why: "its operator or chart may add to what is written here",
		})
	}
	return append(doubts, w.Doubts...)
}

// HasVerdicts is false for a patch, a template and the like, which are checked only for validity.
func HasVerdicts(w *model.Workload) bool { return model.Ceiling(WorkloadDoubts(w)) > model.Off }

// Placed reports whether a workload's verdicts can prove anything. One that was found by its shape needs a selector,
// since its operator may choose the nodes otherwise.
func Placed(w *model.Workload) bool {
	selects := len(w.NodeSelector)+len(w.Required) > 0
	if w.MayBeRewritten() && !selects {
		return false
	}
	return HasVerdicts(w)
}

// PoolDoubts returns the doubts that any finding against a pool rests on.
func PoolDoubts(pool *model.Pool) []model.Doubt {
	if !pool.Alternative {
		return pool.Doubts
	}
	return []model.Doubt{{
		Kind: doubtAlternative, Span: pool.Span, Allows: model.Note,
		Why:    "several pools are named " + pool.Name + ", and only one is applied",
		Remedy: model.Advice("list the one that is applied under the cluster's pools in .taintlint.yaml"),
	}}
}

// labelDoubts returns those of a pool's doubts that still matter to a pod which does not select it.
func labelDoubts(pool *model.Pool) []model.Doubt {
	return list.Filter(PoolDoubts(pool), func(doubt model.Doubt) bool { return doubt.Kind == model.DoubtScripted })
}

// Doubts returns the doubts that the pod's verdict on a pool rests on, beside WorkloadDoubts.
func (p *Pod) Doubts(pool *model.Pool) []model.Doubt {
	var byVerdict [Blocked + 1][]model.Doubt
	provenBlocked := false
	pod := *p
	result := pod.judge(pool, func(reason Reason) {
		if doubt, found := p.doubtOf(reason, pool); found {
			byVerdict[reason.Verdict] = append(byVerdict[reason.Verdict], doubt)
		} else if reason.Verdict == Blocked {
			provenBlocked, pod.sizeless = true, true // size costs most, and can add nothing now
		}
	})
	doubts := PoolDoubts(pool)
	if result.Selector == Blocked {
		doubts = labelDoubts(pool)
	}
	// To land, a pod must pass every test. To be blocked, one proven obstacle is enough.
	switch {
	case result.Verdict.Lands():
		return append(doubts, byVerdict[Fits]...)
	case provenBlocked:
		return doubts
	}
	return append(doubts, byVerdict[result.Verdict]...)
}

// doubtOf returns what may make one test come out otherwise in the real cluster.
func (p *Pod) doubtOf(reason Reason, pool *model.Pool) (model.Doubt, bool) {
	doubt := model.Doubt{Span: reason.PoolSpan, Allows: model.Warning}
	blocks, taint, label := reason.Verdict == Blocked, reason.Taint, reason.Label
	added := AdditionAt(p.workload, reason.PodSpan)
	switch {
	case reason.Verdict == Unknown:
		doubt.Kind, doubt.Why, doubt.Allows = doubtUnknown, reason.String(), model.Note
	case blocks && added != nil && len(added.Doubts) > 0:
		doubt = added.Doubts[0]
	case reason.Shortage != nil && len(reason.Shortage.Doubts) > 0:
		doubt = slices.MinFunc(reason.Shortage.Doubts, func(a, b model.Doubt) int {
			return int(a.Allows) - int(b.Allows)
		})
		doubt.Span = reason.PoolSpan
	case reason.doubt != "":
		doubt.Kind, doubt.Why = doubtOtherPods, reason.doubt
	case blocks && taint != nil && taint.Presumed:
		doubt.Kind, doubt.Why = doubtPresumed, taint.AddedBy+" is only believed to add the taint "+taint.Key.Text
	case blocks && taint != nil && taint.Transient:
		doubt.Kind, doubt.Why = doubtTransient, "the taint "+taint.Key.Text+" does not last"
	case blocks && pool.Seen >= model.InSnapshot && pool.Type == model.NodeGroup && MayVary(pool, reason):
		doubt.Kind, doubt.Why = doubtNextNode, "the next node of "+pool.Name+" may differ from those that were seen"
	case reason.Requirement == nil:
		return doubt, false
	case label.Guessed || label.Presumed:
		doubt.Kind, doubt.Why = doubtGuessed, "no file states the pool's "+reason.Requirement.Key.Text
		doubt.Remedy = model.Advice("declare the label on the pool")
	case blocks && label.State == model.LabelAbsent && !anyPoolHas(p.cluster, reason.Requirement.Key.Text):
		doubt.Kind = doubtRunTime
		doubt.Why = "no pool has the label " + reason.Requirement.Key.Text +
			", but something may set it on running nodes"
		doubt.Remedy = model.Advice("declare the label on the pools that have it")
	default:
		return doubt, false
	}
	return doubt, true
}

// anyPoolHas also holds for a key that a pool refuses, since only a platform sets such a label.
func anyPoolHas(cluster *model.Cluster, key string) bool {
	return slices.ContainsFunc(cluster.Pools, func(pool *model.Pool) bool {
		label := LabelOf(pool, key)
		return IsPresent(label) || len(label.Patterns) > 0 || label.Refused
	})
}
