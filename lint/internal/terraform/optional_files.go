package terraform

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The words in the path of a tfvars file that tell its part.
var (
	sampleWords   = strings.Fields("example examples sample samples template templates tmpl skeleton testdata fixtures tests")
	baseWords     = strings.Fields("common global globals shared base default defaults all")
	overrideWords = strings.Fields("override overrides secret secrets")
	stageWords    = map[string]string{
		"prod": "prod", "prd": "prod", "production": "prod", "stage": "stage", "stg": "stage", "staging": "stage",
		"dev": "dev", "development": "dev", "test": "test", "qa": "qa", "uat": "uat", "integration": "integration",
		"sandbox": "sandbox",
	}
	word = regexp.MustCompile(`[a-z0-9]+`)
)

func wordsOf(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

func hasWord(text string, words []string) bool {
	return slices.ContainsFunc(wordsOf(text), func(each string) bool { return slices.Contains(words, each) })
}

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
	if slices.Contains(baseWords, path.Base(dir)) && o.stem() != path.Base(dir) &&
		!slices.Contains(baseWords, o.stem()) {
		return path.Dir(dir)
	}
	return dir
}

func (o optionalFile) isBase() bool {
	isShared := o.home() != path.Dir(o.name) && o.stage() == ""
	return slices.Contains(baseWords, o.stem()) || isShared
}

// stage returns the last word of its path that names a stage, in one spelling, or "".
func (o optionalFile) stage() (stage string) {
	for _, each := range wordsOf(o.name) {
		stage = cmp.Or(stageWords[each], stage)
	}
	return stage
}

func (o optionalFile) overlaps(other optionalFile) bool {
	return slices.ContainsFunc(o.variables, func(name string) bool { return slices.Contains(other.variables, name) })
}

// optionalFiles returns the tree's tfvars files, each with its roots.
func (f *files) optionalFiles() (found []optionalFile) {
	var names, dirs []string
	for _, name := range f.tree.Files(".") {
		if IsFile(name) {
			dirs = append(dirs, path.Dir(name))
		} else if path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return isAutomatic(name) && slices.Contains(dirs, path.Dir(name))
	})
	if len(names) == 0 {
		return nil
	}
	slices.Sort(dirs)
	roots := slices.DeleteFunc(f.uncalled(slices.Compact(dirs)), func(dir string) bool {
		return !slices.ContainsFunc(f.module(dir).blocks, func(b *hclsyntax.Block) bool {
			return b.Type == "resource" || b.Type == "module"
		})
	})
	for _, name := range names {
		if body, broken := f.parse(name); broken == nil {
			file := optionalFile{name: name, variables: slices.Sorted(maps.Keys(body.Attributes))}
			file.roots = slices.DeleteFunc(f.rootsOf(file, roots), func(dir string) bool {
				return hasWord(relativeTo(dir, name), sampleWords)
			})
			found = append(found, file)
		}
	}
	return found
}

// rootsOf returns the nearest root above a file that declares some of its variables, or else those that declare most.
func (f *files) rootsOf(file optionalFile, roots []string) []string {
	declared, most := map[string]int{}, 0
	for _, dir := range roots {
		for _, name := range file.variables {
			if f.module(dir).byAddress["variable."+name] != nil {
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
			return []string{dir}
		}
	}
	isNamed := func(dir string) bool {
		return slices.Contains(strings.Split(file.withoutExtension(), "/"), path.Base(dir))
	}
	fitting := slices.DeleteFunc(slices.Clone(roots), func(dir string) bool {
		anotherFitsBetter := declared[dir] < most && !file.isBase()
		return declared[dir]*2 <= len(file.variables) || anotherFitsBetter
	})
	if slices.ContainsFunc(fitting, isNamed) && !file.isBase() {
		return slices.DeleteFunc(fitting, func(dir string) bool { return !isNamed(dir) })
	}
	return fitting
}
