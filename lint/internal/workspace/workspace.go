// Package workspace finds a run's root and config, reads its files, and forms its clusters.
package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Workspace is what a run has read. It is read once, and never changed. File names in it are relative to the root.
type Workspace struct {
	*Root
	Inventory model.Inventory
	// Definitions are what the inventory's clusters were made from, in the same order.
	Definitions []*cluster.Definition
	// Unrendered holds the releases and sources whose pods are not in the inventory.
	Unrendered []Unrendered
	Graph      deploy.Graph
	Table      placement.Table
	Files      int
	Skipped    []model.Skipped
	// PassedOver holds the dependencies and test data under the paths.
	PassedOver []load.PassedOver
	// Wanted holds the remote sources that the files name, fetched or not. One may be there twice.
	Wanted []render.Ref
	// Objects holds all that the root deploys, if it was opened for a trial.
	Objects []load.Object

	edges         map[*model.Workload]*deploy.Edge
	keepManifests bool
	varFiles      []terraform.VarFile
	checkouts     []*checkout
	// unmatched starts as the root's, which may be read more than once.
	unmatched []model.Skipped
	shapes    workloads.Shapes
	// deployed holds the files that something in the root deploys.
	deployed []string
	// standsAlone is set when only the files under the paths were read.
	standsAlone bool
	// countsAllAt marks the named places whose only pools would else not count.
	countsAllAt map[config.PoolSource]bool
	// poolsAt holds what was read at each place that the config or --pools names.
	poolsAt map[config.PoolSource]*load.Contents
}

// Read reads the root's files. keepManifests keeps whole objects in the inventory.
func (r *Root) Read(ctx context.Context, keepManifests bool) (*Workspace, error) {
	s := &Workspace{Root: r, keepManifests: keepManifests, shapes: shapesOf(r.Config), poolsAt: map[config.PoolSource]*load.Contents{}}
	s.countsAllAt, s.unmatched = map[config.PoolSource]bool{}, slices.Clone(r.unmatched)
	memory := r.loadMemory()
	if memory != nil {
		memory.Begin(r.Config)
	}
	for _, name := range s.options.VarFiles {
		var err error
		if s.varFiles, err = s.withVarFile(s.varFiles, s.Relative(s.Abs(name))); err != nil {
			return nil, fmt.Errorf("--var-file: %w", err)
		}
	}
	if err := s.checkWorkloadPaths(); err != nil {
		return nil, err
	}
	if err := s.findCheckouts(); err != nil {
		return nil, err
	}
	contents, err := s.loadRoot(ctx)
	if err != nil {
		return nil, err
	}
	s.deployed, s.Objects = contents.Used, contents.Objects
	s.PassedOver = slices.DeleteFunc(contents.PassedOver, func(over load.PassedOver) bool { return !s.Selects(over.File) })
	s.rememberRootPools(contents)
	if s.Definitions, err = s.defineClusters(ctx, contents); err != nil {
		return nil, err
	}
	if err := s.readCheckouts(ctx, contents); err != nil {
		return nil, err
	}
	if s.items == nil {
		s.noteUnfound(contents)
	}
	if err := s.tieStreams(contents); err != nil {
		return nil, err
	}
	s.takeInventory(contents)
	if memory != nil {
		memory.Sweep()
	}
	return s, nil
}

// loadRoot reads the root's files and the streams. With no config, paths that hold both pools and workloads stand alone.
func (s *Workspace) loadRoot(ctx context.Context) (*load.Contents, error) {
	if s.items != nil {
		request := load.Request{KeepManifests: s.keepManifests, Wants: func(file string) bool { return !s.excludes(file) }}
		return request.Documents(s.items.Items), nil
	}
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
			Tree: s.tree, KeepManifests: s.keepManifests, VarFiles: s.varFiles, ChosenVarFiles: s.configuredVarFiles(), Releases: releases, Progress: s.options.Progress,
			RenderLimit: s.Config.RenderLimit, Settings: s.renderSettings(), Paths: s.namedPaths(), NoCache: s.options.NoCache,
			Wants: func(name string) bool { return wants(name) && !s.excludes(name) }, Wanted: s.want, Shapes: s.shapes, Memory: s.loadMemory(),
			Trial: s.options.Trial,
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
		if err != nil || len(contents.Workloads) > 0 && slices.ContainsFunc(contents.Declarations, hasPools) {
			s.standsAlone = true
			return contents, err
		}
	}
	return read(func(string) bool { return true })
}

func (s *Workspace) want(wanted []render.Want) {
	for _, each := range wanted {
		s.Wanted = append(s.Wanted, each.Ref)
	}
}

// namedPaths returns the paths, the current folder, --pools, and the config's pools and workloads.
func (s *Workspace) namedPaths() config.Patterns {
	var named config.Patterns
	for _, given := range s.options.Pools {
		named = append(named, model.Literal(s.Relative(s.Abs(given))))
	}
	for _, name := range append(slices.Clip(s.paths), s.Relative(s.dir)) {
		named = append(named, model.Literal(name))
	}
	for _, each := range s.Config.Clusters {
		named = append(named, each.Workloads...)
		for _, from := range each.Pools {
			named = append(named, model.Literal(path.Join(from.Repo, from.Path)))
		}
	}
	return named
}

func (s *Workspace) renderSettings() render.Settings {
	settings := render.Settings{RepoURLs: s.Config.RepoURLs, Mirrors: s.Config.Mirrors}
	for _, each := range s.Config.Clusters {
		settings.Clusters = append(settings.Clusters, render.ClusterSettings{
			Name: each.Name.Text, Environment: each.Environment, KubeVersion: each.KubeVersion, Owns: s.workloadsOf(each).Match,
		})
	}
	return settings
}

func hasPools(declaration *pools.Declaration) bool { return len(declaration.Pools) > 0 }

func (s *Workspace) excludes(name string) bool { return s.Config.Exclude.Match(name) }

// Workloads returns the workloads under the paths.
func (s *Workspace) Workloads() []*model.Workload {
	return slices.DeleteFunc(slices.Clone(s.Inventory.Workloads), func(w *model.Workload) bool {
		return !s.Selects(w.Span.File) && !slices.ContainsFunc(w.Entries, s.underPaths)
	})
}
