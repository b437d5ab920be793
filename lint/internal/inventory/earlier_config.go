package inventory

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// configAt returns today's config with the pools that an earlier revision's had: those written in it, and those
// whose entries went together with their files. Without them, the earlier side would lack what the change took away.
func (l later) configAt(earlier *workspace.Root) *config.Config {
	merged, _ := earlier.Expand(l.Config)
	old := l.committedConfig(earlier)
	if old == nil {
		return merged
	}
	now := slices.Clone(merged.Clusters)
	for _, was := range old.Clusters {
		at := laterEntry(was, old.Clusters, now)
		gone := list.Without(was.Pools, func(from config.PoolSource) bool {
			isSame := func(other config.PoolSource) bool { return other.Repo == "" && other.Path == from.Path }
			isStillListed := at >= 0 && slices.ContainsFunc(now[at].Pools, isSame)
			return from.Repo != "" || isStillListed || !earlier.Holds(from.Path) || l.result().hasPoolsAt(from.Path)
		})
		if at < 0 {
			if len(gone)+len(was.Inline) > 0 {
				was.Pools = gone
				merged.Clusters = append(merged.Clusters, was)
			}
			continue
		}
		is := &merged.Clusters[at]
		// An entry without pools takes those that are found, so it needs the earlier ones that stayed, too.
		if len(is.Pools) == 0 && len(gone) > 0 {
			gone = slices.DeleteFunc(slices.Clone(was.Pools), func(from config.PoolSource) bool { return from.Repo != "" || !earlier.Holds(from.Path) })
		}
		if len(gone) > 0 { // a path that came with the change may be where these were moved, before git knows it
			is.Pools = slices.DeleteFunc(slices.Clone(is.Pools), func(from config.PoolSource) bool {
				return from.Repo == "" && !lists(was.Pools, from) && l.Holds(from.Path) && !earlier.Holds(from.Path)
			})
		}
		is.Pools = slices.Concat(is.Pools, slices.DeleteFunc(gone, func(from config.PoolSource) bool { return lists(is.Pools, from) }))
		if len(was.Inline) > 0 {
			is.Inline = was.Inline
		}
	}
	return merged
}

func lists(sources []config.PoolSource, from config.PoolSource) bool {
	return slices.ContainsFunc(sources, func(each config.PoolSource) bool {
		return each.Repo == "" && config.PatternOf(each.Path).Match(from.Path)
	})
}

// laterEntry returns where a cluster is in today's config, or -1. If one name went and one came, it was renamed.
func laterEntry(was config.Cluster, old, now []config.Cluster) int {
	went, came := missingFrom(now, old), missingFrom(old, now)
	name := was.Name.Text
	if len(went) == 1 && len(came) == 1 && went[0] == name {
		name = came[0]
	}
	return slices.IndexFunc(now, func(each config.Cluster) bool { return each.Name.Text == name })
}

func missingFrom(these, others []config.Cluster) (names []string) {
	for _, other := range others {
		if !slices.ContainsFunc(these, func(each config.Cluster) bool { return each.Name.Text == other.Name.Text }) {
			names = append(names, other.Name.Text)
		}
	}
	return names
}

func (r *Result) hasPoolsAt(pattern string) bool {
	return slices.ContainsFunc(r.Inventory.Clusters, func(cluster *model.Cluster) bool {
		return slices.ContainsFunc(cluster.Pools, func(pool *model.Pool) bool { return config.PatternOf(pattern).Match(pool.Span.File) })
	})
}
