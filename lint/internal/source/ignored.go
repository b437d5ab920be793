package source

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/list"
)

// Ignored returns the files on disk under a folder that git ignores, and that the tree therefore lacks.
func (t *Tree) Ignored(dir string) []string {
	t.trace.ask(ignored, dir)
	return t.ignored(dir)
}

// ReadUnlisted reads a file on disk that no listing has, whichever revision the tree is. No link leads out of the tree.
func (t *Tree) ReadUnlisted(name string) (data []byte, err error) {
	root, err := os.OpenRoot(t.Spec.Dir)
	if err == nil {
		defer root.Close()
		data, err = root.ReadFile(name)
	}
	t.answered(Question{unlisted, name}, data, WithoutPath(err))
	return data, WithoutPath(err)
}

// HasUnlisted reports whether a name is on disk, by no link that leads out of the tree. No trace records it.
func (t *Tree) HasUnlisted(name string) bool {
	root, err := os.OpenRoot(t.Spec.Dir)
	if err == nil {
		defer root.Close()
		_, err = root.Stat(name)
	}
	return err == nil
}

func (t *Tree) ignoredOnce(ctx context.Context) func(dir string) []string {
	var known sync.Map
	return func(dir string) []string {
		return Once(t, &known, dir, func(*Tree) []string { return t.listIgnored(ctx, dir) })
	}
}

func (t *Tree) listIgnored(ctx context.Context, dir string) (names []string) {
	if IsRemote(dir) {
		return nil
	}
	folder := Spec{Dir: t.onDisk(dir), Foreign: true}
	// It returns no error, and a revision's folder may be gone.
	_ = fs.WalkDir(os.DirFS(folder.Dir), ".", func(name string, file fs.DirEntry, err error) error {
		if name = path.Join(dir, name); err == nil && !file.IsDir() && !t.IsFile(name) {
			names = append(names, name)
		}
		return nil
	})
	if len(names) == 0 || RepositoryOf(folder.Dir) == "" || !hasGit() {
		return names
	}
	// The others may be new, or not staged.
	listing, _ := folder.git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	names = list.Map(records(listing), func(name string) string { return path.Join(dir, name) })
	return slices.DeleteFunc(names, t.IsFile)
}
