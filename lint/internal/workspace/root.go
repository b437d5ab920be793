// Package workspace finds a run's root, scope and config, and opens its files. It parses no manifest.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/model"
)

// Options say what to read. Paths are relative to Dir.
type Options struct {
	// Dir is the current folder if it is empty.
	Dir   string
	Paths []string
	// Stdin is read for the path "-".
	Stdin io.Reader
	Pools []string
	// Plans are Terraform's, as JSON.
	Plans []string
	// Cluster names the cluster that piped manifests go to.
	Cluster string
	// VarFiles are given to every Terraform root.
	VarFiles []string
	Config   string
	Mode     source.Mode
	Rev      string
	// Base is what the root will be compared with as it is first read, so that both can be read at once.
	Base Base
	// Everything reports on the whole root, wherever the current folder is.
	Everything bool
	// Snapshot keeps the root's files as they were first read. It may be nil.
	Snapshot *source.Snapshot
	// Unsaved holds the texts of an editor or of a fix. It may be nil.
	Unsaved source.Unsaved
	// Warm is that of an earlier root, whose owner closes it. It may be nil.
	Warm *Warm
	// Live holds the clusters that were asked for this run.
	Live []Live
	// Ungrouped names the Nodes of a dump that stay out of their groups.
	Ungrouped []string
	// NoCache renders anew, and keeps no render.
	NoCache bool
	// Progress is told of each finished build or render, from several goroutines. It may be nil.
	Progress func()
}

// Live is a snapshot that is in no file. Its name is like a stream's.
type Live struct {
	Name     string
	Snapshot []byte
	// Observation is what it was made from.
	Observation *snapshot.Observation
}

// LiveAt returns the one with a name, or nil.
func (r *Root) LiveAt(name string) *Live {
	for i, each := range r.Options.Live {
		if each.Name == name {
			return &r.Options.Live[i]
		}
	}
	return nil
}

// Warm is what one reading of a root leaves for the next. The zero Warm is ready.
type Warm struct {
	// Memo is nil if nothing is cached.
	Memo    *memo.Store
	Workers worker.Pool
	// trials is never saved, since the objects in it would burden every other run.
	trials *memo.Store
}

// MemoFor returns the memo for a trial, or else the usual one.
func (w *Warm) MemoFor(trial bool) *memo.Store {
	if trial {
		return w.trials
	}
	return w.Memo
}

// Release saves the memo, and ends the workers.
func (w *Warm) Release() { parallel.Do(w.Memo.Save, w.Workers.Close) }

// Root is a run's folder with its config, before any manifest is read.
type Root struct {
	*Scope
	Config *config.Config

	Options Options
	Tree    *source.Tree
	*Warm
	// Items stand in for the root's files in a KRM function.
	Items *krm.ResourceList
	// Unmatched tells of the entries with each that gave less than they say.
	Unmatched []model.Skipped

	texts texts
	base  func() listedBase
	// adopted closes what is closed with it.
	adopted []func() error
}

// Open finds the root, lists its files and reads its config. The caller closes it.
func Open(ctx context.Context, options Options) (*Root, error) {
	scope, err := newScope(options)
	if err != nil {
		return nil, err
	}
	r := &Root{Scope: scope, Options: options, Warm: cmp.Or(options.Warm, &Warm{}), texts: texts{unsaved: options.Unsaved}}
	if r.Memo == nil && !options.NoCache {
		r.Memo, r.trials = memo.Open(remote.DefaultCache().Renders(), r.Top), memo.Open("", r.Top)
	}
	for _, each := range options.Live {
		r.texts.keep(each.Name, each.Snapshot)
		r.AlsoSelect(each.Name)
	}
	if options.Base.Rev != "" {
		r.base, r.adopted = r.listBase(ctx), []func() error{r.closeBase}
	}
	if r.Tree, err = r.OpenTree(ctx, r.spec(), ""); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	if err := r.checkPaths(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	if r.Config, err = r.readConfig(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.Config, r.Unmatched = r.Expand(r.Config)
	return r, nil
}

// OpenConfig returns a root that has its config and no files, and so needs no closing.
func OpenConfig(options Options) (*Root, error) {
	scope, err := newScope(options)
	if err != nil {
		return nil, err
	}
	r := &Root{Scope: scope, Options: options}
	r.Config, err = r.readConfig()
	return r, err
}

// Again returns a root for a second reading of the same files. Closing it leaves them open.
func (r *Root) Again() *Root {
	again := *r
	again.Scope, again.Options.Warm, again.adopted = r.cloneScope(), r.Warm, nil
	again.texts.streams = maps.Clone(r.texts.streams)
	again.texts.borrowed = len(r.texts.trees)
	again.texts.trees, again.texts.prefixes = slices.Clip(r.texts.trees), slices.Clip(r.texts.prefixes)
	return &again
}

func (r *Root) spec() source.Spec {
	return source.Spec{
		Dir: r.Top, Mode: r.Options.Mode, Rev: r.Options.Rev, Named: r.paths, OnlyNamed: r.onlyNamed,
		Snapshot: r.Options.Snapshot,
	}
}

// Close keeps what the run has worked out, and releases the root's files. Line works no longer after it.
func (r *Root) Close() error {
	r.Memo.Commit()
	r.trials.Commit()
	if r.Options.Warm == nil {
		r.Release()
	}
	err := r.texts.close()
	for _, closeOther := range r.adopted {
		err = errors.Join(err, closeOther())
	}
	return err
}

// OpenFunction returns the root of a KRM function: its input, and of the files on disk only those that it or
// options.Pools name. It returns the function's failOn too.
func OpenFunction(ctx context.Context, list *krm.ResourceList, options Options) (r *Root, failOn string, err error) {
	scope, err := newScope(Options{})
	if err != nil {
		return nil, "", err
	}
	r = &Root{Scope: &Scope{Top: scope.dir, dir: scope.dir, everything: true}, Options: options, Items: list}
	r.Warm = &Warm{}
	if r.Config, failOn, err = config.ParseFunction(list.Config, r.LocateFrom(r.Top)); err != nil {
		return nil, "", err
	}
	r.Tree, err = r.OpenTree(ctx, source.Spec{Dir: r.Top, OnlyNamed: true}, "")
	if err == nil {
		r.Config, r.Unmatched = r.Expand(r.Config)
	}
	return r, failOn, err
}
