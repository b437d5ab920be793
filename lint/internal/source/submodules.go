package source

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// submodule is a nested repository. Its files are no part of the tree's listing, but a path may lead to them.
type submodule struct {
	once sync.Once
	open func() (*Tree, error)
	// files lists them by their names in the outer tree. It is empty if they are not at hand.
	files *Tree
	// inner is nil unless they are.
	inner *Tree
}

// prepareSubmodules lets each submodule be opened when a path first leads into it.
func (t *Tree) prepareSubmodules(ctx context.Context) {
	t.submodules = make(map[string]*submodule, len(t.Submodules))
	for _, dir := range t.Submodules {
		t.submodules[dir] = &submodule{open: func() (*Tree, error) { return t.openSubmodule(ctx, dir) }}
	}
}

// openSubmodule reads a submodule from disk if the tree is, and else at the commit that the tree records.
func (t *Tree) openSubmodule(ctx context.Context, dir string) (*Tree, error) {
	spec := Spec{Dir: t.onDisk(dir), Mode: t.Spec.Mode, Foreign: true, Unsaved: t.Spec.Unsaved}
	isCheckedOut := t.Spec.gitDir == "" && RepositoryOf(spec.Dir) == spec.Dir
	commit, isPinned := t.pins[dir]
	if isPinned {
		spec.Mode, spec.Rev = Revision, commit
	}
	if isCheckedOut {
		return Open(ctx, spec)
	}
	if !isPinned || t.Spec.gitDir != "" {
		return nil, errors.New("not checked out")
	}
	// git keeps the objects of a submodule that was moved or removed since.
	kept, err := t.Spec.git(ctx, "rev-parse", "--path-format=absolute", "--git-path",
		path.Join("modules", t.PathInRepository(), dir))
	if err != nil {
		return nil, err
	}
	spec.Dir, spec.gitDir = t.Spec.Dir, filepath.FromSlash(strings.TrimSpace(kept))
	return Open(ctx, spec)
}

// submoduleFiles returns the tree that lists the files of a submodule.
func (t *Tree) submoduleFiles(dir string) *Tree {
	module := t.submodules[dir]
	module.once.Do(func() {
		module.files = newTree(nil)
		module.files.Spec.Snapshot = t.Spec.Snapshot
		inner, err := module.open()
		if err != nil { // whoever misses a file asks MissingSubmodule
			return
		}
		module.inner, module.files.content = inner, submoduleReader{dir, inner}
		for _, name := range inner.FilesWithSubmodules(".") {
			file, _ := inner.entry(name)
			module.files.add(path.Join(dir, name), file)
		}
	})
	return module.files
}

// SubmoduleOf returns the folder of the submodule that a name is or lies in, or "".
func (t *Tree) SubmoduleOf(name string) string {
	if len(t.submodules) == 0 {
		return ""
	}
	for dir := name; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if t.submodules[dir] != nil {
			return dir
		}
	}
	return ""
}

// MissingSubmodule returns the submodule that holds a name, if its files are not at hand, or else "".
func (t *Tree) MissingSubmodule(name string) string {
	dir := t.SubmoduleOf(name)
	if dir == "" {
		return ""
	}
	t.trace.ask(wholeListing, dir)
	t.submoduleFiles(dir)
	inner := t.submodules[dir].inner
	if inner == nil {
		return dir
	}
	if nested := inner.MissingSubmodule(path.Clean("." + strings.TrimPrefix(name, dir))); nested != "" {
		return path.Join(dir, nested)
	}
	return ""
}

// FilesWithSubmodules is Files, with the files of the submodules under the folder.
func (t *Tree) FilesWithSubmodules(dir string) []string {
	t.trace.ask(wholeListing, dir)
	return t.filesWithSubmodules(dir)
}

func (t *Tree) filesWithSubmodules(dir string) []string {
	names := t.files(dir)
	own := len(names)
	for _, module := range t.Submodules {
		if module != dir && Under(module, dir) {
			names = slices.Concat(names, t.submoduleFiles(module).names)
		}
	}
	if len(names) == own {
		return names
	}
	slices.Sort(names)
	return slices.Compact(names) // a named path in a submodule is listed by both
}

// Lists reports whether a name leads to a file or folder of the tree's own listing, which leaves out submodules.
func (t *Tree) Lists(name string) bool {
	target, err := t.Resolve(name)
	_, isFile := t.entries[target]
	if err != nil {
		return false
	}
	return isFile || target == "." || len(t.listedUnder(target)) > 0
}

// openedSubmodules returns the trees of those that a path has led into. No read may run at the same time.
func (t *Tree) openedSubmodules() (trees []*Tree) {
	for _, module := range t.submodules {
		if module.inner != nil {
			trees = append(trees, module.inner)
		}
	}
	return trees
}

type submoduleReader struct {
	dir   string
	inner *Tree
}

func (r submoduleReader) read(name string, _ entry, _ []byte) ([]byte, error) {
	return r.inner.ReadFile(strings.TrimPrefix(name, r.dir+"/"))
}

func (submoduleReader) Close() error { return nil }
