package render

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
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
	return doc.Kind == "" && slices.ContainsFunc(doc.Root.Get("releases").List(), func(entry *document.Node) bool { return entry.Get("chart").Present() || entry.Get("inherit").Present() })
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
		for _, spec := range r.applicationSpecs(doc) {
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

// unapplied leaves inline patches to the validity rules, and reports whether any may move a pod.
func (s *step) unapplied(entries []*document.Node, route Route) (places bool) {
	all := &sources{}
	for _, entry := range entries {
		if inline := entry.Get("patch").Scalar(); (document.Chunk{Text: []byte(inline.Text)}).Mentions(placingWord...) {
			all.patches, places = append(all.patches, (&kustomization{}).patchesOf(s.renderer, entry)...), true
		}
	}
	s.finishPatches(all, route, nil)
	return places
}

// queue defers a release, so that those of one file are rendered side by side.
func (s *step) queue(rel release) {
	s.later(strings.Join(append([]string{"release", rel.route.Unit, rel.at.String(), rel.name, rel.route.Namespace}, rel.route.Entries...), "\n"), func(s *step) { s.release(rel) })
}
