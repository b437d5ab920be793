package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
)

var misplacedField = rule{
	name: "misplaced-field", severity: model.Error,
	workload: func(p *workloadPass) {
		for i, oddity := range p.workload.Oddities {
			for _, m := range strays(p.workload.Oddities[i : i+1]) {
				if oddity.Reader == "" {
					p.refuse("", m)
					continue
				}
				p.refused = true // where it lands without the setting is no second mistake
				finding := m.finding(p.workload.Object, oddity.Reader)
				finding.Message = fmt.Sprintf("%s has %s, so %s does not apply it",
					p.workload.Title(), m.has, oddity.Reader)
				finding.Doubts = oddity.Doubts
				p.reportOn("", finding)
			}
		}
	},
	taints: func(p *pass, list *model.TaintList) {
		for i, oddity := range list.Oddities {
			for _, m := range strays(list.Oddities[i : i+1]) {
				finding := m.finding(list.Owner, list.Consumer)
				lost := "taints"
				if oddity.Section == model.InLabels {
					lost = "labels"
				}
				finding.Message = fmt.Sprintf("%s has %s, so its nodes do not get these %s",
					list.Owner.Title(), m.has, lost)
				finding.Doubts = append(finding.Doubts, oddity.Doubts...)
				p.report(finding)
			}
		}
	},
}

func strays(oddities []model.Oddity) []mistake {
	var mistakes []mistake
	for _, oddity := range oddities {
		m := mistake{at: oddity.Found.Span, subject: oddity.Field, label: "not a field here", stray: &oddity}
		switch oddity.Kind {
		case model.Misplaced:
			m.has, m.help = oddity.Field+" in the wrong place", "move it to "+oddity.Want
		case model.Misspelled:
			m.has = fmt.Sprintf("the unknown field %q", oddity.Field)
			m.help = fmt.Sprintf("change it to %q", oddity.Want)
		case model.Outdented:
			m.has = fmt.Sprintf("a toleration's %s beside the list", oddity.Field)
			m.help = "indent it, and the fields after it, into the toleration above"
		default:
			continue
		}
		mistakes = append(mistakes, m)
	}
	return mistakes
}
