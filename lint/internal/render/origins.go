package render

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// locate gives a built object the positions of the base and patches that made it.
func (all *sources) locate(r *renderer, built document.Document, b build, applied map[*patch]bool) Object {
	object := Object{Document: built, Route: b.route}
	base, patches := all.baseOf(r, built)
	if base.Root == nil { // it was generated
		built.Root.Relocate(func(model.Span) model.Span { return object.Via[len(object.Via)-1].Span })
		all.locateData(r, built)
		return object
	}
	object.Via, object.Losses, object.Partial = slices.Concat(object.Via, base.Via), base.Losses, object.Partial || base.Partial
	layers := []*document.Node{base.Root}
	for _, each := range patches {
		if !each.appliesTo(built, base.Document) {
			continue
		}
		applied[each], layers = true, append(layers, each.parts...)
		for _, part := range each.parts {
			if at, sets := schedulingIn(part); sets {
				object.Route = object.noting(at, "patched here")
			}
		}
	}
	object.Losses = append(slices.Clip(object.Losses), replacedIn(built.Root, layers)...)
	slices.Reverse(layers)
	aligner{given: b.given}.align(built.Root, layers, base.Root.Span)
	built.Root.Span = base.Root.Span
	return object
}

// baseOf finds the written object that a built one comes from. Its name may have gained a prefix and a suffix.
func (all *sources) baseOf(r *renderer, built document.Document) (base Object, patches []*patch) {
	metadata := built.Root.Get("metadata")
	origin, _ := document.ParseEmbedded(metadata.Get("annotations", originAnnotation))
	if annotations := metadata.Get("annotations"); annotations != nil {
		if annotations.Fields = slices.DeleteFunc(annotations.Fields, func(f document.Field) bool { return f.Key.Text == originAnnotation }); len(annotations.Fields) == 0 {
			metadata.Fields = slices.DeleteFunc(metadata.Fields, func(f document.Field) bool { return f.Key.Text == "annotations" })
		}
	}
	if len(origin) == 0 {
		return base, nil
	}
	file, best := r.resolve(".", strings.TrimPrefix(path.Join(wrapper, origin[0].Root.Str("path")), mount+"/")), -1
	for _, each := range all.resources {
		candidates := each.rendered
		if each.name == file {
			for _, doc := range r.parse(file).docs {
				candidates = append(candidates, Object{Document: doc})
			}
		} else if path.Join(mount, each.name) != path.Join(wrapper, origin[0].Root.Str("path")) {
			continue
		}
		for _, candidate := range candidates {
			score := 0
			if theirs, ours := candidate.Object(), built.Object(); strings.Contains(ours.Name, theirs.Name) {
				if score = 2 * len(theirs.Name); theirs.Namespace == ours.Namespace {
					score++
				}
			}
			// One file may be used twice, with other patches each time.
			if candidate.Kind == built.Kind && score > best {
				base, patches, best = candidate, each.patches, score
			} else if candidate.Root == base.Root {
				patches = slices.Concat(patches, each.patches)
			}
		}
	}
	return base, patches
}

// locateData points the entries of a generated ConfigMap at the files that they hold.
func (all *sources) locateData(r *renderer, built document.Document) {
	for _, entry := range built.Root.Get("data").Entries() {
		text := valuesText(built, entry.Value)
		if at := slices.IndexFunc(all.generated, func(name string) bool { return string(r.text(name)) == text.Text }); at >= 0 {
			text.Span = r.start(all.generated[at])
			text.Origin = document.Verbatim(text.Text, text.Span, 0)
			built.Root.Get("data").Put(entry.Key, text)
		}
	}
}
