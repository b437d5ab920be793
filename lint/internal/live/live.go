// Package live checks a root again and again while it is edited.
//
// A [Checker] gathers unsaved texts and changes on disk. Each check hands those to the memories of the reader and the
// judge, which redo only what the changes touch, and gives what "taintlint check" would give if all were saved.
package live

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// Checker checks the whole root that holds a folder. Its methods may be called from several goroutines.
type Checker struct {
	dir string

	// editing guards what has happened since the last check began.
	editing    sync.Mutex
	unsaved    source.Unsaved
	changed    map[string]bool
	allChanged bool

	// checking is held for the whole of a check, and guards the rest.
	checking sync.Mutex
	last     *Result
	files    *source.Memory
	read     *inventory.Memory
	judged   *judge.Memory
}

// Result is what a check found. File names in it are relative to the root, which is Workspace.Top.
// Nothing in it may be changed. Its Workspace can read files until a later check succeeds.
type Result struct {
	Workspace *inventory.Result
	Findings  []model.Finding
	Rules     []model.Rule
}

// New returns a checker that has read nothing yet. The caller closes it.
func New(dir string) *Checker {
	c := &Checker{dir: dir, unsaved: source.Unsaved{}, changed: map[string]bool{}}
	c.forget()
	return c
}

// Edit sets the unsaved text of a file, by its absolute path. The file need not be on disk.
func (c *Checker) Edit(path string, text []byte) {
	c.editing.Lock()
	defer c.editing.Unlock()
	path = realPath(path)
	if earlier, found := c.unsaved[path]; !found || !bytes.Equal(earlier, text) {
		c.unsaved[path], c.changed[path] = bytes.Clone(text), true
	}
}

// Revert drops the unsaved text of a file.
func (c *Checker) Revert(path string) {
	c.editing.Lock()
	defer c.editing.Unlock()
	path = realPath(path)
	delete(c.unsaved, path)
	c.changed[path] = true
}

// Changed tells of files that were changed, made or removed on disk. With no paths, any may have been.
func (c *Checker) Changed(paths ...string) {
	c.editing.Lock()
	defer c.editing.Unlock()
	c.allChanged = c.allChanged || len(paths) == 0
	for _, path := range paths {
		// If it is a link, either it or its target may be meant.
		link := filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
		c.changed[link], c.changed[realPath(path)] = true, true
	}
}

// takeChanges tells the memory of the changes so far, and returns the texts that go with them.
func (c *Checker) takeChanges() source.Unsaved {
	c.editing.Lock()
	defer c.editing.Unlock()
	if c.allChanged {
		c.files.Reset()
	}
	for path := range c.changed {
		c.files.Changed(path)
	}
	c.changed, c.allChanged = map[string]bool{}, false
	return maps.Clone(c.unsaved)
}

// Check returns what "taintlint check" would find if every text were saved. A bad config is a *ConfigError.
func (c *Checker) Check(ctx context.Context) (*Result, error) {
	c.checking.Lock()
	defer c.checking.Unlock()
	result, err := c.check(ctx)
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, located(err, c.dir)
	}
	c.replace(result)
	return result, nil
}

func (c *Checker) check(ctx context.Context) (result *Result, err error) {
	var root *workspace.Root
	err = parallel.Guard(func() (err error) {
		options := workspace.Options{Dir: c.dir, Everything: true, Unsaved: c.takeChanges(), Memory: c.files}
		if root, err = workspace.Open(ctx, options); err == nil {
			result, err = c.checkRoot(ctx, root)
		}
		return err
	})
	if errors.Is(err, parallel.ErrPanic) {
		c.forget() // it may be half changed
	}
	if err != nil && root != nil {
		err = errors.Join(err, root.Close())
	}
	return result, err
}

func (c *Checker) checkRoot(ctx context.Context, root *workspace.Root) (*Result, error) {
	j := judge.Judge{Memory: c.judged, ReadMemory: c.read}
	s, err := j.Read(ctx, root)
	if err != nil {
		return nil, err
	}
	findings, err := j.Findings(ctx, s)
	if err != nil {
		return nil, err
	}
	return &Result{Workspace: s, Findings: findings, Rules: j.Rules()}, nil
}

func (c *Checker) replace(result *Result) {
	if c.last != nil {
		_ = c.last.Workspace.Close() // it only read
	}
	c.last = result
}

// Close waits for a running check, and releases the files.
func (c *Checker) Close() {
	c.checking.Lock()
	defer c.checking.Unlock()
	c.replace(nil)
	c.forget()
}

func (c *Checker) forget() {
	c.files, c.read, c.judged = &source.Memory{}, &inventory.Memory{}, &judge.Memory{}
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}
