package render

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

func sourcesOf(application *document.Node) []*document.Node {
	if several := application.Get("spec", "sources"); several.Filled() {
		return several.Items
	}
	return blocksOf(application.Get("spec", "source"))
}

func (s *step) application(pointer Object) {
	for _, application := range s.applicationSpecs(pointer.Document) {
		object := document.Document{Root: application, Kind: "Application"}.Object()
		route := pointer.through(object.Span, "Application "+object.Name)
		route.Strict, route.Partial, route.Unplaced, route.Namespace = false, false, false, application.Str("spec.destination.namespace")
		destination := cmp.Or(application.Str("spec.destination.name"), application.Str("spec.destination.server"))
		if destination != "" && destination != "in-cluster" && !strings.Contains(destination, "kubernetes.default.svc") {
			route.Unit, s.clusters = destination, append(s.clusters, destination)
		}
		if pointer.Root.Get("metadata", "annotations").Filled() {
			route.Annotated = pointer.Document
		}
		for _, source := range sourcesOf(application) {
			s.applicationSource(pointer.Document, object, source, route)
		}
	}
}

func (s *step) applicationSource(doc document.Document, object model.Object, source *document.Node, route Route) {
	written := source.Get("path").Scalar().Or(source.Get("chart").Scalar())
	dir := s.fromTop(doc, source.Str("path"))
	// The top of a repository exists here too, and proves nothing.
	if dir == "." && s.localChart(dir) == nil && s.kustomizationIn(dir) == "" {
		dir = ""
	}
	source = s.withOverrides(source, dir, object.Name)
	key := strings.Join([]string{"argo", route.Unit, dir, object.Name, source.Span.String()}, "\n")
	switch chart := s.localChart(dir); {
	case !written.Set():
	case chart != nil || source.Get("chart").Present() || source.Get("helm").Present():
		rel := release{chart: chart, source: written.Text, at: written.Span, owner: object, route: route}
		rel.name = cmp.Or(source.Str("helm.releaseName"), object.Name)
		s.applicationValues(&rel, doc, dir, source.Get("helm"))
		s.queue(rel)
	case dir == "" || !s.Tree.IsDir(dir) || source.Get("plugin").Present():
		s.note(written.Span, "the path "+written.Text+" is not in the repository, or is for a plug-in")
		s.unresolved = append(s.unresolved, written.Text)
		s.unapplied(source.At("kustomize.patches").List(), route)
	case s.kustomizationIn(dir) != "":
		extra := picked(source.Get("kustomize"), map[string]string{
			"namespace": "namespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix", "patches": "patches", "components": "components",
		})
		s.later(key, func(s *step) { s.build(build{dir: dir, route: route, extra: extra, namespace: route.Namespace}) })
	default:
		s.later(key, func(s *step) { s.folder(dir, source.At("directory.recurse").Scalar().True(), route) })
	}
}

// withOverrides applies the files by which a folder overrides the settings of its Applications.
func (r *renderer) withOverrides(source *document.Node, dir, application string) *document.Node {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + application + ".yaml"} {
		if file := r.resolve(dir, name); dir != "" && file != "" {
			source = source.Copy()
			for _, tool := range r.root(file).Entries() {
				source.Put(tool.Key, document.Overlay(source.Get(tool.Key.Text), tool.Value))
			}
		}
	}
	return source
}

func (s *step) applicationValues(rel *release, doc document.Document, dir string, helm *document.Node) {
	for _, file := range helm.Get("valueFiles").List() {
		from, name := dir, file.Text
		// "$values/x" starts at the top of another source, and "/x" at that of this one.
		if _, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(name, "$") || strings.HasPrefix(name, "/") {
			from, name = ".", cmp.Or(s.fromTop(doc, rest), rest)
		}
		optional := helm.Get("ignoreMissingValueFiles").Scalar().True() && !document.HasHole(name)
		if from != "" && (!optional || s.resolve(from, name) != "") {
			rel.addFile(s, from, document.NewScalar(model.String, name, file.Span))
		}
	}
	if object := helm.Get("valuesObject"); object.Present() {
		rel.add(object)
	} else {
		rel.addText(s, helm.Get("values"))
	}
	for _, parameter := range helm.Get("parameters").List() {
		rel.add(assignment(parameter.Get("name").Scalar(), parameter.Get("value"), parameter.Get("forceString").Scalar().True()))
	}
}

// folder deploys plain manifests. A file that does not parse is left to be reported as a plain one.
func (s *step) folder(dir string, recurse bool, route Route) {
	route.Entries = append(slices.Clip(route.Entries), s.shown(dir))
	for _, name := range s.Tree.Files(dir) {
		if !recurse && path.Dir(name) != dir || !isManifest(name) && path.Ext(name) != ".json" || s.parse(name).failure != nil {
			continue
		}
		docs := s.parse(name).docs
		if slices.ContainsFunc(docs, func(doc document.Document) bool { return doc.Kind == "" || doc.Template }) {
			continue
		}
		s.used = append(s.used, s.shown(name))
		for _, doc := range docs {
			s.deploy(Object{Document: doc, Route: route}, nil)
		}
	}
}
