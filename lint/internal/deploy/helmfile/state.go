package helmfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// maxStates ends a tree of helmfiles in which each includes the others.
const maxStates = 2000

// state is one helmfile in one environment, with its documents and bases merged.
type state struct {
	environment
	file, dir string
	spec      *document.Node
	route     render.Route
	// selectors pick its releases, if the helmfile above has any.
	selectors *document.Node
	// entries are the files that gave the environment its values.
	entries []string
	// doubts hold for every release, and guesses for those that they touch.
	doubts  []model.Doubt
	guesses []guess
	// gaps are the parts that could not be read, and may hold releases.
	gaps []model.Doubt
	// refused is set when helmfile stops at a missing values file of the environment.
	refused bool
}

func (st *state) doubt(doubt *model.Doubt) {
	if doubt != nil {
		st.doubts = append(st.doubts, *doubt)
	}
}

// loader reads a helmfile and those below it, for one environment.
type loader struct {
	*render.Step
	states []*state
	// declared holds the names of the environments that it met.
	declared []string
}

// load adds a helmfile, unless it is not for the environment. above holds the files that include it.
func (l *loader) load(file string, env environment, route render.Route, inherited *document.Node, above []string) {
	st := &state{environment: env, file: file, dir: path.Dir(file), route: route}
	st.values = mergeValues(st.values, st.overrides)
	hasValues := st.values != nil
	st.spec = mergeSpecs(inherited, l.read(st, file, true), true)
	environments := st.spec.Get("environments")
	if len(above) == 0 || len(l.declared) == 0 {
		for _, field := range environments.Entries() {
			l.declared = append(l.declared, field.Key.Text)
		}
	}
	onlyInherits := !hasValues && len(above) > 0
	isElsewhere := environments.Filled() || onlyInherits
	if env.name != defaultEnvironment && environments.Field(env.name) == nil && isElsewhere {
		return
	}
	l.Used = append(l.Used, l.Shown(file))
	l.states = append(l.states, st)
	for _, entry := range st.spec.Get("helmfiles").List() {
		l.include(st, entry, append(slices.Clip(above), file))
	}
}

func (l *loader) include(st *state, entry *document.Node, above []string) {
	name := entry
	if entry.Is(model.Map) {
		name = cmp.Or(entry.Get("path"), hole(entry.Span))
	}
	matches, doubt := st.find(l.Step, "helmfile", name, st.spec.Get("missingFileHandler"))
	if doubt != nil {
		st.gaps = append(st.gaps, *doubt)
	}
	env, inherited := environment{name: st.name}, document.NewMap(entry.Span)
	for _, key := range entry.Get("inherits").List() {
		if key.Text == "environments" {
			env.defaults, env.values, env.kubeContext = st.defaults, st.values, st.kubeContext
		} else if field := st.spec.Field(key.Text); field != nil {
			inherited.Put(field.Key, field.Value)
		}
	}
	giver := &state{environment: environment{name: st.name}, dir: st.dir, spec: st.spec, guesses: st.guesses}
	env.overrides = giver.loadValues(l.Step, entry.Get("values"), nil, false)
	route := st.route.Through(name.Span, "helmfile "+path.Base(st.file))
	route = route.Doubting(slices.Concat(giver.doubts, st.doubtsAbout(entry))...)
	first := len(l.states)
	for _, file := range l.helmfilesAt(matches) {
		if slices.Contains(above, file) || len(l.states) >= maxStates {
			why := "the helmfile " + name.Text + " includes itself, or too many others"
			st.gaps = append(st.gaps, render.Unplaced(render.Cycle, name.Span, why))
			continue
		}
		l.load(file, env, route, inherited, above)
	}
	for _, below := range l.states[first:] {
		if below.selectors == nil {
			below.selectors = entry.Get("selectors")
		}
	}
}

// helmfilesAt puts the YAML files of each folder in its place.
func (l *loader) helmfilesAt(matches []string) (files []string) {
	for _, match := range matches {
		if !l.IsDir(match) {
			files = append(files, match)
			continue
		}
		files = append(files,
			slices.Concat(glob(l.Session, match, "*.y*ml"), glob(l.Session, match, "*.y*ml.gotmpl"))...)
	}
	return files
}

