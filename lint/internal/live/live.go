// Package live checks a root again and again while it is edited.
//
// A [Checker] gathers unsaved texts. Each check gives what "taintlint check" would give if all were saved, and takes from
// the memo whatever the edits have not touched.
package live

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"sync"
	"time"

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

	editing sync.Mutex
	unsaved source.Unsaved

	// checking is held for the whole of a check, and guards the rest.
	checking sync.Mutex
	last     *Result
	warm     workspace.Warm
	// resting stops the workers once no edit has come for a while.
	resting *time.Timer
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
	c := &Checker{dir: dir, unsaved: source.Unsaved{}}
	c.resting = time.AfterFunc(restAfter, c.warm.Workers.StopIdle)
	return c
}

// Edit sets the unsaved text of a file, by its absolute path. The file need not be on disk.
func (c *Checker) Edit(path string, text []byte) {
	c.editing.Lock()
	defer c.editing.Unlock()
	c.unsaved[realPath(path)] = bytes.Clone(text)
}

// Revert drops the unsaved text of a file.
func (c *Checker) Revert(path string) {
	c.editing.Lock()
	defer c.editing.Unlock()
	delete(c.unsaved, realPath(path))
}

func (c *Checker) texts() source.Unsaved {
	c.editing.Lock()
	defer c.editing.Unlock()
	return maps.Clone(c.unsaved)
}

// Check returns what "taintlint check" would find if every text were saved. A bad config is a *ConfigError.
func (c *Checker) Check(ctx context.Context) (*Result, error) {
	c.checking.Lock()
	defer c.checking.Unlock()
	defer c.resting.Reset(restAfter)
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
		options := workspace.Options{Dir: c.dir, Everything: true, Unsaved: c.texts(), Warm: &c.warm}
		if root, err = workspace.Open(ctx, options); err == nil {
			result, err = checkRoot(ctx, root)
			root.Memo.Commit()
		}
		return err
	})
	if err != nil && root != nil {
		err = errors.Join(err, root.Close())
	}
	return result, err
}

// restAfter is how long workers, which hold much memory, wait for another edit.
const restAfter = time.Minute

func checkRoot(ctx context.Context, root *workspace.Root) (*Result, error) {
	var j judge.Judge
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
	c.resting.Stop()
	c.warm.Release()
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
