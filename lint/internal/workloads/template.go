package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// keepCertain makes a template's workload fit to be placed, with only what every rendering has. spec holds its
// scheduling fields.
func keepCertain(w *model.Workload, doc document.Document, spec *document.Node) {
	if !doc.Template {
		return
	}
	// A selector under a condition may be meant for other clusters, and of two branches only the last is read.
	selecting := []*document.Node{
		doc.Root.Get("kind"),
		spec.Get("nodeSelector"),
		spec.Get("affinity", "nodeAffinity", required),
		spec.Get("nodeName"),
		spec.Get("runtimeClassName"),
	}
	if doc.Excerpt || spec == nil || spec.Conditional || slices.ContainsFunc(selecting, hasCondition) {
		return
	}
	w.Doubts = slices.DeleteFunc(w.Doubts, model.Doubt.MarksFragment)
	if spec.Open {
		w.PartialSelector = true
		w.Tolerations = append(w.Tolerations, UnknownToleration(spec.Span))
	}
	for _, container := range spec.Get("containers").List() {
		if container.Open && container.Get("resources") == nil {
			w.PartialRequests = true
		}
	}
	// These rest on other objects, which the same rendering need not have.
	w.Claims = nil
	if w.Spacing != nil {
		w.Spacing.HostPorts = nil
		for i := range w.Spacing.Terms {
			w.Spacing.Terms[i].Partial = true
		}
		for i := range w.Spacing.Spread {
			w.Spacing.Spread[i].Partial = true
		}
	}
}

func hasCondition(node *document.Node) bool {
	if node == nil {
		return false
	}
	return node.Conditional || slices.ContainsFunc(node.List(), hasCondition) ||
		slices.ContainsFunc(node.Entries(), func(field document.Field) bool { return hasCondition(field.Value) })
}
