package argo

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/model"
)

// addKustomization builds a folder with the edits that Argo CD makes to its kustomization.
func (d *deployment) addKustomization(src source) {
	settings := src.Get("kustomize")
	edits := deploy.Picked(settings, map[string]string{
		"namespace": "namespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix", "patches": "patches",
		"components": "components", "replicas": "replicas", "commonAnnotations": "commonAnnotations",
	})
	edits.Fields = slices.DeleteFunc(edits.Fields, func(f document.Field) bool { return isZero(f.Value) })
	expand := func(node *document.Node) *document.Node { return d.expanded(src, node) }
	annotations := edits.Get("commonAnnotations")
	if annotations != nil && isTrue(settings, "commonAnnotationsEnvsubst") {
		put(edits, "commonAnnotations", annotations.Map(expand))
	}
	if labels := settings.Get("commonLabels"); labels.Is(model.Map) && labels.Filled() {
		put(edits, "labels", document.NewList(labels.Span, labelsEntry(settings, labels.Map(expand))))
	}
	if replicas := edits.Get("replicas"); replicas != nil {
		put(edits, "replicas", replicas.Map(withNumericCount))
	}
	if components := edits.Get("components"); components != nil && isTrue(settings, "ignoreMissingComponents") {
		components = components.Copy()
		components.Items = slices.DeleteFunc(components.Items, func(entry *document.Node) bool {
			return entry.Known() && d.IsMissing(src.job.Source.Dir, entry.Text)
		})
		put(edits, "components", components)
	}
	src.job.Inputs = kustomize.Inputs{Namespace: src.job.Route.Namespace, Overlay: edits}
	d.jobs = append(d.jobs, src.job)
}

func labelsEntry(settings, pairs *document.Node) *document.Node {
	entry, yes := document.NewMap(pairs.Span), document.NewScalar(model.Bool, "true", pairs.Span)
	put(entry, "pairs", pairs)
	if !isTrue(settings, "labelWithoutSelector") {
		put(entry, "includeSelectors", yes)
	}
	if isTrue(settings, "labelIncludeTemplates") {
		put(entry, "includeTemplates", yes)
	}
	return entry
}

// withNumericCount turns a count that is a string, which Argo CD takes and kustomize does not, into a number.
func withNumericCount(node *document.Node) *document.Node {
	if count := node.Get("count"); count.Is(model.String) {
		put(node, "count", document.NewScalar(model.Number, count.Text, count.Span))
	}
	return node
}
