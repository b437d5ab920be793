package workloads

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// readUpgradePlan reads a Plan of the system upgrade controller, whose nodeSelector is a label selector.
func readUpgradePlan(doc document.Document) *model.Workload {
	w, spec := newWorkload(doc), doc.Root.Get("spec")
	w.PerNode, w.Tolerations = true, readTolerations(spec.Get("tolerations"), &w.Oddities)
	reader := selectorReader{&w.Scheduling, document.Shapes{Section: model.InSelector, Oddities: &w.Oddities}}
	selector := spec.Get("nodeSelector")
	reader.nodeSelector(selector.Get("matchLabels"))
	if expressions := selector.Get("matchExpressions"); expressions.Filled() {
		term := model.Term{Span: expressions.Span}
		term.Expressions = reader.requirements(&term, expressions, "matchExpressions")
		w.Required, w.RequiredAt = []model.Term{term}, expressions.Span
	}
	if !selector.Present() {
		w.MarkFragment()
	}
	return w
}
