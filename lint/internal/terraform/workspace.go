package terraform

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// A root whose workspace nobody chose is evaluated with a hole in its place. That shows which names the root expects,
// and it is then evaluated for each.

const (
	workspaceCause = "terraform.workspace"
	workspaceHole  = "${" + workspaceCause + "}"
	// fromWorkspace is the cause of what is computed from it, which must not be taken for the workspace itself.
	fromWorkspace = workspaceCause + ".derived"
	// otherWorkspaces names the evaluation for those that a root does not name. It is also Terraform's first workspace.
	otherWorkspaces = "default"
)

// workspaceNames holds what a root does with a workspace that is not known.
type workspaceNames struct {
	// required holds the keys of the maps that must have it, and optional those of the maps that have a fallback.
	required, optional, compared []string
	// fallbacks counts the expressions that are being evaluated, and that may do without their operand.
	fallbacks int
	// isOther is set while the workspace is known to be none that the root names.
	isOther bool
}

func isWorkspace(v value) bool { return v.Is(model.Hole) && v.Text == workspaceHole }

func (of evaluation) workspaceValue() value {
	if of.workspace == "" || of.isOtherWorkspace {
		return hole(workspaceCause, model.Span{})
	}
	return text(of.workspace, model.Span{})
}

func (r *run) workspaceAt(at model.Span) value {
	return document.NewScalar(r.workspace.Type, r.workspace.Text, at)
}

// withFallback evaluates an expression whose failure would not fail the root.
func (w *workspaceNames) withFallback(evaluate func() value) value {
	w.fallbacks++
	defer func() { w.fallbacks-- }()
	return evaluate()
}

func (w *workspaceNames) expect(names ...string) {
	if w.fallbacks > 0 {
		w.optional = append(w.optional, names...)
	} else {
		w.required = append(w.required, names...)
	}
}

// index notes the keys of a map in which the workspace is looked up.
func (w *workspaceNames) index(collection, workspace value, at model.Span) value {
	if collection.Is(model.Map) && !collection.Partial {
		if w.isOther {
			return cmp.Or(collection.Get(otherWorkspaces), failure(at))
		}
		for _, field := range collection.Fields {
			w.expect(field.Key.Text)
		}
	}
	return unknownAs(workspace)
}

// differsFrom notes the names that the workspace is compared with, and reports whether it is known to be none of them.
func (w *workspaceNames) differsFrom(names ...value) bool {
	for _, name := range names {
		if !name.Is(model.String) || name.Text == otherWorkspaces {
			return false
		}
		w.compared = append(w.compared, name.Text)
	}
	return w.isOther
}

// expectFiles notes the workspaces for which there is a file at a path that holds the workspace's name.
func (r *run) expectFiles(name string) {
	before, after, found := strings.Cut(name, workspaceHole)
	if !found {
		return
	}
	pattern := regexp.MustCompile("^" + regexp.QuoteMeta(before) + "([^/]+)" + regexp.QuoteMeta(after) + "$")
	for _, file := range r.files.tree.Files(path.Dir(before + "_")) {
		if parts := pattern.FindStringSubmatch(file); parts != nil {
			r.workspaces.expect(parts[1])
		}
	}
}

// evaluations returns one for each workspace that a root expects, or none if it should stay as it is.
func (w *workspaceNames) evaluations(of evaluation) (all []evaluation) {
	names := map[string]bool{}
	for _, name := range w.required {
		names[name] = true
	}
	hasOthers := len(w.required) == 0 && len(w.optional) > 0
	if hasOthers {
		for _, name := range slices.Concat(w.optional, w.compared, []string{otherWorkspaces}) {
			names[name] = true
		}
	}
	// A workspace goes with the tfvars files or the cluster of its name.
	for _, name := range of.namesakes() {
		if names[name] {
			of.workspace = name
			return []evaluation{of}
		}
	}
	if len(of.chosenBy) > 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		each := of
		each.environment, each.workspace = path.Join(of.environment, name), name
		each.isOtherWorkspace = hasOthers && name == otherWorkspaces
		all = append(all, each)
	}
	return all
}

func (of evaluation) namesakes() []string {
	names := append([]string{of.environment}, of.chosenBy...)
	for _, file := range slices.Backward(of.varFiles) {
		names = append(names, optionalFile{name: file.Name}.stem())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == otherWorkspaces })
}
