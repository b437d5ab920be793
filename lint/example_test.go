package lint_test

import (
	"context"
	"fmt"
	"log"

	"github.com/taintlint/taintlint/lint"
	"github.com/taintlint/taintlint/lint/model"
)

func ExampleRun() {
	result, err := lint.Run(context.Background(), lint.Options{Dir: "../examples/shop/broken", NoCache: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		if finding.Severity >= model.Warning {
			fmt.Println(finding.Span, finding.Severity, finding.Rule, finding.Object.Title())
		}
	}
	fmt.Printf("judged %d of %d\n", result.Coverage.Judged, result.Coverage.Total)
	// Output:
	// apps/indexer.yaml:18:19 error invalid-effect Deployment shop/indexer
	// apps/mailer.yaml:15:21 warning equal-without-value Deployment shop/mailer
	// apps/trainer.yaml:17:18 error unschedulable-pod Deployment ml/trainer
	// apps/web.yaml:14:21 warning catch-all-toleration Deployment shop/web
	// judged 4 of 4
}
