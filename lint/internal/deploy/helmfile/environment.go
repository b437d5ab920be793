package helmfile

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

const defaultEnvironment = "default"

// environment is the values that a helmfile has gathered for one of its environments.
type environment struct {
	name, kubeContext, namespace string
	// defaults come from the helmfile's own values, and lie below the rest.
	defaults, values *document.Node
	// overrides come from the helmfile above.
	overrides *document.Node
}

func (e environment) all() *document.Node { return mergeValues(e.defaults, e.values) }

// mergeValues merges maps, and lets anything else but null replace.
// https://github.com/helmfile/helmfile/blob/08d445bfdf7e/pkg/environment/environment.go
var mergeValues = document.Merger{Unset: document.IsNull, AddsUnsetKeys: true, KeepsPosition: true}.Merge

// overrideValues merges the entries of one list of values, where null replaces too.
// https://github.com/helmfile/helmfile/blob/ecf604d52966/pkg/state/envvals_loader.go
var overrideValues = document.Merger{KeepsPosition: true}.Merge

// asYAML12 types values as helmfile's own parser does, for which yes, no, on and off are text.
// https://github.com/helmfile/helmfile/blob/ecf604d52966/pkg/yaml/yaml.go
func asYAML12(values *document.Node) *document.Node {
	return values.ReplaceScalars(func(node *document.Node) *document.Node {
		if typed := document.AsKustomizeType(node.Value); typed.Type != node.Type {
			return &document.Node{Value: typed}
		}
		return node
	})
}

// loadEnvironment adds the values that one document gives.
func (st *state) loadEnvironment(s *render.Step, spec *document.Node) {
	own := spec.Get("environments", st.name)
	handler := own.Get("missingFileHandler")
	values := st.loadValues(s, own.Get("values"), handler, own.Str("mergeStrategy") == "fallback")
	for _, entry := range own.Get("secrets").List() {
		layers, complete := st.secrets(s, entry)
		for _, layer := range layers {
			values = mergeValues(values, layer)
		}
		if !complete {
			const why = "these secrets may give the environment more values"
			st.doubts = append(st.doubts, render.Partial(render.UnknownInput, entry.Span, why))
		}
	}
	defaults := st.loadValues(s, spec.Get("values"), nil, false)
	st.defaults = mergeValues(st.defaults, defaults)
	st.values = mergeValues(mergeValues(st.values, values), st.overrides)
	st.kubeContext = cmp.Or(st.kubeContext, own.Str("kubeContext"))
}

// loadValues merges a list of maps and files. With fallback, the first to give a value wins.
func (st *state) loadValues(
	s *render.Step, entries, missingFileHandler *document.Node, fallback bool,
) (values *document.Node) {
	add := func(layer *document.Node, guesses []guess) {
		for _, g := range guesses {
			layer = holesWhere(layer, g.touches)
		}
		switch {
		case !layer.Present():
		case fallback:
			values = mergeValues(layer, values)
		default:
			values = overrideValues(values, layer)
		}
	}
	for _, entry := range entries.List() {
		if entry.Is(model.Map) {
			add(asYAML12(entry), st.guesses)
			continue
		}
		// A missing file is only noted, since the environment may be out of use, or get it from whoever deploys it.
		files, doubt := st.find(&render.Step{Session: s.Session}, "values file", entry, missingFileHandler)
		if doubt != nil {
			s.Note(doubt.Span, doubt.Why)
		}
		st.doubt(doubt)
		if doubt != nil && doubt.Kind == render.FailedBuild {
			st.refused, st.gaps = true, append(st.gaps, *doubt)
		}
		for _, name := range files {
			env := st.environment
			if fallback {
				env.values = mergeValues(values, env.values)
			}
			file := readEnvironmentValues(s, name, env)
			if path.Ext(name) == ".hcl" {
				file = rendered{
					failure: new(render.Unplaced(render.UnknownInput, entry.Span, "values in HCL are not read")),
				}
			}
			if file.failure != nil {
				s.Note(file.failure.Span, file.failure.Why)
				st.doubt(file.failure)
				continue
			}
			s.Used = append(s.Used, s.Shown(name))
			st.entries = append(st.entries, s.Shown(name))
			for _, root := range file.roots {
				add(root, file.guesses)
			}
			for _, g := range file.guesses {
				if g.omits || !slices.ContainsFunc(file.roots, g.touches) {
					st.doubt(new(g.doubt(file.roots...)))
				}
			}
		}
	}
	return values
}

// secrets returns the keys of secrets files, each with a hole for its value, and whether those are all.
func (st *state) secrets(s *render.Step, entry *document.Node) (layers []*document.Node, complete bool) {
	files := glob(s.Session, st.dir, entry.Text)
	complete = len(files) > 0
	for _, name := range files {
		root := s.Root(name)
		isEncryptedWhole := root.Get("sops").Present() && root.Get("data").Is(model.Hole)
		if !root.Is(model.Map) || isEncryptedWhole {
			complete = false
			continue
		}
		layer := holesWhere(root, func(*document.Node) bool { return true }).Copy()
		layer.Fields = slices.DeleteFunc(layer.Fields, func(field document.Field) bool {
			return field.Key.Text == "sops"
		})
		layers = append(layers, layer)
	}
	return layers, complete
}
