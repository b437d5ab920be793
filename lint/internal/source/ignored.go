package source

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
)

// Ignored returns the files on disk under a folder that git ignores, and that the tree therefore lacks.
// It runs git or walks the disk each time.
func (t *Tree) Ignored(ctx context.Context, dir string) (names []string) {
	if IsRemote(dir) {
		return nil
	}
	folder := Spec{Dir: t.onDisk(dir), Foreign: true}
	if RepositoryOf(folder.Dir) != "" && hasGit() {
		// A revision's folder may be gone.
		listing, _ := folder.git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
		names = records(listing)
	} else {
		// It returns no error.
		_ = fs.WalkDir(os.DirFS(folder.Dir), ".", func(name string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() {
				names = append(names, name)
			}
			return nil
		})
	}
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return slices.DeleteFunc(names, t.IsFile)
}
