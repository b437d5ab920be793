package remote

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// ErrNoCache says that the user has no cache folder.
var ErrNoCache = errors.New("there is no cache folder; set TAINTLINT_CACHE")

const sourcePrefix = "taintlint-fetched-"

// The cache's folder may hold the user's files too, so only these are ever removed.
// source/cache.go knows the same names, to keep a cache out of a repository's files.
var (
	pointerName = regexp.MustCompile(`^[0-9a-f]{64}\.json$`)
	sourceName  = regexp.MustCompile(`^` + sourcePrefix + `\d+(\.json)?$`)
	// pointedName also takes the folders of older caches, which are ours only if a pointer says so.
	pointedName = regexp.MustCompile(`^(taintlint-)?fetched-\d+$`)
)

// Prepare returns an error if sources cannot be stored. It also removes those that were replaced or never finished,
// once they are old enough that no other run is writing them.
func (c Cache) Prepare() error {
	if c.Dir == "" {
		return ErrNoCache
	}
	sources := filepath.Join(c.Dir, "sources")
	if err := os.MkdirAll(sources, 0o700); err != nil {
		return fmt.Errorf("the cache cannot be written: %w", err)
	}
	probe, err := os.MkdirTemp(sources, sourcePrefix)
	if err != nil {
		return fmt.Errorf("the cache cannot be written: %w", err)
	}
	used := c.foldersInUse()
	_ = removeIn(sources, func(entry fs.DirEntry) bool { // what stays only takes room
		info, err := entry.Info()
		isUnused := sourceName.MatchString(entry.Name()) && !used[entry.Name()]
		return err == nil && isUnused && time.Since(info.ModTime()) > time.Hour
	})
	return os.Remove(probe)
}

func (c Cache) foldersInUse() map[string]bool {
	used := map[string]bool{}
	refs, _ := os.ReadDir(filepath.Join(c.Dir, "refs"))
	for _, ref := range refs {
		if stored, found := c.pointerIn(ref); found {
			used[stored.Folder] = true
		}
	}
	return used
}

func (c Cache) pointerIn(entry fs.DirEntry) (pointer, bool) {
	if !pointerName.MatchString(entry.Name()) {
		return pointer{}, false
	}
	return readPointer(filepath.Join(c.Dir, "refs", entry.Name()))
}

// Clean removes the fetched sources, the rule pages, and the files that the renderer knows for its own.
func (c Cache) Clean(isOwnRender func(path string) bool) error {
	used := c.foldersInUse()
	isPointer := func(entry fs.DirEntry) bool {
		_, found := c.pointerIn(entry)
		return found
	}
	isSource := func(entry fs.DirEntry) bool { return used[entry.Name()] || sourceName.MatchString(entry.Name()) }
	isRender := func(entry fs.DirEntry) bool { return isOwnRender(filepath.Join(c.Renders(), entry.Name())) }
	isPage := func(entry fs.DirEntry) bool { return entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".md" }
	var problems []error
	for _, part := range []struct {
		dir    string
		isOurs func(fs.DirEntry) bool
	}{
		{filepath.Join(c.Dir, "refs"), isPointer}, {filepath.Join(c.Dir, "sources"), isSource},
		{c.Renders(), isRender}, {c.Pages(), isPage},
	} {
		problems = append(problems, removeIn(part.dir, part.isOurs))
		if left, err := os.ReadDir(part.dir); err == nil && len(left) == 0 {
			problems = append(problems, removeFolder(part.dir))
		}
	}
	return errors.Join(problems...)
}

// removeFolder leaves a link, which the user has made.
func removeFolder(dir string) error {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return err
	}
	return os.Remove(dir)
}

func removeIn(dir string, goes func(fs.DirEntry) bool) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if goes(entry) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
