package workspace

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/configured"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// defineClusters decides the clusters: those of the config, then those of --pools, then those that are left.
func (s *Workspace) defineClusters(ctx context.Context, contents *load.Contents) ([]*cluster.Definition, error) {
	var configured []*cluster.Definition
	unconfigured, scripted := s.discover(contents), scriptedIn(contents.Declarations)
	for _, each := range s.Config.Clusters {
		definition, err := s.configuredCluster(ctx, contents, each, unconfigured)
		if err != nil {
			return nil, err
		}
		configured = append(configured, definition)
	}
	given, err := s.givenPools(ctx, contents)
	if err != nil {
		return nil, err
	}
	found := cluster.Discover(slices.Concat(given, joining(contents.Declarations, given, len(configured) > 0)), &contents.Graph)
	for _, definition := range found {
		definition.Preferred = len(given) > 0
	}
	for i, definition := range configured {
		// At an earlier revision, its pools may lie where they were moved from.
		if each := s.Config.Clusters[i]; len(each.Pools)+len(each.Inline)+len(each.VarFiles) == 0 || s.later != nil && len(definition.Declarations) == 0 {
			found = adopt(definition, found, len(configured) == 1 && !each.IsMatch())
		}
	}
	all := slices.Concat(configured, found)
	skipUnusedScripts(contents, scripted, all)
	for _, definition := range all {
		definition.Machines = s.Config.Machines
	}
	return all, nil
}

// checkWorkloadPaths refuses a path that ties nothing, since its workloads would lose their errors in silence.
func (s *Workspace) checkWorkloadPaths() error {
	for _, each := range s.Config.Clusters {
		for _, written := range each.Workloads {
			if s.later == nil && s.items == nil && s.options.Mode != source.Revision && !isGlob(written.Text) && !exists(s.OnDisk(written.Text)) {
				return config.Errorf(written.Span, "%s: no such file or folder", s.Display(written.Text))
			}
		}
	}
	return nil
}

// releases returns the releases that the config lists.
func (s *Workspace) releases() ([]deploy.Deployer, error) {
	var releases []deploy.Deployer
	for _, each := range s.Config.Clusters {
		for _, written := range each.Releases {
			release := configured.Release{
				Chart: written.Chart.Text, Name: cmp.Or(written.Name, path.Base(written.Chart.Text)), Namespace: written.Namespace,
				Repository: written.Repository, Version: written.Version, Cluster: each.Name.Text, At: written.Chart.Span,
			}
			release.At.File = s.Config.File
			for _, file := range written.Values {
				if !s.tree.IsFile(file.Text) && s.later == nil {
					return nil, config.Errorf(file.Span, "%s: %s", s.Display(file.Text), s.whyNoValues(file.Text))
				}
				release.Values = append(release.Values, file.Text)
			}
			releases = append(releases, release)
		}
	}
	return releases, nil
}

// whyNoValues says why the tree lacks a release's values file.
func (s *Workspace) whyNoValues(name string) string {
	switch submodule := s.tree.MissingSubmodule(name); {
	case submodule != "":
		return "the submodule " + s.Display(submodule) + " is not checked out; run git submodule update --init"
	case !exists(s.OnDisk(name)):
		return "no such file"
	case !source.Under(name, "."):
		return "it is outside the root, and a release reads only the root's files"
	case isDir(s.OnDisk(name)):
		return "it is a folder"
	case s.options.Mode == source.Revision:
		return "no such file in " + s.options.Rev
	}
	return "git does not track it"
}

func (s *Workspace) configuredCluster(ctx context.Context, contents *load.Contents, each config.Cluster, found foundClusters) (definition *cluster.Definition, err error) {
	definition = &cluster.Definition{Name: each.Name.Text, Open: each.Open, FeatureGates: each.FeatureGates, Destination: deploy.Destination{Kind: deploy.Configured, Name: each.Name.Text}}
	contents.Declarations = slices.DeleteFunc(contents.Declarations, func(declaration *pools.Declaration) bool {
		if declaration.Destination == definition.Destination {
			definition.Declarations = append(definition.Declarations, declaration)
		}
		return declaration.Destination == definition.Destination
	})
	if paths := s.workloadsOf(each); len(paths) > 0 {
		definition.Owns = paths.Match
	}
	varFiles := s.varFiles
	for _, name := range each.VarFiles {
		if s.addedLater(ctx, name.Text) && !s.tree.IsFile(name.Text) {
			return definition, nil
		}
		if varFiles, err = s.withVarFile(varFiles, name.Text); err != nil {
			return nil, config.Errorf(name.Span, "%v", err)
		}
	}
	if len(each.Pools) == 0 && len(each.VarFiles) > 0 {
		each.Pools = []config.PoolSource{{Path: ".", Span: each.Name.Span}}
	}
	for _, from := range each.Pools {
		if s.claimFound(found, definition, each, from, contents) {
			continue
		}
		declarations, err := s.claimPools(ctx, contents, from, varFiles)
		if err == nil {
			declarations, err = s.inOneEnvironment(ctx, from, definition.Name, declarations)
		}
		if each.IsMatch() && errors.Is(err, errNoPools) {
			s.unmatched = append(s.unmatched, skippedEntry(s.Config, from.Span, "cluster %q: %v", definition.Name, err))
			continue
		}
		if err != nil {
			return nil, config.Errorf(from.Span, "%v", err)
		}
		definition.Declarations = append(definition.Declarations, cluster.Choose(declarations, definition.Name)...)
	}
	found.link(definition, each)
	if len(each.Inline) > 0 {
		inline := pools.ReadInline(definition.Name, each.Inline)
		definition.Declarations, inline.Declarations = append(definition.Declarations, inline.Declarations...), nil
		contents.AddPools(inline)
	}
	return definition, nil
}

// adopt gives a configured cluster that lists no pools those that were found under its name, or all if it is the only one.
func adopt(definition *cluster.Definition, found []*cluster.Definition, alone bool) (rest []*cluster.Definition) {
	named := slices.ContainsFunc(found, func(other *cluster.Definition) bool { return other.Name == definition.Name })
	for _, other := range found {
		if other.Name == definition.Name || alone && !named {
			definition.Absorb(other)
			definition.Preferred = other.Preferred
		} else {
			rest = append(rest, other)
		}
	}
	return rest
}

// joining returns the repository's pools that stay beside those of --pools: its loose ones, unless --pools has such too.
// A cluster for tests stays only if there is no other.
func joining(own, given []*pools.Declaration, configured bool) []*pools.Declaration {
	own = slices.DeleteFunc(slices.Clone(own), isTrialScript)
	if configured || slices.ContainsFunc(own, func(declaration *pools.Declaration) bool { return !declaration.ForTests && hasPools(declaration) }) {
		own = slices.DeleteFunc(slices.Clone(own), func(declaration *pools.Declaration) bool { return declaration.ForTests })
	}
	isLoose := func(declaration *pools.Declaration) bool { return declaration.Cluster == "" && !declaration.Whole }
	if len(given) == 0 {
		return own
	}
	if slices.ContainsFunc(given, isLoose) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(own), func(declaration *pools.Declaration) bool { return !isLoose(declaration) })
}
