package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// tree is the repository's files, with the copies that Terragrunt's stacks make.
type tree struct {
	*source.Tree
	// copies are by their folders. They are all made before any root is evaluated.
	copies map[string]*component
}

// copied returns the name that a file or folder in a copy would have in its source.
func (t tree) copied(name string) (string, bool) {
	for dir := name; len(t.copies) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if made := t.copies[dir]; made != nil {
			return path.Join(made.Dir, name[len(dir):]), true
		}
	}
	return "", false
}

// original returns the file or folder that a name is a copy of, or else the name.
func (t tree) original(name string) string {
	if from, found := t.copied(name); found {
		if t.Tree.IsFile(from) || t.Tree.IsDir(from) {
			return from
		}
	}
	return name
}

// lineage returns the components that lead to a folder, from the outermost stack on.
func (t tree) lineage(dir string) (all []*component) {
	for made := t.copies[dir]; made != nil && !slices.Contains(all, made); made = t.copies[made.stack] {
		all = slices.Insert(all, 0, made)
	}
	return all
}

func (t tree) IsFile(name string) bool { return t.Tree.IsFile(t.original(name)) }

func (t tree) IsDir(name string) bool { return t.Tree.IsDir(t.original(name)) }

func (t tree) ReadFile(name string) ([]byte, error) { return t.Tree.ReadFile(t.original(name)) }

func (t tree) Resolve(name string) (string, error) {
	if t.original(name) != name {
		return name, nil
	}
	return t.Tree.Resolve(name)
}

func (t tree) Files(dir string) []string {
	from, found := t.copied(dir)
	if !found {
		return t.Tree.Files(dir)
	}
	inCopy := func(name string) string { return path.Join(dir, strings.TrimPrefix(name, from+"/")) }
	return list.SortedSet(append(list.Map(t.Tree.Files(from), inCopy), t.Tree.Files(dir)...))
}
