package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

var errNoPools = errors.New("no pools were found")

func (s *Workspace) givenPools(ctx context.Context, contents *load.Contents) ([]*pools.Declaration, error) {
	var given []*pools.Declaration
	for _, argument := range s.options.Pools {
		name := streamName(argument)
		if name == "" {
			name = s.Relative(s.Abs(argument))
		}
		s.extra = append(s.extra, name)
		declarations, err := s.claimPools(ctx, contents, config.PoolSource{Path: name}, s.varFiles)
		if err != nil {
			return nil, fmt.Errorf("--pools: %w", err)
		}
		given = append(given, declarations...)
	}
	return given, nil
}

// claimPools reads the pools at a place, and takes them out of those that the root supplies.
func (s *Workspace) claimPools(ctx context.Context, contents *load.Contents, from config.PoolSource, varFiles []terraform.VarFile) ([]*pools.Declaration, error) {
	name := path.Join(from.Repo, from.Path)
	if isStream(from.Path) {
		name = from.Path
	}
	loaded, err := s.poolsWith(ctx, from, name, varFiles)
	if err != nil {
		return nil, err
	}
	if len(loaded.Declarations) == 0 && s.later == nil {
		if at := slices.IndexFunc(loaded.Unread, func(unread model.Unread) bool { return unread.Span.File == name }); at >= 0 {
			return nil, fmt.Errorf("%w in %s: %s", errNoPools, s.Display(name), loaded.Unread[at].Reason)
		}
		return nil, fmt.Errorf("%w in %s", errNoPools, s.Display(name))
	}
	if !s.inRoot(name) {
		contents.Files += loaded.Files
		contents.Suppressions = append(contents.Suppressions, inFilesOf(loaded.Declarations, loaded.Suppressions)...)
	}
	contents.Declarations = slices.DeleteFunc(contents.Declarations, comesFrom(name))
	contents.Skipped = slices.DeleteFunc(contents.Skipped, func(skipped model.Skipped) bool {
		return slices.Contains(s.tree.Submodules, skipped.File) && source.Under(name, skipped.File)
	})
	// What both loads saw gives the same findings, which are reported once.
	contents.Add(&load.Contents{RuntimeClasses: loaded.RuntimeClasses, TaintLists: loaded.TaintLists, Unread: loaded.Unread, Skipped: loaded.Skipped})
	return specsBeforeScripts(loaded.Declarations), nil
}

// rememberRootPools spares a second reading of the root for a cluster that takes its pools from all of it.
func (s *Workspace) rememberRootPools(contents *load.Contents) {
	found := slices.DeleteFunc(slices.Clone(contents.Declarations), func(each *pools.Declaration) bool {
		return each.Destination.Kind == deploy.Configured || isStream(each.Source)
	})
	if s.items == nil && !s.standsAlone && slices.ContainsFunc(found, hasPools) {
		s.poolsAt[config.PoolSource{Path: "."}] = &load.Contents{Declarations: found}
	}
}

// poolsWith reads a place once, however many clusters name it. Only its Terraform is evaluated again for other variables.
func (s *Workspace) poolsWith(ctx context.Context, from config.PoolSource, name string, varFiles []terraform.VarFile) (*load.Contents, error) {
	request := load.Request{Tree: s.tree, VarFiles: s.varFiles, ReadsStates: true, Progress: s.options.Progress, RenderLimit: s.Config.RenderLimit}
	request.NoCache, request.Wanted, request.Settings.Mirrors = s.options.NoCache, s.want, s.Config.Mirrors
	request.Memory, from.Span = s.loadMemory(), model.Span{}
	if s.poolsAt[from] == nil {
		loaded, err := s.loadPools(ctx, from, name, request, load.Load)
		// The user says that pools are here, so any that were set aside are the ones meant.
		if err == nil && !slices.ContainsFunc(loaded.Declarations, hasPools) && (loaded.DroppedPools || len(loaded.PassedOver) > 0) {
			request.CountsAll, s.countsAllAt[from] = true, true
			loaded, err = s.loadPools(ctx, from, name, request, load.Load)
		}
		if err != nil {
			return nil, err
		}
		s.poolsAt[from] = loaded
	}
	shared := s.poolsAt[from]
	if len(varFiles) == len(s.varFiles) || isStream(name) {
		return shared, nil
	}
	request.VarFiles, request.CountsAll = varFiles, s.countsAllAt[from]
	evaluated, err := s.loadPools(ctx, from, name, request, load.Terraform)
	if err != nil {
		return nil, err
	}
	return shared.WithTerraform(evaluated), nil
}

// inFilesOf keeps the suppressions beside pools. The workloads of another checkout are not judged, so theirs would seem unused.
func inFilesOf(declarations []*pools.Declaration, suppressions []model.Suppression) []model.Suppression {
	return slices.DeleteFunc(slices.Clone(suppressions), func(each model.Suppression) bool {
		return !slices.ContainsFunc(declarations, func(declaration *pools.Declaration) bool { return declaration.Source == each.Rule.Span.File })
	})
}

// comesFrom returns a test for the declarations that are written at a path, or deployed through it.
func comesFrom(name string) func(*pools.Declaration) bool {
	return func(declaration *pools.Declaration) bool {
		return patternOf(name).Match(declaration.Source) || slices.ContainsFunc(declaration.Entries, patternOf(name).Match)
	}
}

func patternOf(name string) config.Patterns { return config.Patterns{model.Literal(name)} }

func (s *Workspace) inRoot(name string) bool {
	return s.tree.Lists(name) || source.Under(name, ".") && strings.ContainsAny(name, "*?[{")
}

type loader func(context.Context, load.Request) (*load.Contents, error)

func (s *Workspace) loadPools(ctx context.Context, from config.PoolSource, name string, request load.Request, read loader) (*load.Contents, error) {
	submodule, commit := s.tree.Pinned(name)
	switch {
	case isStream(name):
		return s.loadStream(name)
	case from.Repo == "" && s.inRoot(name):
		request.Wants = func(file string) bool { return patternOf(name).Match(file) && (!s.excludes(file) || s.excludes(name)) }
		request.Named, request.Settings = name, s.renderSettings()
		request.Paths, request.Deployed = patternOf(name), s.deployed
		return read(ctx, request)
	case from.Repo == "" && submodule != "":
		from.Repo, from.Rev = submodule, commit
	case from.Repo == "" && s.addedLater(ctx, name):
		return &load.Contents{}, nil
	}
	target := s.OnDisk(name)
	spec := source.Spec{Dir: source.RepositoryOf(target), Foreign: true}
	switch {
	case from.Rev != "" && isDir(s.OnDisk(from.Repo)):
		spec.Dir, spec.Mode, spec.Rev = s.OnDisk(from.Repo), source.Revision, from.Rev
	case !exists(target):
		return nil, fmt.Errorf("%s: no such file or folder", s.Display(name))
	case spec.Dir == "" && isDir(target):
		spec.Dir = target
	case spec.Dir == "":
		spec.Dir, spec.OnlyNamed = filepath.Dir(target), true
	}
	within := relative(spec.Dir, target)
	spec.Named = []string{within}
	prefix := s.Relative(spec.Dir)
	tree, err := s.texts.open(ctx, spec, prefix)
	if err != nil {
		return nil, err
	}
	request.Tree, request.Prefix, request.Wants = tree, prefix, patternOf(within).Match
	request.Paths = patternOf(within)
	return read(ctx, request)
}
