package terraform

import (
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
)

// Choice is a place where the user says that a cluster's Terraform is, and with which variables it is applied.
type Choice struct {
	// Cluster is "" for --pools, which takes every evaluation.
	Cluster string
	// Holds reports whether a file of the tree is at the place.
	Holds     func(name string) bool
	VarFiles  []VarFile
	Workspace string
	// IsMadeBy reports whether a root makes a cluster of that name.
	IsMadeBy func(*Root) bool
}

func (f *files) isAt(dir string, choice Choice) bool {
	return slices.ContainsFunc(f.in(dir), func(name string) bool { return MarksFolder(name) && choice.Holds(name) })
}

// rootsAmong returns the folders that no other calls. A module is a root too if the user names it, and no root with it.
func (f *files) rootsAmong(dirs []string) []string {
	roots := f.uncalled(slices.Clone(dirs))
	var named []string
	for _, choice := range f.request.Choices {
		isThere := func(dir string) bool { return f.isAt(dir, choice) }
		if !slices.ContainsFunc(roots, isThere) {
			named = append(named, f.uncalled(list.Filter(dirs, isThere))...)
		}
	}
	return list.SortedSet(append(roots, named...))
}

// chosenEvaluations returns each root once for each workspace and set of files that the user gives it. Where every
// cluster that names a root gives it some, the environments that were found for it are left out.
func (f *files) chosenEvaluations(dirs []string) (all []evaluation) {
	for _, dir := range dirs {
		var chosen []evaluation
		found, keepsFound := f.evaluationsOf(dir), false
		for _, choice := range list.Filter(f.request.Choices, func(choice Choice) bool { return f.isAt(dir, choice) }) {
			if !f.takesAny(dir, choice.VarFiles) {
				choice.VarFiles = nil
			}
			if len(choice.VarFiles) == 0 && choice.Workspace == "" {
				keepsFound = true
				continue
			}
			wanted := f.chosenAmong(found, choice)
			at := slices.IndexFunc(chosen, func(each evaluation) bool {
				return sameFiles(each.varFiles, wanted.varFiles) && each.workspace == wanted.workspace
			})
			if at < 0 {
				at, chosen = len(chosen), append(chosen, wanted)
			}
			chosen[at].chosenBy = append(chosen[at].chosenBy, choice.Cluster)
		}
		all = append(all, chosen...)
		if keepsFound || len(chosen) == 0 {
			all = append(all, list.Without(found, func(each evaluation) bool {
				isSame := func(other evaluation) bool { return other.environment == each.environment }
				return slices.ContainsFunc(chosen, isSame)
			})...)
		}
	}
	return all
}

// takesAny reports whether some files may set a variable that a root declares or uses.
func (f *files) takesAny(dir string, varFiles []VarFile) bool {
	return slices.ContainsFunc(varFiles, func(file VarFile) bool {
		body := Syntax(file.Name, file.Data)
		if body == nil || len(body.Attributes) == 0 || f.tree.IsFile(path.Join(dir, terragruntFile)) {
			return true
		}
		isSet := func(name string) bool { return body.Attributes[name] != nil }
		return slices.ContainsFunc(f.module(dir).variables(), isSet)
	})
}

func sameFiles(a, b []VarFile) bool {
	return slices.EqualFunc(a, b, func(a, b VarFile) bool { return a.Name == b.Name })
}

// chosenAmong returns the evaluation for a choice. It has the name of the environment that was found with its files, or
// else that of the cluster. A choice of only a workspace takes the environment of that name.
func (f *files) chosenAmong(found []evaluation, choice Choice) evaluation {
	wanted := evaluation{
		dir: found[0].dir, environment: choice.Cluster, varFiles: slices.Concat(f.request.VarFiles, choice.VarFiles),
		workspace: f.request.Workspace,
	}
	for _, each := range found {
		isNamesake := len(found) == 1 || slices.Contains([]string{choice.Workspace, choice.Cluster}, each.environment)
		takesItsFiles := len(choice.VarFiles) == 0 && isNamesake
		if takesItsFiles || sameFiles(each.varFiles, wanted.varFiles) {
			wanted = each
		}
	}
	if choice.Workspace != "" {
		wanted.environment, wanted.workspace = choice.Cluster, choice.Workspace
	}
	return wanted
}

// chooseEnvironments gives a cluster that names no files the environment of its name, of each root that has several.
// Where there is none, it returns one more evaluation, on the root's defaults.
func (f *files) chooseEnvironments(roots []*Root) (onDefaults []evaluation) {
	byDir, request := byFolder(roots), f.request
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		all, defaults := byDir[dir], evaluation{dir: dir, varFiles: request.VarFiles, workspace: request.Workspace}
		for _, choice := range request.Choices {
			isChosen := func(root *Root) bool { return slices.Contains(root.ChosenBy, choice.Cluster) }
			if choice.Cluster == "" || len(all) == 1 || !f.isAt(dir, choice) || slices.ContainsFunc(all, isChosen) {
				continue
			}
			isOwn := func(root *Root) bool { return root.Environment == choice.Cluster || choice.IsMadeBy(root) }
			own := list.Filter(all, isOwn)
			if len(own) != 1 {
				own = list.Filter(all, func(root *Root) bool { return root.Environment == "" })
			}
			if len(own) == 1 {
				own[0].ChosenBy = append(own[0].ChosenBy, choice.Cluster)
			} else {
				defaults.chosenBy = append(defaults.chosenBy, choice.Cluster)
			}
		}
		if at := slices.IndexFunc(all, func(root *Root) bool { return len(root.VarFiles) > 0 }); at >= 0 {
			defaults.leftOut = all[at].VarFiles[len(all[at].VarFiles)-1]
		}
		if len(defaults.chosenBy) > 0 {
			onDefaults = append(onDefaults, defaults)
		}
	}
	return onDefaults
}
