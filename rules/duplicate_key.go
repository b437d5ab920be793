package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var duplicateKey = rule{
	name: "duplicate-key", severity: model.Warning,
	workload: func(p *workloadPass) {
		w := p.workload
		for _, finding := range duplicates(w.Object, w.Oddities) {
			if isRemote(finding.Span) {
				continue
			}
			if w.Strict {
				finding.Severity, finding.Doubts, p.refused = model.Error, nil, true
				finding.Message = fmt.Sprintf("%s has the key %s twice, which kustomize and Flux refuse",
					w.Title(), finding.Subject)
			}
			mayStrand := len(w.Overridden) > 0 && p.placed() && p.row().Best == placement.Blocked
			if mayStrand && p.landsWith(slices.Concat(w.Overridden, w.Tolerations)) {
				finding.Message += ", which leaves it nowhere to run"
				p.record(nowhereToRun, model.Error)
			}
			p.reportOn("", finding)
		}
	},
	inventory: func(p *pass) {
		for _, missing := range p.inventory.MissingSeparators {
			if isRemote(missing.Span) {
				continue
			}
			p.report(model.Finding{
				Message: fmt.Sprintf("%s is never deployed, since no --- separates it from %s",
					missing.Lost.Title(), missing.Next.Title()),
				Span: missing.Span, Label: "these keys overwrite the earlier ones",
				Help:   "put a line with --- above this one",
				Object: missing.Lost, Subject: "---", Severity: model.Error, Doubts: missing.Doubts,
			})
		}
	},
	taints: func(p *pass, list *model.TaintList) {
		for _, finding := range duplicates(list.Owner, list.Oddities) {
			p.report(finding)
		}
	},
}

func duplicates(owner model.Object, oddities []model.Oddity) []model.Finding {
	var findings []model.Finding
	for _, oddity := range oddities {
		if oddity.Kind == model.Duplicate {
			findings = append(findings, model.Finding{
				Message: fmt.Sprintf("%s has the key %s twice, and the first is dropped", owner.Title(), oddity.Field),
				Span:    oddity.Found.Span, Label: "this one wins", Help: "merge the two into one",
				Related: []model.Related{{Span: oddity.Earlier, Message: "this one is dropped"}},
				Object:  owner, Subject: oddity.Field, Doubts: oddity.Doubts,
			})
		}
	}
	return findings
}
