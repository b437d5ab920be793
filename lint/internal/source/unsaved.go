package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Unsaved holds the texts of an editor or of a fix, by their real, absolute paths. They stand in for the files on disk.
type Unsaved map[string][]byte

// listUnsaved adds the files that would be listed if they were saved.
func (t *Tree) listUnsaved(ctx context.Context) {
	for file := range t.Spec.Unsaved {
		within, err := filepath.Rel(t.Spec.Dir, file)
		name := filepath.ToSlash(within)
		if _, listed := t.entries[name]; listed || err != nil || !Under(name, ".") {
			continue
		}
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) && !t.wouldIgnore(ctx, name) {
			t.add(name, entry{})
		}
	}
}

func (t *Tree) wouldIgnore(ctx context.Context, name string) bool {
	if repository := RepositoryOf(t.Spec.Dir); repository != "" && hasGit() {
		_, err := t.Spec.git(ctx, "check-ignore", "--quiet", "--", name)
		return err == nil || RepositoryOf(t.onDisk(name)) != repository
	}
	var patterns []gitignore.Pattern
	steps := strings.Split(name, "/")
	for i := range steps {
		patterns = append(patterns, t.ignorePatterns(path.Join(steps[:i]...), steps[:i])...)
		if gitignore.NewMatcher(patterns).Match(steps[:i+1], i+1 < len(steps)) {
			return true
		}
	}
	return false
}

// unsaved returns the text that stands in for a file.
func (t *Tree) unsaved(name string) ([]byte, bool) {
	if len(t.Spec.Unsaved) == 0 {
		return nil, false
	}
	text, found := t.Spec.Unsaved[t.onDisk(name)]
	return text, found
}