// read merges the documents of a file. Each sees the values of those before it.
func (l *loader) read(st *state, file string, withBases bool) (merged *document.Node) {
	start := l.Start(file)
	for part := range strings.SplitSeq(strings.ReplaceAll(string(l.Text(file)), "\r\n", "\n"), "\n---\n") {
		parsed := l.readPart(st, file, part, start)
		start.Line += strings.Count(part, "\n") + 2
		if parsed.failure != nil {
			st.gaps = append(st.gaps, *parsed.failure)
			st.doubt(parsed.failure)
			continue
		}
		st.guesses = append(st.guesses, parsed.guesses...)
		var spec, bases *document.Node
		for _, root := range parsed.roots {
			spec = mergeSpecs(spec, root, true)
		}
		st.spec = spec
		for _, entry := range spec.Get("bases").List() {
			if withBases {
				bases = mergeSpecs(bases, l.readBase(st, entry), true)
			}
		}
		st.spec = mergeSpecs(bases, spec, true)
		st.loadEnvironment(l.Step, st.spec)
		merged = mergeSpecs(merged, st.spec, false)
	}
	return merged
}

// readPart also renders a plain file that makes sense as a template, as helmfile did before version 1.
func (l *loader) readPart(st *state, file, text string, start model.Span) rendered {
	if !strings.Contains(text, "{{") {
		return parseYAML(text+"\n", start)
	}
	result := renderYAML(l.Step, text+"\n", st.dir, scope{environment: st.environment}, start)
	if result.failure != nil && path.Ext(file) != ".gotmpl" {
		if plain := parseYAML(text+"\n", start); plain.failure == nil {
			return plain
		}
	}
	return result
}

func (l *loader) readBase(st *state, entry *document.Node) *document.Node {
	files, doubt := st.find(l.Step, "base", entry, nil)
	if doubt != nil {
		st.doubt(doubt)
		st.gaps = append(st.gaps, *doubt)
		return nil
	}
	l.Used = append(l.Used, l.Shown(files[0]))
	base := &state{environment: st.environment, dir: st.dir}
	spec := l.read(base, files[0], false)
	st.doubts = append(st.doubts, base.doubts...)
	st.guesses = append(st.guesses, base.guesses...)
	st.gaps = append(st.gaps, base.gaps...)
	return spec
}

// mergeSpecs lays one helmfile or release over another. Maps merge, and lists are joined or replaced.
// https://github.com/helmfile/helmfile/blob/03f721adb7f2/pkg/app/desired_state_file_loader.go
func mergeSpecs(base, top *document.Node, joinLists bool) *document.Node {
	merger := document.Merger{Unset: func(node *document.Node) bool { return !node.Filled() }, AddsUnsetKeys: true}
	if joinLists {
		merger.Lists = joined
	}
	merger.Entry = func(base, top *document.Node, key string) *document.Node {
		switch {
		case !base.Is(model.Map):
		case key == "templates":
			return document.Overlay(base.Get(key), top.Get(key))
		case key == "values" && cmp.Or(top.Str("mergeStrategy"), base.Str("mergeStrategy")) == "fallback":
			return merger.Merge(top.Get(key), base.Get(key))
		}
		return nil
	}
	return merger.Merge(base, top)
}

func joined(base, top *document.Node) *document.Node {
	if !base.Is(model.List) {
		return top
	}
	return document.NewList(top.Span, slices.Concat(base.Items, top.Items)...)
}

// doubtsAbout returns the doubts about an entry of releases or helmfiles.
// A guess that printed no such entry may concern any.
func (st *state) doubtsAbout(entry *document.Node) []model.Doubt {
	doubts := slices.Clone(st.doubts)
	for _, g := range st.guesses {
		sections := []string{"releases", "helmfiles", "templates", "repositories", "hooks"}
		confined := slices.ContainsFunc(sections, func(key string) bool {
			return g.touches(st.spec.Get(key))
		})
		if g.touches(entry) || !confined {
			doubts = append(doubts, g.doubt(entry))
		}
	}
	return doubts
}
