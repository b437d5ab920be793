package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
)

// optionalFile is a tfvars file that Terraform reads only with -var-file.
type optionalFile struct {
	name      string
	variables []string
	// roots are the folders whose variables it sets.
	roots []string
}

func (o optionalFile) withoutExtension() string {
	return strings.TrimSuffix(strings.TrimSuffix(o.name, ".json"), ".tfvars")
}

func (o optionalFile) stem() string { return path.Base(o.withoutExtension()) }

// home is the folder whose environments a base file serves.
func (o optionalFile) home() string {
	dir := path.Dir(o.name)
	if words.IsShared(path.Base(dir)) && o.stem() != path.Base(dir) &&
		!words.IsShared(o.stem()) {
		return path.Dir(dir)
	}
	return dir
}

func (o optionalFile) isBase() bool {
	isShared := o.home() != path.Dir(o.name) && o.stage() == ""
	return words.IsShared(o.stem()) || isShared
}

// stage returns the last word of its path that names a stage, in one spelling, or "".
func (o optionalFile) stage() string { return words.Stage(o.name) }

func (o optionalFile) overlaps(other optionalFile) bool {
	return slices.ContainsFunc(o.variables, func(name string) bool { return slices.Contains(other.variables, name) })
}

// optionalFiles returns the tree's tfvars files, each with its roots.
func (f *files) optionalFiles() (found []optionalFile) {
	var names, dirs []string
	for _, name := range f.tree.Files(".") {
		if MarksFolder(name) {
			dirs = append(dirs, path.Dir(name))
		} else if isVarFile(name) {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return isAutomatic(name) && slices.Contains(dirs, path.Dir(name))
	})
	if len(names) == 0 {
		return nil
	}
	roots := list.Filter(f.allRoots(), func(dir string) bool { return f.outline(dir).makesAnything })
	for _, name := range names {
		if variables := kept(f, name, func(f *files) []string { return f.parse(name).variables() }); variables != nil {
			file := optionalFile{name: name, variables: variables}
			file.roots = slices.DeleteFunc(f.rootsOf(file, roots), func(dir string) bool {
				return words.IsSampleInput(relativeTo(dir, name))
			})
			found = append(found, file)
		}
	}
	return found
}

// rootsOf returns the nearest root above a file that declares some of its variables, with the roots inside that one
// which declare all. Without one, it returns those that declare most.
func (f *files) rootsOf(file optionalFile, roots []string) []string {
	declared, most := map[string]int{}, 0
	for _, dir := range roots {
		variables := f.outline(dir).isRequired
		for _, name := range file.variables {
			if _, isDeclared := variables[name]; isDeclared {
				declared[dir]++
			}
		}
		most = max(most, declared[dir])
	}
	for dir := file.name; dir != "."; {
		dir = path.Dir(dir)
		// An empty file beside a root is an environment on the defaults.
		isEmptyBesideRoot := len(file.variables) == 0 && slices.Contains(roots, dir)
		if declared[dir] > 0 || isEmptyBesideRoot {
			sharesIt := func(other string) bool {
				isInside := other != dir && source.Under(other, dir)
				return isInside && declared[other] == len(file.variables) && f.needs(other, file)
			}
			return append([]string{dir}, list.Filter(roots, sharesIt)...)
		}
	}
	isNamed := func(dir string) bool {
		return slices.Contains(strings.Split(file.withoutExtension(), "/"), path.Base(dir))
	}
	fitting := list.Without(roots, func(dir string) bool {
		anotherFitsBetter := declared[dir] < most && !file.isBase()
		return declared[dir]*2 <= len(file.variables) || anotherFitsBetter
	})
	if slices.ContainsFunc(fitting, isNamed) && !file.isBase() {
		return slices.DeleteFunc(fitting, func(dir string) bool { return !isNamed(dir) })
	}
	return fitting
}

// needs reports whether a root has no tfvars file of its own, and cannot do without a variable that a file sets.
func (f *files) needs(dir string, file optionalFile) bool {
	isRequired := func(name string) bool { return f.outline(dir).isRequired[name] }
	return slices.ContainsFunc(file.variables, isRequired) && !slices.ContainsFunc(f.tree.Files(dir), isVarFile)
}

func isVarFile(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }
