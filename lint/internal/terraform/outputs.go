package terraform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file gives a root the outputs of another root of the repository.

// upstream is another root, with the values that were taken from it.
type upstream struct {
	*run
	taken map[model.Value]bool
}

var notInName = regexp.MustCompile(`[^\w-]+`)

// outputsOf returns the outputs of the root in a folder, or nil if the files do not tell how that is applied.
func (r *run) outputsOf(dir string, workspace value, at model.Span) value {
	if r.isProbe {
		return nil
	}
	of, found := r.counterpart(dir)
	if !found {
		return nil
	}
	prefix := "root_" + notInName.ReplaceAllString(dir, "-")
	return r.lazyObject(prefix+".outputs", at, func(name string, at model.Span) value {
		key := [2]string{dir, workspace.Text}
		other := r.upstream[key]
		if other == nil {
			other = &upstream{run: r.newRun(of), taken: map[model.Value]bool{}}
			r.upstream[key], other.prefix, other.workspace = other, prefix, workspace
			other.start()
		}
		var output value
		if other.top != nil { // else each of the two waits for the other
			output = other.top.output(name, at)
		}
		if output == nil || isFailure(output) {
			return hole(prefix+"."+name, at)
		}
		r.find(output, func(part value) bool {
			other.taken[part.Value] = true
			return false
		})
		return output
	})
}

// counterpart returns the evaluation of another root that goes with this one: its only one, or that of the same
// environment or cluster.
func (r *run) counterpart(dir string) (evaluation, bool) {
	all := r.files.askForEvaluations(dir)
	if len(all) > 1 {
		all = list.Filter(all, func(other evaluation) bool {
			isShared := func(name string) bool { return name != "" && slices.Contains(other.namesakes(), name) }
			return slices.ContainsFunc(append([]string{r.of.environment, r.of.workspace}, r.of.chosenBy...), isShared)
		})
	}
	if len(all) != 1 {
		return evaluation{}, false
	}
	return all[0], true
}

// linkUpstream gives each root the others whose outputs it has read.
func linkUpstream(roots []*Root) {
	byDir := byFolder(roots)
	for _, root := range roots {
		for i, read := range root.upstream {
			for _, other := range byDir[read.of.dir] {
				sameWorkspace := other.of.workspace == "" || other.of.workspace == read.workspace
				if sameWorkspace && sameFiles(other.of.varFiles, read.of.varFiles) {
					root.upstream[i].root = other
				}
			}
		}
	}
}

// readRoot is what is kept of an upstream root.
type readRoot struct {
	of                evaluation
	workspace, prefix string
	taken             map[model.Value]bool
	root              *Root
}

// GiversOf returns the roots from whose outputs a value comes.
func (r *Root) GiversOf(v model.Value) (givers []*Root) {
	for _, read := range r.upstream {
		gave := read.taken[v] || strings.Contains(v.Text, "${"+read.prefix+".")
		if gave && read.root != nil {
			givers = append(givers, read.root)
		}
	}
	return givers
}

// stateKeys holds the settings that name a state in each backend. The last tells most.
var stateKeys = map[string][]string{
	"s3": {"bucket", "key"}, "gcs": {"bucket", "prefix"}, "azurerm": {"storage_account_name", "container_name", "key"},
	"remote": {"organization", "workspaces.name"}, "consul": {"address", "path"}, "http": {"address"},
	"local": {"path"},
}

// state is where a root keeps its state. A setting that the files leave to "terraform init" is absent.
type state struct {
	dir, backend string
	settings     []model.Value
}

func (r *run) stateIn(backend string, config value) state {
	s := state{dir: r.of.dir, backend: backend}
	for _, key := range stateKeys[backend] {
		setting := config.At(key).Scalar()
		if backend == "local" {
			setting = setting.Or(model.Literal("terraform.tfstate"))
			setting.Text = r.files.inTree(r.of.dir, setting.Text)
		}
		setting.Text = strings.Trim(setting.Text, "/")
		s.settings = append(s.settings, setting)
	}
	return s
}

func (s state) key() string {
	if len(s.settings) == 0 {
		return ""
	}
	return s.backend + " " + s.settings[len(s.settings)-1].Text
}

// isNamedBy reports whether a reader's settings agree with all that the root itself states.
func (s state) isNamedBy(wanted state) bool {
	stated := 0
	for i, own := range s.settings {
		if own.Known() && own.Set() {
			if stated++; own.Text != wanted.settings[i].Text {
				return false
			}
		}
	}
	return stated > 0 && s.settings[len(s.settings)-1].Known()
}

// ownState returns where the root keeps its state.
func (r *run) ownState() state {
	if r.unit != nil && r.unit.section("remote_state").Filled() {
		return r.stateIn(r.unit.section("remote_state").Str("backend"), r.unit.section("remote_state").Get("config"))
	}
	backend := r.top.module.backend()
	if backend == nil {
		return r.stateIn("local", nil)
	}
	kind := cmp.Or(strings.Join(backend.Labels, ""), "remote") // a cloud block has no label
	return r.stateIn(kind, scope{instance: r.top}.body(backend.Body, model.Span{}))
}

// statesByKey lists the states of all roots in the tree.
func (f *files) statesByKey() map[string][]state {
	stateOf := func(dir string) *state {
		return kept(f, dir, func(f *files) (own *state) {
			f.probe(dir, func(r *run) { own = new(r.start().ownState()) })
			return own
		})
	}
	states := map[string][]state{}
	for _, own := range parallel.Map(f.allRoots(), stateOf) {
		if own != nil {
			states[own.key()] = append(states[own.key()], *own)
		}
	}
	return states
}

// readState adds the outputs to a data source that reads the state of one root of the repository.
func (r *run) readState(kind string, body value) {
	backend, config, attributes := body.Str("backend"), body.Get("config"), []string{"outputs"}
	workspace := body.Get("workspace")
	if kind == "tfe_outputs" {
		backend, config, attributes = "remote", body.Copy(), []string{"values", "nonsensitive_values"}
		name := entry("name", cmp.Or(workspace, null(body.Span)))
		config.Put(model.Literal("workspaces"), document.NewMap(body.Span, name))
	} else if !workspace.Present() {
		workspace = text(otherWorkspaces, body.Span)
	}
	if r.isProbe || workspace == nil {
		return
	}
	wanted := r.stateIn(backend, config)
	holders := list.Filter(r.files.askForStates(wanted.key()), func(each state) bool { return each.isNamedBy(wanted) })
	if len(holders) != 1 {
		return
	}
	if outputs := r.outputsOf(holders[0].dir, workspace, body.Span); outputs != nil {
		for _, name := range attributes {
			body.Put(model.Literal(name), outputs)
		}
	}
}
