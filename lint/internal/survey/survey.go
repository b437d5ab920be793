// Package survey finds a run's root and config, reads its files, and forms its clusters.
package survey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Options say what to read. Paths are relative to Dir.
type Options struct {
	// Dir is the current folder if it is empty.
	Dir   string
	Paths []string
	// Stdin is read for the path "-".
	Stdin io.Reader
	Pools []string
	// VarFiles are given to every Terraform root.
	VarFiles []string
	Config   string
	Mode     source.Mode
	Rev      string
	// Everything reports on the whole root, wherever the current folder is.
	Everything bool
	// Snapshot holds changes to the root's files that are not written yet. It may be nil.
	Snapshot *source.Snapshot
	// Progress is told of each finished build or render, from several goroutines. It may be nil.
	Progress func()
	// Configured is called once the config is read, and before any other file is. It may be nil.
	Configured func(context.Context, *Survey) error
}

// Survey is what a run has read. File names in it are relative to the root.
type Survey struct {
	*Scope
	Config    *config.Config
	Inventory model.Inventory
	// Plans are what the inventory's clusters were made from, in the same order.
	Plans   []*cluster.Plan
	Table   placement.Table
	Files   int
	Skipped []model.Skipped
	// KeepManifests, if Options.Configured sets it, keeps whole objects in the inventory.
	KeepManifests bool

	options  Options
	tree     *source.Tree
	texts    texts
	varFiles []terraform.VarFile
	// standsAlone is set when only the files under the paths were read.
	standsAlone bool
	// later is the survey that this one is an earlier revision of, if any.
	later *Survey
}

// Take reads what the options name. The caller closes the survey.
func Take(ctx context.Context, options Options) (*Survey, error) {
	scope, err := newScope(options)
	if err != nil {
		return nil, err
	}
	s := &Survey{Scope: scope, options: options}
	if err := s.take(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Survey) take(ctx context.Context) (err error) {
	if s.tree, err = s.openRoot(ctx); err != nil {
		return err
	}
	if s.Config == nil {
		if s.Config, err = s.readConfig(); err != nil {
			return err
		}
		if err := s.configured(ctx); err != nil {
			return err
		}
	}
	for _, name := range s.options.VarFiles {
		if s.varFiles, err = s.withVarFile(s.varFiles, s.Relative(s.Abs(name))); err != nil {
			return fmt.Errorf("--var-file: %w", err)
		}
	}
	if err := s.checkWorkloadPaths(); err != nil {
		return err
	}
	contents, err := s.loadRoot(ctx)
	if err != nil {
		return err
	}
	return s.settle(ctx, contents)
}

// settle forms the clusters, and fills the inventory.
func (s *Survey) settle(ctx context.Context, contents *load.Contents) error {
	plans, err := s.plan(ctx, contents)
	if err != nil {
		return err
	}
	contents.AddNamespaceDefaults()
	s.Files, s.Plans = contents.Files, plans
	for _, name := range slices.DeleteFunc(slices.Clone(s.paths), func(name string) bool { return !s.excludes(name) }) {
		contents.Skipped = append(contents.Skipped, model.Skipped{File: name, Reason: "the config excludes it"})
	}
	s.Skipped = slices.DeleteFunc(contents.Skipped, func(skipped model.Skipped) bool { return !s.Selects(skipped.File) })
	s.Inventory = model.Inventory{
		Workloads: contents.Workloads, RuntimeClasses: contents.RuntimeClasses, TaintLists: contents.TaintLists, Unread: contents.Unread,
		Suppressions: append(contents.Suppressions, s.Config.Ignore...), Manifests: contents.Manifests, Losses: contents.Losses,
		Clusters: cluster.Build(plans, contents.Workloads, contents.RuntimeClasses, contents.IsCluster),
	}
	return nil
}

func (s *Survey) openRoot(ctx context.Context) (*source.Tree, error) {
	spec := source.Spec{Dir: s.Root, Mode: s.options.Mode, Rev: s.options.Rev, Named: s.paths, OnlyNamed: s.onlyNamed, Snapshot: s.options.Snapshot}
	tree, err := s.texts.open(ctx, spec, "")
	if err != nil {
		return nil, err
	}
	return tree, s.checkPaths(tree)
}

// loadRoot reads the root's files and the streams. With no config, paths that hold both pools and workloads stand alone.
func (s *Survey) loadRoot(ctx context.Context) (*load.Contents, error) {
	streamed := &load.Contents{}
	for _, name := range s.streams {
		contents, err := s.loadStream(name)
		if err != nil {
			return nil, err
		}
		streamed.Add(contents)
	}
	releases, err := s.releases()
	if err != nil {
		return nil, err
	}
	read := func(wants func(string) bool) (*load.Contents, error) {
		contents, err := load.Load(ctx, load.Request{
			Tree: s.tree, KeepManifests: s.KeepManifests, VarFiles: s.varFiles, Releases: releases, Progress: s.options.Progress,
			Wants: func(name string) bool { return wants(name) && !s.excludes(name) },
		})
		if err == nil {
			contents.Add(streamed)
		}
		return contents, err
	}
	if s.later != nil && s.later.standsAlone {
		return read(s.Selects)
	}
	if s.later == nil && s.configFile == "" && !slices.Contains(s.paths, ".") {
		contents, err := read(s.Selects)
		if err != nil || len(contents.Workloads) > 0 && slices.ContainsFunc(contents.Groups, hasPools) {
			s.standsAlone = true
			return contents, err
		}
	}
	return read(func(string) bool { return true })
}

func hasPools(group *pools.Group) bool { return len(group.Pools) > 0 }

func (s *Survey) excludes(name string) bool { return s.Config.Exclude.Match(name) }

// Workloads returns the workloads under the paths.
func (s *Survey) Workloads() []*model.Workload {
	return slices.DeleteFunc(slices.Clone(s.Inventory.Workloads), func(w *model.Workload) bool {
		return !s.Selects(w.Span.File) && !slices.ContainsFunc(w.Entries, s.underPaths)
	})
}

// Close releases the survey's files. Line works no longer after it.
func (s *Survey) Close() error { return s.texts.close() }
