package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var equalWithoutValue = rule{name: "equal-without-value", severity: model.Warning, workload: func(p *workloadPass) {
	for i, t := range p.workload.Tolerations {
		lacksValue := t.Known() && !t.Key.Empty() && t.Value.Empty()
		defaultsToEqual := t.Operator.Empty() && p.whole()
		comparesValue := t.Operator.Is("Equal") || defaultsToEqual
		if lacksValue && comparesValue {
			p.judgeValueless(i)
		}
	}
}}

func (p *workloadPass) judgeValueless(index int) {
	t := &p.workload.Tolerations[index]
	widened := *t
	widened.Operator = model.Literal("Exists")

	matches := slices.ContainsFunc(p.scripted[t.Key.Text], func(taint *model.Taint) bool {
		return placement.Tolerates(t, taint) != placement.No
	})
	var missed []poolTaint
	for _, taint := range p.taintsWithKey(t.Key.Text) {
		if placement.Tolerates(t, taint.Taint) != placement.No {
			matches = true
			continue
		}
		wouldMatch := taint.Known() && placement.Tolerates(&widened, taint.Taint) == placement.Yes
		if wouldMatch && !p.tolerates(taint.Taint) {
			missed = append(missed, taint)
		}
	}
	finding := model.Finding{
		Message: fmt.Sprintf("%s tolerates %s only where the taint has no value", p.workload.Title(), t.Key.Text),
		Span:    t.Operator.Or(t.Key).Span, Label: "Equal without a value matches only an empty one",
		Help: "use operator: Exists to tolerate any value, or add the value", Related: relatedTaints(missed),
		Subject: t.String(),
		Fix:     unsafeFix(setField(t, "operator", t.Operator, "Exists")),
	}
	var explains []topic
	var stuck stuck
	var isStuck bool
	if len(missed) > 0 {
		stuck, isStuck = p.stuck()
		finding.Message += ", so it misses " + missed[0].String()
		finding.Help = fmt.Sprintf("use operator: Exists to tolerate any value, or add value: %q", missed[0].Value.Text)
		for _, taint := range missed {
			explains = append(explains, taintTopic(taint.Taint))
		}
	}
	missesNone := len(missed) == 0
	switch {
	case isStuck && p.landsWith(slices.Replace(slices.Clone(p.workload.Tolerations), index, index+1, widened)):
		finding.Severity, finding.Doubts = model.Error, stuck.doubts
		finding.Message = fmt.Sprintf("%s %s: its toleration of %s has no value",
			p.workload.Title(), stuck.headline(p.workload), t.Key.Text)
		explains = append(explains, nowhereToRun)
	case t.Operator.Empty() && matches, t.Operator.Empty() && missesNone:
		return
	case !matches && missesNone && p.onlyKeyIsWrong(index):
		return
	case matches, missesNone && usuallyValueless(t.Key.Text), missesNone && p.matchesElsewhere(t):
		finding.Doubts = append(finding.Doubts, mayBeIntended("it may be meant for a taint without a value"))
	}
	p.reportOn(tolerationTopic(index), finding, explains...)
}

// onlyKeyIsWrong reports a typo in the key of a toleration that would match a valueless taint.
// A later rule reports that.
func (p *workloadPass) onlyKeyIsWrong(index int) bool {
	if !p.whole() {
		return false
	}
	t := &p.workload.Tolerations[index]
	selected := p.unmetTaints(t)
	return misspelledManagedKey(t.Key.Text) != "" || slices.ContainsFunc(selected, func(taint poolTaint) bool {
		miss, near := compare(t, taint)
		return near && miss.isTypo() && miss.differences[0].field == "key"
	})
}

// matchesElsewhere reports whether a toleration matches a taint of any cluster, whose pools this one may share.
func (p *workloadPass) matchesElsewhere(t *model.Toleration) bool {
	return !p.cluster.Closed() && p.matchesIn(t, p.inventory.Clusters...)
}

func usuallyValueless(key string) bool {
	return strings.HasPrefix(key, "node-role.kubernetes.io/") || strings.HasPrefix(key, "node.kubernetes.io/")
}
