// Package manifests is the engine for a folder of plain manifests, as Argo CD reads one.
package manifests

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/jsonnet"
)

const skipMarker = "+argocd:skip-file-rendering"

// Inputs say which files of the folder count.
type Inputs struct {
	Recurse, AnyExtension bool
	// Include and Exclude are globs for the path within the folder, in which a star crosses folders.
	Include, Exclude string
	Jsonnet          jsonnet.Settings
}

// Render emits the folder's objects. A file that does not parse is left to be reported as a plain one.
func (in Inputs) Render(s *render.Step, job render.Job) {
	dir := job.Source.Dir
	route := job.Route.Entering(s.Shown(dir))
	for _, name := range in.files(s, dir) {
		if path.Ext(name) == ".jsonnet" {
			inputs := jsonnet.Inputs{File: name, Settings: in.Jsonnet, Flat: true}
			inputs.Render(s, render.Job{Owner: job.Owner, Route: route})
			continue
		}
		file := s.Parse(name)
		isNoObject := func(doc document.Document) bool { return doc.Kind == "" || doc.Template }
		if file.Failure != nil || slices.ContainsFunc(file.Docs, isNoObject) {
			continue
		}
		s.Used = append(s.Used, s.Shown(name))
		for _, doc := range file.Docs {
			s.Objects = append(s.Objects, render.Object{Document: doc, Route: route})
		}
	}
}

// files returns the files that count, in the order of a walk, since the last of two objects with one name wins.
func (in Inputs) files(s *render.Step, dir string) (names []string) {
	included, excluded := matcher(in.Include), matcher(in.Exclude)
	for _, name := range s.Tree.FilesWithSubmodules(dir) {
		within := strings.TrimPrefix(name, dir+"/")
		switch {
		case !in.Recurse && path.Dir(name) != dir:
		case !in.AnyExtension && !slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name)):
		case excluded(within), in.Include != "" && !included(within):
		case bytes.Contains(s.Text(name), []byte(skipMarker)):
		default:
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
	})
	return names
}

// matcher returns the test for a glob in Argo CD's dialect, where a star crosses folders.
// One that is empty or malformed matches nothing.
func matcher(pattern string) func(string) bool {
	compiled, err := glob.Compile(pattern)
	return func(name string) bool { return pattern != "" && err == nil && compiled.Match(name) }
}
