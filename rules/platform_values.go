package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
)

// misspelledValue returns the value that a platform gives a label, if an entry asks only for a typo of it.
func misspelledValue(entry model.Requirement) (string, bool) {
	label := labelOf(entry)
	return platform.MeantValue(label.key, label.value)
}

// checkPlatformValues needs no pools: no cluster has a node with such a value.
func (p *workloadPass) checkPlatformValues() {
	w := p.workload
	for _, entry := range certainEntries(w) {
		meant, misspelled := misspelledValue(entry)
		if !misspelled || !p.whole() {
			continue
		}
		if p.row().Best.Lands() && len(p.cluster.Pools) > 0 {
			continue
		}
		p.reportOn(nowhereToRun, model.Finding{
			Severity: model.Warning, Message: w.Title() + " seems to have nowhere to run", Span: entry.Values[0].Span,
			Lack:  true,
			Label: "the platform gives no node " + placement.Describe(&entry),
			Help:  fmt.Sprintf("change the value to %q", meant),
		})
		return
	}
}
