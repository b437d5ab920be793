package rules

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// cause is one mistake, in a pool or a RuntimeClass, of which findings on many workloads are symptoms.
// The symptoms are suppressed and compared with a base one by one, and become one finding only in Collapse.
type cause struct {
	// finding tells the mistake where no symptom fails the run. If its severity is Off, it only lends them its words.
	finding model.Finding
	// objects are those that may have a symptom.
	objects  map[model.Object]bool
	explains func(*model.Finding) bool
	// told is set when a symptom fails the run, or the user has suppressed one.
	told bool
}

// traceCauses drops the hidden findings, gives each symptom its Cause, and adds the causes that no symptom tells.
func (c *Checker) traceCauses(findings []model.Finding, hidden func(model.Finding) bool) []model.Finding {
	// A class can be a symptom of a taint, so the classes come first.
	for _, causes := range [][]*cause{c.unschedulableClasses(), c.taintSlips(), c.labelsOnObjects()} {
		findings = c.trace(findings, causes, hidden)
	}
	return slices.DeleteFunc(findings, func(f model.Finding) bool {
		hiddenHere, hiddenAtCause := hidden(f), f.Cause != nil && hidden(atCause(f))
		return hiddenHere || hiddenAtCause
	})
}

func (c *Checker) trace(findings []model.Finding, causes []*cause, hidden func(model.Finding) bool) []model.Finding {
	byObject := map[model.Object][]*cause{}
	for _, each := range causes {
		for object := range each.objects {
			byObject[object] = append(byObject[object], each)
		}
	}
	for i := range findings {
		f := &findings[i]
		for _, each := range byObject[f.Object] {
			if each.explains(f) {
				blame(f, &each.finding)
				each.told = each.told || f.Severity >= max(each.finding.Severity, model.Warning) || hidden(*f)
			}
		}
	}
	for _, each := range causes {
		if own := each.finding; !each.told && own.Severity != model.Off && !c.off(own.Rule) {
			own.Cause = &each.finding
			findings = append(findings, own)
		}
	}
	return findings
}

// RestsOnOthers reports whether a finding is there only for want of others: a cause that no symptom tells, or a
// suppression that hides nothing.
func RestsOnOthers(f model.Finding) bool {
	isCause := f.Cause != nil && f.Cause.Object == f.Object
	return isCause || f.Rule == unusedSuppression.name
}

// blame gives a symptom its cause. Where a change made that mistake, the change tells it, with the cause's remedy.
func blame(symptom, cause *model.Finding) {
	edit := symptom.Cause
	switch {
	case symptom.Regressed:
	case edit != nil && edit.Regressed && sameLine(*edit, *cause):
		edit.Help, symptom.Fix = cause.Help, cause.Fix
	default:
		symptom.Cause, symptom.Fix = cause, model.Fix{}
	}
}

// atCause moves a symptom to its cause. It keeps its rule, so that the config still governs it, and its severity.
func atCause(symptom model.Finding) model.Finding {
	finding := *symptom.Cause
	finding.Rule, finding.Severity, finding.Doubts = symptom.Rule, symptom.Severity, symptom.Doubts
	return finding
}

// collapseSymptoms replaces the symptoms of each cause with one finding, as severe as the worst of them.
func collapseSymptoms(findings []model.Finding) []model.Finding {
	worst := map[*model.Finding]model.Finding{}
	findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
		if f.Cause != nil && outranks(f, worst[f.Cause]) {
			worst[f.Cause] = f
		}
		return f.Cause != nil
	})
	if len(worst) == 0 {
		return findings
	}
	var causes []model.Finding
	for _, symptom := range worst {
		causes = append(causes, atCause(symptom))
	}
	slices.SortFunc(causes, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(a.Message, b.Message), slices.Compare(a.Clusters, b.Clusters))
	})
	findings = append(findings, causes...)
	slices.SortStableFunc(findings, func(a, b model.Finding) int { return a.Span.Compare(b.Span) })
	return findings
}

// outranks prefers the more severe finding, then one that is at the cause already, and then the earlier rule.
func outranks(a, b model.Finding) bool {
	rank := func(f model.Finding) int {
		if f.Cause != nil && f.Object == f.Cause.Object {
			return -1
		}
		return rankOf(f)
	}
	if a.Severity != b.Severity {
		return a.Severity > b.Severity
	}
	return rank(a) < rank(b)
}
