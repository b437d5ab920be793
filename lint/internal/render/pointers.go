package render

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

func isFluxKustomization(doc document.Document) bool {
	return doc.Is("kustomize.toolkit.fluxcd.io", "Kustomization")
}

func isHelmRelease(doc document.Document) bool {
	return doc.Is("helm.toolkit.fluxcd.io", "HelmRelease")
}

func isApplication(doc document.Document) bool {
	return doc.Is("argoproj.io", "Application") || doc.Is("argoproj.io", "ApplicationSet")
}

func isHelmfile(doc document.Document) bool {
	return doc.Kind == "" && slices.ContainsFunc(doc.Root.Get("releases").List(), func(entry *document.Node) bool { return entry.Get("chart").Present() })
}

// Points reports whether a document deploys a chart or a folder.
func Points(doc document.Document) bool {
	return isFluxKustomization(doc) || isHelmRelease(doc) || isApplication(doc) || isHelmfile(doc)
}

// MayPoint reports, without parsing, whether Points may hold.
func MayPoint(chunk document.Chunk, kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return kind == "HelmRelease" || kind == "Kustomization" && chunk.Mentions("fluxcd.io") || strings.HasPrefix(kind, "Application") && chunk.Mentions("argoproj.io")
	}) || len(kinds) == 0 && chunk.HasTopKey("releases")
}

// follow queues what a pointer deploys. siblings returns the ConfigMaps and Secrets that are deployed with it, and may be nil.
func (s *step) follow(pointer Object, siblings func() []document.Document) {
	switch {
	case isFluxKustomization(pointer.Document):
		s.fluxKustomization(pointer)
	case isHelmRelease(pointer.Document):
		s.fluxRelease(pointer, siblings)
	case isApplication(pointer.Document):
		s.application(pointer)
	default:
		s.helmfile(pointer)
	}
}

// pathsOf returns the folders that a pointer deploys.
func (r *renderer) pathsOf(doc document.Document) []string {
	var dirs []string
	if isFluxKustomization(doc) {
		dirs = append(dirs, r.fluxPath(doc))
	} else if isApplication(doc) {
		for _, spec := range applicationSpecs(doc) {
			for _, source := range sourcesOf(spec) {
				dirs = append(dirs, r.fromTop(doc, source.Str("path")))
			}
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
}

// fromTop finds a path that starts at the top of a git repository. The tree may lie above or below that top.
func (r *renderer) fromTop(doc document.Document, name string) string {
	name = strings.TrimPrefix(name, "/")
	if found := r.resolve(".", name); found != "" || name == "" {
		return found
	}
	for dir := path.Dir(r.inTree(doc.File())); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if found := r.resolve(dir, name); found != "" {
			return found
		}
	}
	if within, found := strings.CutPrefix(path.Clean(name), r.Tree.PathInRepository()+"/"); found {
		return r.resolve(".", within)
	}
	return ""
}

// queue defers a release, so that those of one file are rendered side by side.
func (s *step) queue(rel release) {
	s.later(strings.Join(append([]string{"release", rel.route.Unit, rel.at.String(), rel.name, rel.route.Namespace}, rel.route.Entries...), "\n"), func(s *step) { s.release(rel) })
}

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

func (s *step) helmRelease(root *terraform.Root, block terraform.Block) {
	body := block.Body
	name, source := body.Get("name").Scalar(), body.Get("chart").Scalar()
	rel := release{source: source.Text, name: name.Text, at: body.Span}
	if !body.Get("repository").Present() && source.Known() {
		rel.chart = s.localChart(s.resolve(block.Dir, source.Text))
	}
	rel.route = Route{Unit: root.Name, Entries: []string{block.Source}, Namespace: body.Str("namespace"), Partial: body.Get("postrender").Filled()}.
		noting(body.Span, "seen through "+block.Address)
	rel.owner = model.Object{Kind: "Release", Name: name.Text, Namespace: rel.route.Namespace, Span: body.Span}
	for _, text := range blocksOf(body.Get("values")) {
		rel.addText(s, text)
		for _, piece := range text.Pieces() {
			if !terraform.IsFile(piece.Span.File) {
				s.used = append(s.used, piece.Span.File)
			}
		}
	}
	for _, field := range []string{"set", "set_list", "set_sensitive"} {
		for _, each := range blocksOf(body.Get(field)) {
			rel.add(assignment(each.Get("name").Scalar(), each.Get("value"), each.Str("type") == "string" || each.Str("type") == "literal"))
		}
	}
	s.release(rel)
}

// blocksOf returns a list's items, or anything else that is there as a list of one.
func blocksOf(node *document.Node) []*document.Node {
	if node.Present() && !node.Is(model.List) {
		return []*document.Node{node}
	}
	return node.List()
}
