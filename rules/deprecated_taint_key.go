package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

var deprecatedTaintKey = rule{name: "deprecated-taint-key", severity: model.Note, workload: func(p *workloadPass) {
	for i, t := range p.workload.Tolerations {
		replacement := replacementKey(t.Key.Text)
		covers := func(other model.Toleration) bool {
			effect := cmp.Or(t.Effect.Text, model.NoSchedule) // the usual one
			if other.Key.Known() && other.Key.Empty() {
				return other.Effect.Empty() || other.Effect.Text == effect
			}
			return other.Key.Is(replacement) || !other.Key.Known()
		}
		if replacement == "" || len(p.taintsWithKey(t.Key.Text)) > 0 {
			continue
		}
		if slices.ContainsFunc(p.workload.Tolerations, covers) {
			continue
		}
		finding := model.Finding{
			Message: fmt.Sprintf("%s tolerates the old key %s, and not its replacement",
				p.workload.Title(), t.Key.Text),
			Span: t.Key.Span, Label: "no longer set",
			Help:    fmt.Sprintf("change the key to %q, or tolerate both", replacement),
			Related: relatedTaints(p.taintsWithKey(replacement)), Subject: t.String(),
		}
		if t.Value.Empty() { // the new taint need not have the old one's value
			finding.Fix = unsafeFix(setField(&t, "key", t.Key, replacement))
		}
		if len(finding.Related) > 0 {
			finding.Severity = model.Warning
		}
		p.reportOn(tolerationTopic(i), finding)
	}
}}
