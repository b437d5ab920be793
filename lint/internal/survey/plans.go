package survey

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// plan decides the clusters: those of the config, then those of --pools, then those that are left.
func (s *Survey) plan(ctx context.Context, contents *load.Contents) ([]*cluster.Plan, error) {
	var configured []*cluster.Plan
	for _, each := range s.Config.Clusters {
		plan, err := s.configuredPlan(ctx, contents, each)
		if err != nil {
			return nil, err
		}
		configured = append(configured, plan)
	}
	given, err := s.givenPools(ctx, contents)
	if err != nil {
		return nil, err
	}
	found := cluster.Discover(slices.Concat(given, joining(contents.Groups, given, len(configured) > 0)), contents.IsCluster)
	for _, plan := range found {
		plan.Preferred = len(given) > 0
	}
	for i, plan := range configured {
		// At an earlier revision, its pools may lie where they were moved from.
		if each := s.Config.Clusters[i]; len(each.Pools)+len(each.Inline)+len(each.VarFiles) == 0 || s.later != nil && len(plan.Groups) == 0 {
			found = adopt(plan, found, len(configured) == 1)
		}
	}
	return append(configured, found...), nil
}

// checkWorkloadPaths refuses a path that ties nothing, since its workloads would lose their errors in silence.
func (s *Survey) checkWorkloadPaths() error {
	for _, each := range s.Config.Clusters {
		for _, written := range each.Workloads {
			if s.later == nil && s.options.Mode != source.Revision && !strings.ContainsAny(written.Text, "*?[{") && !exists(s.OnDisk(written.Text)) {
				return config.Errorf(written.Span, "%s: no such file or folder", s.Display(written.Text))
			}
		}
	}
	return nil
}

// unitOf names what a configured cluster's releases are deployed with. No folder has such a name.
func unitOf(each config.Cluster) string { return "/" + each.Name.Text }

func (s *Survey) releases() ([]render.Release, error) {
	var releases []render.Release
	for _, each := range s.Config.Clusters {
		for _, written := range each.Releases {
			release := render.Release{
				Chart: written.Chart.Text, Name: cmp.Or(written.Name, path.Base(written.Chart.Text)), Namespace: written.Namespace, Unit: unitOf(each), At: written.Chart.Span,
			}
			release.At.File = s.Config.File
			for _, file := range written.Values {
				if release.Values = append(release.Values, file.Text); !s.tree.IsFile(file.Text) && s.later == nil {
					return nil, config.Errorf(file.Span, "%s: no such file", s.Display(file.Text))
				}
			}
			releases = append(releases, release)
		}
	}
	return releases, nil
}

func (s *Survey) configuredPlan(ctx context.Context, contents *load.Contents, each config.Cluster) (plan *cluster.Plan, err error) {
	plan = &cluster.Plan{Name: each.Name.Text, Open: each.Open, FeatureGates: each.FeatureGates, Unit: unitOf(each)}
	contents.Groups = slices.DeleteFunc(contents.Groups, func(group *pools.Group) bool {
		if group.Unit == plan.Unit {
			plan.Groups = append(plan.Groups, group)
		}
		return group.Unit == plan.Unit
	})
	if len(each.Workloads) > 0 {
		plan.Owns = each.Workloads.Match
	}
	varFiles := s.varFiles
	for _, name := range each.VarFiles {
		if s.addedLater(ctx, name.Text) && !s.tree.IsFile(name.Text) {
			return plan, nil
		}
		if varFiles, err = s.withVarFile(varFiles, name.Text); err != nil {
			return nil, config.Errorf(name.Span, "%v", err)
		}
	}
	if len(each.Pools) == 0 && len(each.VarFiles) > 0 {
		each.Pools = []config.PoolSource{{Path: ".", Span: each.Name.Span}}
	}
	for _, from := range each.Pools {
		groups, err := s.claimPools(ctx, contents, from, varFiles)
		if err != nil {
			return nil, config.Errorf(from.Span, "%v", err)
		}
		plan.Groups = append(plan.Groups, cluster.Choose(groups, plan.Name)...)
	}
	if len(each.Inline) > 0 {
		inline := pools.ReadInline(plan.Name, each.Inline)
		plan.Groups, inline.Groups = append(plan.Groups, inline.Groups...), nil
		contents.AddPools(inline)
	}
	return plan, nil
}

// adopt gives a configured cluster that lists no pools those that were found under its name, or all if it is the only one.
func adopt(plan *cluster.Plan, found []*cluster.Plan, alone bool) (rest []*cluster.Plan) {
	named := slices.ContainsFunc(found, func(other *cluster.Plan) bool { return other.Name == plan.Name })
	for _, other := range found {
		if other.Name == plan.Name || alone && !named {
			plan.Groups, plan.Preferred = append(plan.Groups, other.Groups...), other.Preferred
		} else {
			rest = append(rest, other)
		}
	}
	return rest
}

// joining returns the repository's pools that stay beside those of --pools: its loose ones, unless --pools has such too.
// A cluster for tests stays only if there is no other.
func joining(own, given []*pools.Group, configured bool) []*pools.Group {
	if configured || slices.ContainsFunc(own, func(group *pools.Group) bool { return !group.ForTests && hasPools(group) }) {
		own = slices.DeleteFunc(slices.Clone(own), func(group *pools.Group) bool { return group.ForTests })
	}
	isLoose := func(group *pools.Group) bool { return group.Cluster == "" && !group.Whole }
	if len(given) == 0 {
		return own
	}
	if slices.ContainsFunc(given, isLoose) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(own), func(group *pools.Group) bool { return !isLoose(group) })
}
