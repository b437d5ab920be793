package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Memory keeps the listing of a work tree from one Open to the next, and knows when each file last changed.
// It learns of changes only by being told. The zero Memory is ready for use, by one Open at a time.
type Memory struct {
	last *Tree
	// told holds the absolute paths that changed since the last Open.
	told []string
	// now counts the Opens. A file's text or presence last changed at changedAt, the listing at listedAt, and all at
	// resetAt.
	now, listedAt, resetAt int
	changedAt              map[string]int
}

// Changed tells of a file or folder that was changed, made or removed, on disk or in Spec.Unsaved, by its real,
// absolute path.
func (m *Memory) Changed(path string) {
	m.told = append(m.told, path)
}

// Reset tells that anything may have changed.
func (m *Memory) Reset() { m.last = nil }

// list gives a tree the last listing, unless a change may bear on it.
func (m *Memory) list(ctx context.Context, t *Tree) error {
	m.now++
	if m.last == nil || m.last.Spec.Dir != t.Spec.Dir || slices.ContainsFunc(m.told, t.dependsWhollyOn) {
		m.last, m.resetAt, m.changedAt = nil, m.now, map[string]int{}
	}
	if m.last != nil && m.markTold(t) {
		root, err := os.OpenRoot(t.Spec.Dir)
		if err != nil {
			return err
		}
		t.content, t.names, t.entries = &diskReader{root: root}, m.last.names, m.last.entries
		t.Submodules, t.Unlisted, t.Sparse = m.last.Submodules, m.last.Unlisted, m.last.Sparse
	} else if err := errors.Join(t.list(ctx), ctx.Err()); err != nil {
		return err
	} else if m.last != nil {
		m.markDifferences(t)
	}
	m.last, m.told = t, nil
	return nil
}

// dependsWhollyOn holds for the tree's folder, those above it, and git's config, which names the remotes.
func (t *Tree) dependsWhollyOn(file string) bool {
	within, err := filepath.Rel(file, t.Spec.Dir)
	isInside := err == nil && Under(filepath.ToSlash(within), ".")
	isGitConfig := filepath.Base(file) == "config" && filepath.Base(filepath.Dir(file)) == ".git"
	return isInside || isGitConfig
}

// markTold reports whether only the texts of listed files have changed.
func (m *Memory) markTold(t *Tree) (onlyTexts bool) {
	onlyTexts = true
	for _, file := range m.told {
		within, _ := filepath.Rel(t.Spec.Dir, file) // a path on another drive gives "", which is in no listing
		name := filepath.ToSlash(within)
		for _, each := range m.last.listedUnder(name) {
			m.changedAt[each] = m.now
		}
		if m.last.SubmoduleOf(name) != "" { // its files are in no listing
			m.resetAt = m.now
		}
		listed, found := m.last.entries[name]
		if found {
			m.changedAt[name] = m.now
		}
		info, err := os.Lstat(file)
		_, isUnsaved := t.Spec.Unsaved[file]
		isSaved := err == nil && info.Mode().IsRegular()
		isNew := isUnsaved && errors.Is(err, fs.ErrNotExist)
		isFile := isSaved || isNew
		onlyTexts = onlyTexts && found && listed == entry{} && isFile && path.Base(name) != ".gitignore"
	}
	return onlyTexts
}

func (m *Memory) markDifferences(t *Tree) {
	for _, pair := range [][2]*Tree{{m.last, t}, {t, m.last}} {
		for name, file := range pair[0].entries {
			if other, found := pair[1].entries[name]; found && other == file {
				continue
			}
			m.changedAt[name], m.listedAt = m.now, m.now
			if file.link != "" { // any name may lead through it
				m.resetAt = m.now
			}
		}
	}
	if !slices.Equal(m.last.Submodules, t.Submodules) || !slices.Equal(m.last.Unlisted, t.Unlisted) ||
		!slices.Equal(m.last.Sparse, t.Sparse) {
		m.resetAt = m.now
	}
}
