package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
)

var misspelledMachineType = rule{
	name: "misspelled-machine-type", severity: model.Note, cluster: checkMisspelledMachineType,
}

func checkMisspelledMachineType(p *pass, cluster *model.Cluster) {
	for _, pool := range cluster.Pools {
		for _, slip := range pool.Size.Misspelled {
			p.report(model.Finding{
				Object: pool.Object, Subject: slip.Written.Text, Span: slip.Written.Span,
				Label: "so the pool's size is not known",
				Message: fmt.Sprintf("%s has the unknown machine type %q; did you mean %q?",
					pool.Title(), slip.Written.Text, slip.Meant),
				Help: fmt.Sprintf("change it to %q, or describe it under machines in the config", slip.Meant),
			})
		}
	}
}
