// Package compare says what a change does to pods. --base, diff and whatif print its records.
//
// It pairs the clusters of two revisions, and then their workloads, whatever was moved or renamed (pairs.go).
// From the pairs it derives three kinds of record:
//
//   - A PoolChange is a pool that was added, removed, or changed in something that placement reads.
//   - A model.Regression is a harm that the earlier revision is evidence of, at the token that changed. The workload
//     had its pool, so this holds however little is known of its cluster. It is stranded, misses a pool as a
//     DaemonSet, is shut out by a taint that it tolerated, or is no longer judged.
//   - A Change is all that happens to one workload in one cluster: the pools that it gains and loses, its evictions,
//     and its regressions there.
//
// An unknown verdict is neither a gain nor a loss. The package reads no files, and words no findings.
package compare

import (
	"iter"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Revision is one side of a comparison.
type Revision struct {
	Inventory *model.Inventory
	// Holds reports whether a file is in the revision. One that was given with --pools may not be.
	Holds func(file string) bool
	// Statuses has an entry for each deployed workload in each of its clusters.
	Statuses []Status
	// Unrendered holds the releases and sources whose pods are not known.
	Unrendered []*render.Absent
}

// Status says whether a workload's placement was judged.
type Status struct {
	Workload *model.Workload
	// Cluster is nil if it is not known.
	Cluster            *model.Cluster
	Judged, Unreadable bool
	// Why is the reason that it was not judged.
	Why string
}

// Comparison holds what differs between two sides.
type Comparison struct {
	Pools []PoolChange
	// OutsidePools are the files of pools that are in neither revision, and so the same on both sides.
	OutsidePools []string
	Regressions  []model.Regression
	// Changes are worked out as they are asked for, since that takes a step for each workload on each pool.
	// A workload that is gone has none.
	Changes iter.Seq[Change]
	// EvictingPools names the pools of some later clusters that gain a taint which may evict.
	EvictingPools func(clusters []*model.Cluster) []string
}

// comparer holds both sides, and remembers what was worked out of them.
type comparer struct {
	before, after Revision
	// earlier and later map each cluster to itself on the other side, if it is there.
	earlier, later map[*model.Cluster]*model.Cluster
	// old and now hold each side's workloads that have verdicts.
	old, now map[identity][]*model.Workload

	pools      []PoolChange
	poolStates map[poolIn]PoolState
	// unread holds what could be read before the change, or was not there.
	unread []model.Unread

	table placement.Table
	// added holds the taints that each later cluster gains.
	added map[*model.Cluster][]addedTaint
	// positions holds where each cluster has the pools of a name.
	positions map[*model.Cluster]map[string][]int
}

func newComparer() *comparer {
	return &comparer{
		earlier: map[*model.Cluster]*model.Cluster{}, later: map[*model.Cluster]*model.Cluster{},
		added: map[*model.Cluster][]addedTaint{}, positions: map[*model.Cluster]map[string][]int{},
	}
}

// Revisions compares two revisions.
func Revisions(before, after Revision) Comparison {
	c := newComparer()
	c.before, c.after = before, after
	old, now := withResidents(before.Inventory, after.Inventory)
	c.old, c.now = byIdentity(old), byIdentity(now)
	c.pairClusters(before.Inventory.Clusters, after.Inventory.Clusters)
	c.comparePools()
	c.unread = newlyUnread(before, after)

	var regressions []model.Regression
	harms := map[*model.Workload][]model.Regression{}
	for _, w := range now {
		harms[w] = c.regressionsOf(w)
		regressions = append(regressions, harms[w]...)
	}
	isTold := func(each model.Regression) bool { return len(harms[each.Workload]) > 0 }
	return Comparison{
		Pools: c.pools, OutsidePools: c.outsidePools(), EvictingPools: c.evictingPools,
		Regressions: append(regressions, list.Without(c.noLongerJudged(), isTold)...),
		Changes: changes(now, func(w *model.Workload) []Change {
			return c.changesOf(w, harms[w])
		}),
	}
}

// Clusters compares a cluster with an edited copy of it, for those of some workloads that meet it.
// It looks for no regressions, since the copy has no text to blame.
func Clusters(workloads []*model.Workload, cluster, edited *model.Cluster) Comparison {
	c := newComparer()
	c.earlier[edited] = cluster
	return Comparison{
		Pools: poolChanges(cluster, edited),
		Changes: changes(workloads, func(w *model.Workload) []Change {
			if !slices.Contains(w.Tie.Candidates, cluster) {
				return nil
			}
			return []Change{c.change(side{w, cluster}, side{w, edited}, nil)}
		}),
		EvictingPools: func(clusters []*model.Cluster) []string {
			if !slices.Contains(clusters, cluster) {
				return nil
			}
			return c.evictingPools([]*model.Cluster{edited})
		},
	}
}

// changes yields those that have some effect.
func changes(workloads []*model.Workload, changesOf func(*model.Workload) []Change) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, w := range list.Filter(workloads, placement.HasVerdicts) {
			for _, change := range changesOf(w) {
				if change.hasEffect() && !yield(change) {
					return
				}
			}
		}
	}
}
