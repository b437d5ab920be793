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
	Holds    func(name string) bool
	VarFiles []VarFile
	// IsMadeBy reports whether a root makes a cluster of that name.
	IsMadeBy func(*Root) bool
}

func (f *files) isAt(dir string, choice Choice) bool {
	return slices.ContainsFunc(f.in(dir), func(name string) bool { return IsFile(name) && choice.Holds(name) })
}

// rootsAmong returns the folders that no other calls. A module is a root too if the user names it, and no root with it.
func (f *files) rootsAmong(dirs []string, choices []Choice) []string {
	roots := f.uncalled(slices.Clone(dirs))
	var named []string
	for _, choice := range choices {
		isThere := func(dir string) bool { return f.isAt(dir, choice) }
		if !slices.ContainsFunc(roots, isThere) {
			named = append(named, f.uncalled(list.Filter(dirs, isThere))...)
		}
	}
	return list.SortedSet(append(roots, named...))
}

// chosenEvaluations returns each root once for each set of files that the user gives it. Where every cluster that names
// a root gives it some, the environments that were found for it are left out.
func (f *files) chosenEvaluations(dirs []string, request Request) (all []evaluation) {
	found := map[string][]evaluation{}
	for _, each := range f.evaluations(dirs, request) {
		found[each.dir] = append(found[each.dir], each)
	}
	for _, dir := range dirs {
		choices := list.Filter(request.Choices, func(choice Choice) bool { return f.isAt(dir, choice) })
		setsVariables := func(choice Choice) bool { return f.declaresAny(dir, choice.VarFiles) }
		var chosen []evaluation
		for _, choice := range list.Filter(choices, setsVariables) {
			chosen = withChoice(chosen, found[dir], choice, request.VarFiles)
		}
		all = append(all, chosen...)
		if len(chosen) > 0 && list.All(choices, setsVariables) {
			continue
		}
		all = append(all, list.Without(found[dir], func(each evaluation) bool {
			return slices.ContainsFunc(chosen, func(other evaluation) bool { return other.environment == each.environment })
		})...)
	}
	return all
}

func (f *files) declaresAny(dir string, varFiles []VarFile) bool {
	for _, file := range varFiles {
		body := Syntax(file.Name, file.Data)
		if body == nil || len(body.Attributes) == 0 || slices.Contains(f.in(dir), path.Join(dir, terragruntFile)) {
			return true
		}
		for name := range body.Attributes {
			if f.module(dir).byAddress["variable."+name] != nil {
				return true
			}
		}
	}
	return false
}

// withChoice adds an evaluation for a choice, unless one has the same files. It has the name of the environment that
// was found with those files, or else that of the cluster.
func withChoice(chosen, found []evaluation, choice Choice, forAll []VarFile) []evaluation {
	files := slices.Concat(forAll, choice.VarFiles)
	hasThem := func(each evaluation) bool {
		return slices.EqualFunc(each.varFiles, files, func(a, b VarFile) bool { return a.Name == b.Name })
	}
	at := slices.IndexFunc(chosen, hasThem)
	if at < 0 {
		each := evaluation{dir: found[0].dir, environment: choice.Cluster, varFiles: files}
		if same := slices.IndexFunc(found, hasThem); same >= 0 {
			each = found[same]
		}
		at, chosen = len(chosen), append(chosen, each)
	}
	chosen[at].chosenBy = append(chosen[at].chosenBy, choice.Cluster)
	return chosen
}

// chooseEnvironments gives a cluster that names no files the environment of its name, of each root that has several.
// Where there is none, it returns one more evaluation, on the root's defaults.
func (f *files) chooseEnvironments(evaluations []evaluation, roots []*Root, request Request) (onDefaults []evaluation) {
	byDir := map[string][]*Root{}
	for i, each := range evaluations {
		byDir[each.dir] = append(byDir[each.dir], roots[i])
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		all, defaults := byDir[dir], evaluation{dir: dir, varFiles: request.VarFiles}
		for _, choice := range request.Choices {
			isChosen := func(root *Root) bool { return slices.Contains(root.ChosenBy, choice.Cluster) }
			if choice.Cluster == "" || len(all) == 1 || !f.isAt(dir, choice) || slices.ContainsFunc(all, isChosen) {
				continue
			}
			own := list.Filter(all, func(root *Root) bool { return root.Environment == choice.Cluster || choice.IsMadeBy(root) })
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
