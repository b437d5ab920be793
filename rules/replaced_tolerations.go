package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

var replacedTolerations = rule{
	name: "replaced-tolerations", severity: model.Note, aboutLoss: true, inventory: checkReplacedTolerations,
}

func checkReplacedTolerations(p *pass) {
	for _, loss := range p.inventory.Losses {
		if loss.Ignored {
			continue
		}
		lost := list.Map(loss.Tolerations, model.Toleration.String)
		finding := model.Finding{
			Object: loss.Owner, Subject: lost[0],
			Message: fmt.Sprintf("%s loses the toleration of %s that a lower layer set",
				loss.Owner.Title(), someOf(lost)),
		}
		pointAtLoss(&finding, loss)
		p.report(finding)
	}
}
