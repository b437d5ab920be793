package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
)

var misplacedField = rule{
	name: "misplaced-field", severity: model.Error, workload: checkStraysOfPod, taints: checkStraysOfPool,
}

func checkStraysOfPod(p *workloadPass) {
	for _, oddity := range p.workload.Oddities {
		switch m, isStray := stray(oddity); {
		case !isStray:
		case oddity.Reader == "":
			p.refuse("", m)
		default:
			p.refused = true // where it lands without the setting is no second mistake
			finding := m.finding(p.workload.Object, oddity.Reader)
			finding.Message = fmt.Sprintf("%s has %s, so %s does not apply it",
				p.workload.Title(), m.has, oddity.Reader)
			finding.Doubts = oddity.Doubts
			p.reportOn("", finding)
		}
	}
}

func checkStraysOfPool(p *pass, list *model.TaintList) {
	for _, oddity := range list.Oddities {
		m, isStray := stray(oddity)
		if !isStray {
			continue
		}
		lost := "taints"
		if oddity.Section == model.InLabels {
			lost = "labels"
		}
		finding := m.finding(list.Owner, list.Consumer)
		finding.Message = fmt.Sprintf("%s has %s, so its nodes do not get these %s", list.Owner.Title(), m.has, lost)
		finding.Doubts = oddity.Doubts
		p.report(finding)
	}
}

func stray(oddity model.Oddity) (m mistake, isStray bool) {
	m = mistake{at: oddity.Found.Span, subject: oddity.Field, label: "not a field here", stray: &oddity}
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
		return m, false
	}
	return m, true
}
