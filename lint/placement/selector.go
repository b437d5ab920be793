package placement

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// selectorFilter tests the pod's nodeSelector and required node affinity, and its RuntimeClass's selector.
var selectorFilter = filter{judge: (*Pod).judgeSelector, key: selectorKey, poolKey: labelsKey, selects: true}

func labelsKey(key *keyBuffer, pool *model.Pool, reads interest) {
	key.flags(pool.IsNode())
	for _, name := range reads.labels {
		label := LabelOf(pool, name)
		*key = append(*key, byte(label.State))
		key.flags(label.Optional, len(label.Values) > 0)
		// All hostnames that a pod does not name are the same to it.
		if name != corev1.LabelHostname || reads.comparesHostnames {
			key.texts(label.Values...)
		}
		key.requirements(label.Limits)
		key.texts(label.Patterns...)
	}
}

func selectorKey(key *keyBuffer, w *model.Workload) {
	key.flags(w.PerNode, w.PartialSelector)
	key.values(w.RuntimeClass)
	key.requirements(w.NodeSelector)
	key.terms(w.Required)
	addedSelectorKey(key, w)
}

func (p *Pod) judgeSelector(pool *model.Pool, record func(Reason)) Result {
	if p.skipsScheduler() {
		return Result{}
	}
	return Result{Verdict: p.selector.judge(pool, record)}
}

// selector is a pod's nodeSelector and required affinity, as alternatives of which one must hold.
type selector struct {
	alternatives []alternative
	// refusal is set when admission refuses the pod.
	refusal *Reason
	// passive is set when the pod starts no node, so a value that a pool merely allows may be on none.
	passive bool
}

// alternative is the nodeSelector together with one affinity term.
type alternative struct {
	keys   []keyTest
	fields []model.Requirement
	// remarks hold what decides the term whatever the pool is.
	remarks []Reason
	// uncertain holds what admission may add. It blocks nothing, and narrows neither machines nor zones.
	uncertain []uncertainTest
}

// keyTest holds all requirements on one label, since one value has to meet them together.
type keyTest struct {
	key          string
	requirements []requirement
}

type requirement struct {
	written *model.Requirement
	// matcher is nil when the requirement holds a hole.
	matcher *labels.Requirement
}

func compileSelector(workload *model.Workload, class *model.RuntimeClass) selector {
	compiled := selector{passive: workload.PerNode, refusal: addedRefusal(workload)}
	terms := requiredTerms(workload)
	if len(terms) == 0 {
		terms = []model.Term{{}}
	}
	for i := range terms {
		term := &terms[i]
		choice := alternative{fields: term.Fields}
		choice.add(workload.NodeSelector)
		if class != nil {
			choice.add(class.NodeSelector)
		}
		choice.add(term.Expressions)
		choice.addSelectors(workload)
		switch {
		case term.Partial, workload.PartialSelector, class != nil && class.PartialSelector:
			choice.remark(Unknown, term.Span, "a part of the selector cannot be read")
		case len(workload.Required) > 0 && len(term.Expressions)+len(term.Fields) == 0:
			choice.remark(Blocked, term.Span, "an empty affinity term matches no node")
		}
		compiled.alternatives = append(compiled.alternatives, choice)
	}
	if class != nil && compiled.refusal == nil {
		compiled.refusal = classConflict(workload, class)
	}
	return compiled
}

func classConflict(workload *model.Workload, class *model.RuntimeClass) *Reason {
	for _, own := range workload.NodeSelector {
		for i, added := range class.NodeSelector {
			mine, theirs := own.Values[0], added.Values[0]
			differ := mine.Known() && theirs.Known() && mine.Text != theirs.Text
			if own.Key.Is(added.Key.Text) && differ {
				text := fmt.Sprintf("RuntimeClass %s selects %s, so the pod is refused",
					class.Name, Describe(&class.NodeSelector[i]))
				return &Reason{Verdict: Blocked, PodSpan: own.Span, PoolSpan: added.Span, text: text}
			}
		}
	}
	return nil
}

