package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
)

var ignoredValues = rule{name: "ignored-values", severity: model.Warning, aboutLoss: true, inventory: func(p *pass) {
	for _, loss := range p.inventory.Losses {
		if loss.Ignored {
			finding := model.Finding{
				Message: fmt.Sprintf("the chart never reads %s, so these values move no pod", loss.Field),
				Subject: loss.Field,
			}
			if loss.Module != "" {
				finding.Message = fmt.Sprintf("%s drops %s, so no node gets it", loss.Module, loss.Field)
			}
			pointAtLoss(&finding, loss)
			p.report(finding)
		}
	}
}}

// pointAtLoss moves a finding to the place where scheduling is lost, and says how to keep it.
func pointAtLoss(finding *model.Finding, loss model.Loss) {
	finding.Span = loss.Span
	switch {
	case !loss.Ignored:
		finding.Label = "replaces the whole list"
		finding.Help = "repeat the dropped tolerations here; in kustomize, a JSON patch can add to the list"
		for _, t := range loss.Tolerations {
			dropped := model.Related{Span: t.Anchor(), Message: "this toleration is dropped"}
			if isRemote(dropped.Span) {
				dropped.Message = "the default toleration " + t.String() + " is dropped"
			}
			finding.Related = append(finding.Related, dropped)
		}
	case loss.Module != "":
		finding.Label, finding.Help = "has no effect", "it reads "+someOf(loss.Instead)
	case loss.NamedAt.File != "":
		finding.Label = "changing this changes nothing that the chart prints"
		finding.Help = "check the conditions around the template's use of it"
		if len(loss.Instead) > 0 {
			finding.Help += ", or set " + someOf(loss.Instead)
		}
		use := model.Related{Span: loss.NamedAt, Message: "named here, to no effect"}
		finding.Related = append(finding.Related, use)
	case len(loss.Instead) > 0:
		finding.Label = "no template reads this"
		finding.Help = "the chart reads " + someOf(loss.Instead) + "; rename or move it"
	default:
		finding.Label = "no template reads this"
		finding.Help = "pass it to the pod in the chart's templates, or remove it"
		if loss.Remote {
			finding.Help = "the chart has no such value, so remove it, and patch the chart's output instead"
		}
	}
}
