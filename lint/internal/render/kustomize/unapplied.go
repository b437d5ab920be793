package kustomize

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// EmitUnapplied leaves inline patches that cannot be applied to the validity rules, and reports whether any may move a
// pod.
func EmitUnapplied(s *render.Step, entries []*document.Node, route render.Route) (mayMovePods bool) {
	var patches []*patch
	for _, entry := range entries {
		if render.MayPlacePods([]byte(entry.Get("patch").Scalar().Text)) {
			patches = append(patches, (&kustomization{}).patchesOf(s.Session, entry)...)
			mayMovePods = true
		}
	}
	emitUnapplied(s, patches, route, nil)
	return mayMovePods
}

// emitUnapplied emits the patches that met no object, as fragments.
func emitUnapplied(s *render.Step, patches []*patch, route render.Route, applied map[*patch]bool) {
	route.Strict = true
	for _, each := range patches {
		s.Used = append(s.Used, each.file)
		if applied[each] {
			continue
		}
		parts := each.parts
		if each.written.Root.Is(model.List) {
			parts = lastingParts(operationsOf(each.written.Root))
		}
		for _, part := range parts {
			doc := document.Document{Root: part, Kind: each.kind}
			if each.written.Kind != "" {
				doc = each.written
			}
			fragment := render.Object{Document: document.AsKustomizeTypes(doc), Route: route, Fragment: true}
			s.Objects = append(s.Objects, fragment)
		}
	}
}
