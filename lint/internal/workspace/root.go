package workspace

import (
	"context"
	"errors"
	"io"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/internal/source"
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
	// Cluster names the cluster that piped manifests go to.
	Cluster string
	// VarFiles are given to every Terraform root.
	VarFiles []string
	Config   string
	Mode     source.Mode
	Rev      string
	// Everything reports on the whole root, wherever the current folder is.
	Everything bool
	// Snapshot keeps the root's files as they were first read. It may be nil.
	Snapshot *source.Snapshot
	// Unsaved holds the texts of an editor or of a fix. It may be nil.
	Unsaved source.Unsaved
	// Memory holds what the last run with these options read. It needs Everything and the mode WorkTree, and may be nil.
	Memory *Memory
	// Trial keeps every object, to tell what a fix changes. It cannot be used with a Memory.
	Trial bool
	// NoCache renders anew, and keeps no render.
	NoCache bool
	// Progress is told of each finished build or render, from several goroutines. It may be nil.
	Progress func()
}

// Root is a run's folder with its config, before any manifest is read.
type Root struct {
	*Scope
	Config *config.Config

	options Options
	tree    *source.Tree
	texts   texts
	// items stand in for the root's files in a KRM function.
	items *krm.ResourceList
	// later is the workspace that this is an earlier revision of, if any.
	later *Workspace
	// unmatched tells of the entries with each that gave less than they say.
	unmatched []model.Skipped
}

// Open finds the root, lists its files and reads its config. The caller closes it.
func Open(ctx context.Context, options Options) (*Root, error) {
	scope, err := newScope(options)
	if err != nil {
		return nil, err
	}
	r := &Root{Scope: scope, options: options, texts: texts{unsaved: options.Unsaved}}
	if err := r.listFiles(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	if r.Config, err = r.readConfig(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.Config, r.unmatched = r.expand(r.Config)
	return r, nil
}

// OpenConfig returns a root that has its config and no files, and so needs no closing.
func OpenConfig(options Options) (*Root, error) {
	scope, err := newScope(options)
	if err != nil {
		return nil, err
	}
	r := &Root{Scope: scope, options: options}
	r.Config, err = r.readConfig()
	return r, err
}

func (r *Root) listFiles(ctx context.Context) (err error) {
	spec := source.Spec{Dir: r.Top, Mode: r.options.Mode, Rev: r.options.Rev, Named: r.paths, OnlyNamed: r.onlyNamed, Snapshot: r.options.Snapshot}
	if r.options.Memory != nil {
		spec.Memory = &r.options.Memory.Files
	}
	if r.tree, err = r.texts.open(ctx, spec, ""); err != nil {
		return err
	}
	return r.checkPaths(r.tree)
}

// Close releases the root's files. Line works no longer after it.
func (r *Root) Close() error { return r.texts.close() }
