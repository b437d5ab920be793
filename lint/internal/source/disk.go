package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/taintlint/taintlint/lint/internal/parallel"
)

func (t *Tree) listDisk(ctx context.Context) error {
	root, err := os.OpenRoot(t.Spec.Dir)
	if err != nil {
		return err
	}
	t.content = &diskReader{root: root}
	switch {
	case t.Spec.Mode == Tracked:
		return t.listWithGit(ctx, "--cached")
	case t.Spec.OnlyNamed:
	case RepositoryOf(t.Spec.Dir) != "" && hasGit():
		err = t.listWithGit(ctx, "--cached", "--others", "--exclude-standard")
	default:
		t.walk(".", nil)
	}
	for _, name := range t.Spec.Named {
		if !slices.ContainsFunc(t.names, func(listed string) bool { return Under(listed, name) }) {
			t.Submodules = slices.DeleteFunc(t.Submodules, func(module string) bool { return module == name })
			mode, failure := t.modeOf(name)
			if t.addFromDisk(name, mode, failure); mode.IsDir() {
				t.walk(name, nil)
			}
		}
	}
	return err
}

func (t *Tree) listWithGit(ctx context.Context, flags ...string) error {
	listing, err := t.Spec.git(ctx, append([]string{"ls-files", "-z", "-t"}, flags...)...)
	type listed struct {
		status, name string
		mode         fs.FileMode
		err          error
	}
	all := parallel.Map(records(listing), func(record string) (file listed) {
		file.status, file.name, _ = strings.Cut(strings.TrimSuffix(record, "/"), " ")
		file.mode, file.err = t.modeOf(file.name)
		return file
	})
	t.entries = make(map[string]entry, len(all))
	for _, file := range all {
		t.addFromDisk(file.name, file.mode, file.err)
		if file.mode.IsDir() {
			t.Submodules = append(t.Submodules, file.name)
		} else if _, isThere := t.entries[file.name]; !isThere && file.status == "S" {
			t.Sparse = append(t.Sparse, file.name)
		}
	}
	return err
}

func (t *Tree) onDisk(name string) string { return filepath.Join(t.Spec.Dir, filepath.FromSlash(name)) }

func (t *Tree) modeOf(name string) (fs.FileMode, error) {
	info, err := os.Lstat(t.onDisk(name))
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// addFromDisk adds a file or link as modeOf has found it, and leaves a folder to the caller.
func (t *Tree) addFromDisk(name string, mode fs.FileMode, err error) {
	switch {
	case errors.Is(err, fs.ErrNotExist): // tracked, but deleted
	case err != nil:
		t.add(name, entry{}) // reading it will say why
	case !mode.IsDir():
		t.addTyped(name, mode)
	}
}

func (t *Tree) addTyped(name string, mode fs.FileMode) {
	if mode&fs.ModeSymlink == 0 {
		t.add(name, entry{special: !mode.IsRegular()})
		return
	}
	target, err := os.Readlink(t.onDisk(name))
	if filepath.IsAbs(target) {
		if relative, err := filepath.Rel(filepath.Dir(t.onDisk(name)), target); err == nil {
			target = relative
		}
	}
	t.add(name, entry{link: filepath.ToSlash(target), special: err != nil})
}

// walk lists a folder that git does not manage, and honours its .gitignore files all the same.
func (t *Tree) walk(dir string, ignored []gitignore.Pattern) {
	children, err := os.ReadDir(t.onDisk(dir))
	if err != nil {
		t.Unlisted = append(t.Unlisted, dir)
		return
	}
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	isIgnoreFile := func(c fs.DirEntry) bool { return c.Name() == ".gitignore" && c.Type().IsRegular() }
	if slices.ContainsFunc(children, isIgnoreFile) {
		ignored = append(slices.Clip(ignored), t.ignorePatterns(dir, domain)...)
	}
	matcher := gitignore.NewMatcher(ignored)
	for _, child := range children {
		name := path.Join(dir, child.Name())
		switch {
		case downloaded(child.Name()), matcher.Match(append(slices.Clip(domain), child.Name()), child.IsDir()):
		case child.IsDir():
			t.walk(name, ignored)
		default:
			t.addTyped(name, child.Type())
		}
	}
}

func (t *Tree) ignorePatterns(dir string, domain []string) []gitignore.Pattern {
	// A .gitignore that cannot be read ignores nothing, as in git.
	data, _ := t.content.read(path.Join(dir, ".gitignore"), entry{}, nil)
	var patterns []gitignore.Pattern
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

// ReadAll reads up to MaxFileSize. size is the expected length, or 0.
func ReadAll(reader io.Reader, size int64) ([]byte, error) {
	if size > MaxFileSize {
		return nil, ErrTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(reader, MaxFileSize+1)); err != nil {
		return nil, WithoutPath(err)
	}
	if buffer.Len() > MaxFileSize {
		return nil, ErrTooLarge
	}
	return buffer.Bytes(), nil
}

// WithoutPath drops the absolute path from an error of package os.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
