package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
)

// environment is the tfvars files that a root is given together.
type environment struct {
	// name is "" if the root has no other.
	name string
	// lead is the file that sets most.
	lead  optionalFile
	files []optionalFile
}

// takes reports whether a file is one more layer of the environment, and not another's version of the same settings.
func (e *environment) takes(file optionalFile) bool {
	ours, theirs := e.lead.stage(), file.stage()
	sameFolder := path.Dir(e.lead.name) == path.Dir(file.name)
	standsApart := theirs != "" || !sameFolder
	isUnrelated := !sameFolder && ours == "" && e.lead.stem() != file.stem()
	switch {
	case ours != theirs && standsApart, isUnrelated:
		return false
	case words.IsOverride(file.stem()):
		return true
	}
	return len(file.variables) > 0 && !slices.ContainsFunc(e.files, file.overlaps)
}

// environmentsOf groups the files of a root. Base files come first in each, and overrides last.
func environmentsOf(dir string, all []optionalFile) (environments []*environment) {
	var bases, own []optionalFile
	for _, file := range all {
		switch {
		case !slices.Contains(file.roots, dir):
		case file.isBase():
			bases = append(bases, file)
		default:
			own = append(own, file)
		}
	}
	if len(own) == 0 { // then the innermost base files are the environments
		own = list.Without(bases, func(outer optionalFile) bool {
			return slices.ContainsFunc(bases, func(inner optionalFile) bool {
				return inner.home() != outer.home() && source.Under(inner.home(), outer.home())
			})
		})
	}
	slices.SortStableFunc(own, func(a, b optionalFile) int { return cmp.Compare(layerOrder(a), layerOrder(b)) })
	for _, file := range own {
		takers := list.Filter(environments, func(e *environment) bool { return e.takes(file) })
		isStranger := func(e *environment) bool { return !strings.HasPrefix(file.stem(), e.lead.stem()) }
		if namesakes := list.Without(takers, isStranger); len(namesakes) > 0 {
			takers = namesakes
		}
		for _, e := range takers {
			e.files = append(e.files, file)
		}
		if len(takers) == 0 {
			environments = append(environments, &environment{lead: file, files: []optionalFile{file}})
		}
	}
	slices.SortStableFunc(bases, func(a, b optionalFile) int { return cmp.Compare(len(a.home()), len(b.home())) })
	for _, e := range environments {
		e.files = append(list.Without(bases, func(base optionalFile) bool {
			return !source.Under(e.lead.name, base.home()) || e.has(base.name)
		}), e.files...)
	}
	slices.SortFunc(environments, func(a, b *environment) int { return cmp.Compare(a.lead.name, b.lead.name) })
	nameEnvironments(environments)
	return environments
}

// layerOrder puts first the files that are most likely to be an environment by themselves.
func layerOrder(file optionalFile) int {
	const step = 1 << 20
	switch {
	case words.IsOverride(file.stem()):
		return step
	case file.stage() != "":
		return -step - len(file.variables)
	}
	return -len(file.variables)
}

func (e *environment) has(name string) bool {
	return slices.ContainsFunc(e.files, func(file optionalFile) bool { return file.name == name })
}

// nameEnvironments names each of several by the parts of its path that not all share.
func nameEnvironments(environments []*environment) {
	count := map[string]int{}
	for _, e := range environments {
		for _, part := range slices.Compact(slices.Sorted(strings.SplitSeq(e.lead.withoutExtension(), "/"))) {
			count[part]++
		}
	}
	for _, e := range environments {
		own := slices.DeleteFunc(strings.Split(e.lead.withoutExtension(), "/"),
			func(part string) bool { return count[part] == len(environments) })
		if len(environments) > 1 {
			e.name = cmp.Or(path.Join(slices.Compact(own)...), e.lead.stem())
		}
	}
}

// evaluation is one root with the tfvars files that it is given.
type evaluation struct {
	dir, environment string
	varFiles         []VarFile
	workspace        string
	// isOtherWorkspace is set if it stands for every workspace that the root does not name.
	isOtherWorkspace bool
	// found is set if the user did not name the files.
	found bool
	// unchosen is a file that may replace the root's own values.
	unchosen string
	// leftOut is a file without which the root is not applied.
	leftOut string
	// chosenBy holds the clusters of the config that it is for.
	chosenBy []string
}

// evaluationsOf returns one for each environment of a root, or for the root as it stands if it has none.
func (f *files) evaluationsOf(dir string) (all []evaluation) {
	if planned := f.planned[dir]; planned != nil || !slices.ContainsFunc(f.in(dir), MarksFolder) {
		return planned
	}
	plain := evaluation{dir: dir, varFiles: f.request.VarFiles, workspace: f.request.Workspace}
	if len(plain.varFiles) > 0 {
		return []evaluation{plain}
	}
	environments := environmentsOf(dir, f.optional())
	isChosen := func(e *environment) bool { return slices.Contains(f.request.Chosen, f.shown(e.lead.name)) }
	switch chosen := list.Filter(environments, isChosen); {
	case len(chosen) > 0:
		environments = chosen
	case len(environments) == 0:
		return []evaluation{plain}
	case len(environments) == 1 && f.outline(dir).setsAutomatically(environments[0].lead.variables):
		plain.unchosen = environments[0].lead.name
		return []evaluation{plain}
	}
	for _, e := range environments {
		each := plain
		each.environment, each.found = e.name, true
		for _, file := range e.files {
			shown, data, _ := f.read(file.name) // it has been parsed
			each.varFiles = append(each.varFiles, VarFile{Name: shown, Data: data})
		}
		all = append(all, each)
	}
	return all
}

func (f *files) nameOf(of evaluation) string {
	if of.environment == "" {
		return f.shown(of.dir)
	}
	return strings.TrimPrefix(f.shown(of.dir)+"@"+of.environment, ".@")
}

func (f *files) emptyRoot(of evaluation) *Root {
	root := &Root{Name: f.nameOf(of), Unchosen: of.leftOut, of: of}
	root.Origin = Origin{Dir: f.shown(of.dir), Environment: of.environment, ChosenBy: of.chosenBy}
	if !of.isOtherWorkspace {
		root.Workspace = of.workspace
	}
	for _, file := range of.varFiles {
		if of.found {
			root.VarFiles = append(root.VarFiles, file.Name)
		}
	}
	return root
}
