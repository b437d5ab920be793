package workloads

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// readUpgradePlan reads a Plan of the system upgrade controller, whose nodeSelector is a label selector.
func readUpgradePlan(doc document.Document) *model.Workload {
	w, spec := newWorkload(doc), doc.Root.Get("spec")
	selector := spec.Get("nodeSelector")
	own := document.NewMap(spec.Scalar().Span)
	put(own, "tolerations", spec.Get("tolerations"))
	put(own, "nodeSelector", selector.Get("matchLabels"))
	terms := listOf(nestedUnder("matchExpressions", selector.Get("matchExpressions")))
	put(own, "affinity", nestedUnder("nodeAffinity", nestedUnder(required, nestedUnder("nodeSelectorTerms", terms))))
	w.PerNode, w.Scheduling = true, readScheduling(own)
	if !selector.Present() {
		w.MarkFragment()
	}
	return w
}
