package render

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// waves returns the functions that give each wave's tasks. A wave leaves out what the earlier ones have used.
func (r *renderer) waves() []func() []task {
	var kustomizations, charts []string
	for _, name := range r.Files {
		if IsChart(name) {
			charts = append(charts, path.Dir(name))
		} else {
			kustomizations = append(kustomizations, path.Dir(name))
		}
	}
	wave := func(fill func(*step)) func() []task {
		return func() []task {
			s := &step{renderer: r}
			fill(s)
			return s.next
		}
	}
	below := r.belowOthers(kustomizations)
	return []func() []task{
		wave(func(s *step) {
			s.startPointers(r.bootstraps)
			s.startGiven()
		}),
		wave(func(s *step) { s.startCharts(charts, r.makesPointers) }),
		wave(func(s *step) {
			s.startPointers(func(doc document.Document) bool { return !below(r.inTree(doc.File()), doc.File()) })
			s.startKustomizations(kustomizations, func(k *kustomization) bool { return !k.isComponent() && !below(k.file, "") })
		}),
		// What is left is used only by something that failed, or by a cycle.
		wave(func(s *step) {
			s.startKustomizations(kustomizations, func(k *kustomization) bool { return !k.isComponent() })
		}),
		wave(func(s *step) {
			s.startPointers(func(document.Document) bool { return true })
			s.startKustomizations(kustomizations, func(*kustomization) bool { return true })
		}),
		wave(func(s *step) { s.startCharts(charts, func(*chart) bool { return true }) }),
	}
}

// belowOthers returns a test of whether a file is used by a kustomization, or lies under the path of a pointer in another file than own.
func (r *renderer) belowOthers(kustomizations []string) func(name, own string) bool {
	listed := map[string]bool{}
	for _, dir := range kustomizations {
		for _, target := range r.kustomization(dir).targets(r) {
			listed[target] = true
		}
	}
	pointedAt := map[string][]string{}
	for _, doc := range r.Pointers {
		for _, dir := range r.pathsOf(doc) {
			pointedAt[dir] = append(pointedAt[dir], doc.File())
		}
	}
	return func(name, own string) bool {
		if listed[name] || IsKustomization(name) && listed[path.Dir(name)] {
			return true
		}
		for dir := name; dir != "."; {
			dir = path.Dir(dir)
			if slices.ContainsFunc(pointedAt[dir], func(file string) bool { return file != own }) {
				return true
			}
		}
		return false
	}
}

// bootstraps reports whether a Flux Kustomization deploys the folder that holds it, which makes that folder a cluster.
func (r *renderer) bootstraps(doc document.Document) bool {
	dirs := r.pathsOf(doc)
	return isFluxKustomization(doc) && len(dirs) == 1 && source.Under(r.inTree(doc.File()), dirs[0]) && path.Dir(r.inTree(doc.File())) != dirs[0]
}

func (r *renderer) handled(name string) bool {
	return r.Used[r.shown(name)] || r.Unjudged[r.shown(name)]
}

func (s *step) startPointers(wanted func(document.Document) bool) {
	for _, doc := range s.Pointers {
		if s.Used[doc.File()] || !wanted(doc) {
			continue
		}
		route, isCluster := Route{Unit: path.Dir(doc.File())}, false
		switch {
		case s.bootstraps(doc):
			route.Unit, isCluster = s.shown(s.pathsOf(doc)[0]), true
		case isFluxKustomization(doc):
			isCluster = path.Base(path.Dir(route.Unit)) == "clusters"
		case doc.Kind == "":
			route.Unit = doc.File()
		}
		s.later("pointer "+doc.Root.Span.String(), func(s *step) {
			if isCluster {
				s.clusters = append(s.clusters, route.Unit)
			}
			s.follow(Object{Document: doc, Route: route}, nil)
		})
	}
}

func (s *step) startGiven() {
	for _, release := range s.Releases {
		s.later("release "+release.At.String(), func(s *step) { s.configured(release) })
	}
	for _, root := range s.Roots {
		for _, block := range root.Blocks {
			if block.Type == "helm_release" {
				s.later("terraform "+root.Name+" "+block.Address, func(s *step) { s.helmRelease(root, block) })
			}
		}
	}
}

func (s *step) startKustomizations(dirs []string, wanted func(*kustomization) bool) {
	for _, dir := range dirs {
		if k := s.kustomization(dir); !s.handled(k.file) && wanted(k) {
			s.later("kustomization "+dir, func(s *step) {
				if k.isComponent() {
					all := s.survey(k, nil)
					s.unjudged = all.files
					for _, each := range all.patches {
						s.unjudged = append(s.unjudged, each.file)
					}
					return
				}
				s.build(build{dir: dir, route: Route{Unit: s.shown(dir)}})
			})
		}
	}
}

func (s *step) startCharts(dirs []string, wanted func(*chart) bool) {
	inner := map[string]bool{}
	for _, dir := range dirs {
		for _, sub := range s.chart(dir).subcharts {
			inner[sub.dir] = true
		}
	}
	for _, dir := range dirs {
		if c := s.chart(dir); !inner[dir] && !s.handled(c.file()) && c.metadata.Str("type") != "library" && c.metadata.Get("name").Present() && wanted(c) {
			s.later("chart "+dir, func(s *step) { s.unusedChart(c) })
		}
	}
}

// makesPointers reports whether a chart may deploy others, as an app of apps does.
func (r *renderer) makesPointers(c *chart) bool {
	return slices.ContainsFunc(c.templates, func(t *template) bool {
		return bytes.Contains(t.text, []byte(".toolkit.fluxcd.io/")) || bytes.Contains(t.text, []byte("argoproj.io/")) && strings.Contains(string(t.text), "kind: Application")
	})
}
