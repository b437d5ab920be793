package placement

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// withAddedTolerations applies the additions that come before the pods are made, or the late ones.
func withAddedTolerations(all []toleration, w *model.Workload, late bool) []toleration {
	for i := range w.Added {
		added := &w.Added[i]
		comesTooLate := late && w.Kind == daemonSet
		if added.Late != late || comesTooLate {
			continue
		}
		if added.Replaces {
			all = nil
		}
		for _, written := range added.Tolerations {
			written.Partial = written.Partial || added.Uncertain
			each := upstream(&written)
			each.addedBy = &added.By
			all = append(all, each)
		}
	}
	return all
}

// mayAdd returns what may give the pod a toleration for the taint, or nil.
func (p *Pod) mayAdd(taint *model.Taint) *model.Object {
	for _, each := range p.tolerations {
		if each.addedBy != nil && !each.written.Known() && each.matches(taint, p.comparisons) == Maybe {
			return each.addedBy
		}
	}
	return nil
}

func addedTolerationsKey(key *keyBuffer, w *model.Workload) {
	for _, added := range w.Added {
		key.flags(added.Late, added.Replaces, added.Uncertain)
		for _, t := range added.Tolerations {
			key.flags(t.Partial)
			key.values(t.Key, t.Operator, t.Value, t.Effect, t.Seconds)
		}
	}
}

func addedSelectorKey(key *keyBuffer, w *model.Workload) {
	for _, added := range w.Added {
		key.flags(added.Uncertain, added.Refusal.Message != "", len(added.Doubts) > 0)
		key.requirements(added.NodeSelector)
		key.terms(added.Required)
	}
}

// requiredTerms returns the pod's own terms of node affinity, or else the last that were added.
func requiredTerms(w *model.Workload) []model.Term {
	for _, added := range slices.Backward(w.Added) {
		if len(w.Required) == 0 && len(added.Required) > 0 {
			return added.Required
		}
	}
	return w.Required
}

// uncertainTest is a selector entry that an object may add.
type uncertainTest struct {
	keyTest
	by *model.Object
}

func (a *alternative) addSelectors(w *model.Workload) {
	for i := range w.Added {
		added := &w.Added[i]
		if !added.Uncertain {
			a.add(added.NodeSelector)
			continue
		}
		var own alternative
		own.add(added.NodeSelector)
		for _, test := range own.keys {
			a.uncertain = append(a.uncertain, uncertainTest{test, &added.By})
		}
		if len(own.remarks) > 0 {
			a.remark(Unknown, added.By.Span, added.By.Title()+" may change what it selects")
		}
	}
}

func addedRefusal(w *model.Workload) *Reason {
	for _, added := range w.Added {
		if added.Refusal.Message != "" {
			return &Reason{
				Verdict: Blocked, PodSpan: added.Refusal.Span, text: "is never admitted: " + added.Refusal.Message,
			}
		}
	}
	return nil
}

// AdditionAt returns the addition whose selector entry or refusal is at a place, or nil.
func AdditionAt(w *model.Workload, at model.Span) *model.Addition {
	here := func(r model.Requirement) bool { return r.Span == at }
	inTerm := func(term model.Term) bool { return slices.ContainsFunc(term.Expressions, here) }
	for i, added := range w.Added {
		inSelector := slices.ContainsFunc(added.NodeSelector, here) || slices.ContainsFunc(added.Required, inTerm)
		isHere := inSelector || added.Refusal.Span == at
		if isHere && !at.IsZero() {
			return &w.Added[i]
		}
	}
	return nil
}