func (a *alternative) remark(verdict Verdict, span model.Span, text string) {
	a.remarks = append(a.remarks, Reason{Verdict: verdict, PodSpan: span, text: text})
}

func (a *alternative) add(requirements []model.Requirement) {
	for i := range requirements {
		written := &requirements[i]
		if !written.Key.Known() || !written.Operator.Known() {
			a.remark(Unknown, written.Span, "a selector entry cannot be read")
			continue
		}
		matcher, err := platform.CompileRequirement(written)
		if err != nil {
			a.remark(Blocked, written.Span,
				fmt.Sprintf("the scheduler cannot parse %s, so it matches no node", Describe(written)))
			continue
		}
		at := slices.IndexFunc(a.keys, func(test keyTest) bool { return test.key == written.Key.Text })
		if at < 0 {
			at = len(a.keys)
			a.keys = append(a.keys, keyTest{key: written.Key.Text})
		}
		a.keys[at].requirements = append(a.keys[at].requirements, requirement{written, matcher})
	}
}

// judge records the tests of the best alternative, or those of all when none holds.
func (s *selector) judge(pool *model.Pool, record func(Reason)) Verdict {
	if s.refusal != nil {
		record(*s.refusal)
		return Blocked
	}
	if len(s.alternatives) == 1 {
		return s.alternatives[0].judge(pool, s.passive, record)
	}
	best, verdict := 0, Blocked
	for i := range s.alternatives {
		if got := s.alternatives[i].judge(pool, s.passive, func(Reason) {}); got < verdict {
			best, verdict = i, got
		}
	}
	if verdict != Blocked {
		return s.alternatives[best].judge(pool, s.passive, record)
	}
	seen := make(map[*model.Requirement]bool, len(s.alternatives))
	for i := range s.alternatives {
		s.alternatives[i].judge(pool, s.passive, func(reason Reason) {
			if reason.Requirement == nil || !seen[reason.Requirement] {
				seen[reason.Requirement] = true
				record(reason)
			}
		})
	}
	return Blocked
}

func (a *alternative) judge(pool *model.Pool, passive bool, record func(Reason)) Verdict {
	verdict := Fits
	note := func(reason Reason) {
		verdict = max(verdict, reason.Verdict)
		record(reason)
	}
	for _, remark := range a.remarks {
		note(remark)
	}
	for _, test := range a.keys {
		label := LabelOf(pool, test.key)
		if passive && label.State == model.LabelOpen && len(label.Limits) == 0 {
			label.State = model.LabelUnknown
		}
		// The requirement that first leaves no value is the one to blame.
		for i, each := range test.requirements {
			got := satisfiable(test.key, label, test.requirements[:i+1])
			note(Reason{
				Verdict: got, Requirement: each.written, Label: label, PodSpan: each.written.Span, PoolSpan: label.Span,
			})
			if got == Blocked {
				break
			}
		}
	}
	for _, test := range a.uncertain {
		if satisfiable(test.key, LabelOf(pool, test.key), test.requirements) != Fits {
			entry := test.requirements[0].written
			note(Reason{
				Verdict: Unknown, PodSpan: entry.Span, text: test.by.Title() + " may make it select " + Describe(entry),
			})
		}
	}
	for i := range a.fields {
		field := &a.fields[i]
		note(Reason{
			Verdict: fieldVerdict(field, pool), PodSpan: field.Span, PoolSpan: pool.Span,
			text: "selects " + Describe(field),
		})
	}
	return verdict
}

func fieldVerdict(field *model.Requirement, pool *model.Pool) Verdict {
	if len(field.Values) != 1 || !field.Operator.Known() {
		return Unknown
	}
	named := nameVerdict(field.Values[0], pool)
	switch {
	case named == Unknown:
		return Unknown
	case (named == Fits) == field.Operator.Is("In"):
		return Fits
	}
	return Blocked
}
