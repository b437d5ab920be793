package render

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

func (s *step) helmfile(pointer Object) {
	dir := path.Dir(s.inTree(pointer.File()))
	for _, entry := range pointer.Root.Get("releases").List() {
		name, source := entry.Get("name").Scalar(), entry.Get("chart").Scalar()
		if installed := entry.Get("installed").Scalar(); !source.Set() || installed.Type == model.Bool && !installed.True() {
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
		rel.route.Partial = rel.route.Partial || entry.Partial || entry.Get("values").Incomplete() ||
			slices.ContainsFunc([]string{"secrets", "inherit", "strategicMergePatches", "jsonPatches", "transformers"}, func(key string) bool { return entry.Get(key).Filled() })
		for _, values := range entry.Get("values").List() {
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
