package render

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// inheriting returns a release with what a template gives it. Their lists are joined.
func inheriting(release, template *document.Node, except []*document.Node) *document.Node {
	merged := release.Copy()
	for _, field := range template.Entries() {
		switch own := release.Get(field.Key.Text); {
		case slices.ContainsFunc(except, func(name *document.Node) bool { return name.Text == field.Key.Text }):
		case !own.Present():
			merged.Put(field.Key, field.Value)
		case own.Is(model.List):
			merged.Put(field.Key, document.NewList(own.Span, slices.Concat(field.Value.List(), own.Items)...))
		}
	}
	return merged
}

func (s *step) helmfile(pointer Object) {
	dir := path.Dir(s.inTree(pointer.File()))
	for _, entry := range pointer.Root.Get("releases").List() {
		for _, parent := range entry.Get("inherit").List() {
			entry = inheriting(entry, pointer.Root.Get("templates", parent.Str("template")), parent.Get("except").List())
		}
		entry = variables{"Release.Name": entry.Str("name"), "Release.Namespace": entry.Str("namespace")}.fill(entry)
		name, source := entry.Get("name").Scalar(), entry.Get("chart").Scalar()
		layers := slices.Concat(entry.Get("valuesTemplate").List(), entry.Get("values").List())
		if installed := entry.Get("installed").Scalar(); !source.Set() || installed.Type == model.Bool && !installed.True() {
			for _, values := range layers {
				s.unjudged = append(s.unjudged, s.shown(s.resolve(dir, values.Text)))
			}
			continue
		}
		target := s.resolve(dir, source.Text)
		rel := release{chart: s.localChart(target), source: source.Text, name: name.Text, at: source.Span}
		rel.route = pointer.through(name.Or(source).Span, "release "+name.Text)
		rel.route.Namespace = entry.Str("namespace")
		if rel.chart == nil && s.Tree.IsDir(target) && strings.HasPrefix(source.Text, ".") { // helmfile takes a folder of manifests too
			s.later("folder "+source.Span.String(), func(s *step) { s.build(build{dir: target, route: rel.route}) })
			continue
		}
		rel.owner = model.Object{Kind: "Release", Name: name.Text, Namespace: rel.route.Namespace, Span: name.Or(source).Span}
		rel.route.Partial = rel.route.Partial || entry.Partial || entry.Get("values").Incomplete() || entry.Get("secrets").Filled()
		for _, key := range []string{"strategicMergePatches", "jsonPatches", "transformers"} {
			if entry.Get(key).Filled() {
				rel.unplaced(s, entry.Field(key).Key.Span, key+" are not applied")
			}
		}
		for _, values := range layers {
			if values.Is(model.Map) {
				rel.add(values)
			} else {
				rel.addFile(s, dir, values)
			}
		}
		for _, field := range []string{"set", "setString"} {
			for _, each := range entry.Get(field).List() {
				rel.add(assignment(each.Get("name").Scalar(), each.Get("value"), field == "setString"))
			}
		}
		s.queue(rel)
	}
}
