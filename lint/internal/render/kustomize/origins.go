package kustomize

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// locate gives a built object the positions of the base and patches that made it.
func (all *sources) locate(r *render.Session, built document.Document, b build, applied map[*patch]bool) render.Object {
	object := render.Object{Document: built, Route: b.route}
	base, patches := all.baseOf(r, built)
	if base.Root == nil { // it was generated
		built.Root.Relocate(func(model.Span) model.Span { return object.Via[len(object.Via)-1].Span })
		all.locateData(r, built)
		return object
	}
	object.Route = object.Doubting(base.Doubts...)
	further := list.Without(base.Via, func(via model.Related) bool { return slices.Contains(object.Via, via) })
	object.Via, object.Losses, object.Maker = slices.Concat(object.Via, further), base.Losses, base.Maker
	layers := []*document.Node{base.Root}
	for _, each := range patches {
		if !each.appliesTo(built, base.Document) {
			continue
		}
		applied[each], layers = true, append(layers, each.parts...)
		for _, part := range each.parts {
			if at, sets := schedulingIn(part); sets {
				object.Route = object.EditedAt(at, "patched here")
			}
		}
	}
	object.Losses = append(slices.Clip(object.Losses), render.Replaced(built.Root, layers)...)
	slices.Reverse(layers)
	var given []*document.Node
	if b.PostBuild != nil {
		given = b.PostBuild.Values()
	}
	origin.Align(built.Root, layers, given, base.Root.Span)
	built.Root.Span = base.Root.Span
	return object
}

// baseOf finds the written object that a built one comes from, and takes the mark off that.
func (all *sources) baseOf(r *render.Session, built document.Document) (base render.Object, patches []*patch) {
	readAt := built.Root.Get(fileField).Scalar().Text
	built.Root.Fields = slices.DeleteFunc(built.Root.Fields, func(f document.Field) bool {
		return f.Key.Text == fileField
	})
	if readAt != "" {
		return baseAmong(r, built, all.byName[inTree(r, readAt)])
	}
	if generatorOf[built.Kind] != "" && !all.mergesInto(built) {
		return base, nil
	}
	// A patch or a generator has replaced all of it, so only its name tells.
	base, patches = baseAmong(r, built, all.resources)
	if base.Root == nil || !strings.Contains(built.Object().Name, base.Object().Name) {
		return render.Object{}, nil
	}
	return base, patches
}

// mergesInto reports whether a generator may have merged its entries into a ConfigMap or a Secret that is written.
func (all *sources) mergesInto(built document.Document) bool {
	for _, root := range all.roots {
		for _, generator := range root.Get(generatorOf[built.Kind]).List() {
			keepsObject := generator.Str("behavior") == "merge" || generator.Str("behavior") == "replace"
			if keepsObject && strings.Contains(built.Object().Name, generator.Str("name")) {
				return true
			}
		}
	}
	return false
}

// baseAmong picks the likeliest object of some files. A name may have gained a prefix and a suffix.
func baseAmong(r *render.Session, built document.Document, files []*resource) (base render.Object, patches []*patch) {
	best := -1
	for _, each := range files {
		candidates := each.rendered
		if candidates == nil {
			for _, doc := range r.OfKind(each.name, built.Kind) {
				candidates = append(candidates, render.Object{Document: doc})
			}
		}
		for _, candidate := range candidates {
			if !each.entry.IsZero() && candidate.Maker == nil {
				candidate.Maker = &model.Maker{Remote: true, At: each.entry}
			}
			score := 0
			if theirs, ours := candidate.Object(), built.Object(); strings.Contains(ours.Name, theirs.Name) {
				score = 2 * len(theirs.Name)
				if theirs.Namespace == ours.Namespace {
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
func (all *sources) locateData(r *render.Session, built document.Document) {
	for _, entry := range built.Root.Get("data").Entries() {
		text := render.DataText(built, entry.Value)
		holdsText := func(name string) bool { return string(r.Text(name)) == text.Text }
		if at := slices.IndexFunc(all.generated, holdsText); at >= 0 {
			text.Span = r.Start(all.generated[at])
			text.Origin = document.Verbatim(text.Text, text.Span, 0)
			built.Root.Get("data").Put(entry.Key, text)
		}
	}
}

// schedulingIn returns the first key of a tree that decides where pods run.
func schedulingIn(node *document.Node) (model.Span, bool) {
	for _, field := range node.Fields {
		if _, schedules := workloads.SchedulingField(field.Key.Text); schedules {
			return field.Key.Span, true
		}
		if at, found := schedulingIn(field.Value); found {
			return at, true
		}
	}
	return model.Span{}, false
}
