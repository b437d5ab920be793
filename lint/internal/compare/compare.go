// Package compare says what a change does to pods. --base, diff and whatif print its records.
//
// It pairs the clusters of two revisions, and then their workloads, whatever was moved or renamed (pairs.go).
// From the pairs it derives three kinds of record:
//
//   - A PoolChange is a pool that was added, removed, or changed in something that placement reads.
//   - A model.Regression is a harm that the earlier revision is evidence of, at the token that changed. The workload
//     had its pool, so this holds even if its cluster may have others. It is stranded or evicted, misses a pool as a
//     DaemonSet, is shut out by a taint that it tolerated, or is no longer judged. Its doubts say how sure that is.
//   - A Change is all that happens to one workload in one cluster: the pools that it gains and loses, and its harms.
//     Each harm is a regression or a new finding, so that diff knows nothing that --base does not report.
//
// An unknown verdict is neither a gain nor a loss. The package reads no files, and words no findings.
package compare

import (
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

	*comparer
}

// comparer holds both sides, and remembers what was worked out of them.
type comparer struct {
	before, after Revision
	// earlier and later map each cluster to itself on the other side, if it is there.
	earlier, later map[*model.Cluster]*model.Cluster
	// old and now hold each side's workloads that have verdicts.
	old, now map[identity][]*model.Workload
	// workloads are the later ones, in order, and harms holds their regressions.
	workloads []*model.Workload
	harms     map[*model.Workload][]model.Regression

	pools      []PoolChange
	poolStates map[poolIn]PoolState
	// unread holds what could be read before the change, or was not there.
	unread []model.Unread

	table placement.Table
	// added holds the answers of newlyEvicting.
	added map[*model.Cluster][]int
	// positions holds where each cluster has the pools of a name.
	positions map[*model.Cluster]map[string][]int
}

// Revisions compares two revisions.
func Revisions(before, after Revision) Comparison {
	c := &comparer{
		before: before, after: after, harms: map[*model.Workload][]model.Regression{},
		earlier: map[*model.Cluster]*model.Cluster{}, later: map[*model.Cluster]*model.Cluster{},
		added: map[*model.Cluster][]int{}, positions: map[*model.Cluster]map[string][]int{},
	}
	old, now := withResidents(before.Inventory, after.Inventory)
	c.old, c.now, c.workloads = byIdentity(old), byIdentity(now), list.Filter(now, placement.HasVerdicts)
	c.pairClusters(before.Inventory.Clusters, after.Inventory.Clusters)
	c.comparePools()
	c.unread = newlyUnread(before, after)

	var regressions []model.Regression
	for _, w := range c.workloads {
		c.harms[w] = c.regressionsOf(w)
		regressions = append(regressions, c.harms[w]...)
	}
	c.noteHarms(regressions)
	isTold := func(each model.Regression) bool {
		return slices.ContainsFunc(c.harms[each.Workload], model.Regression.IsSure)
	}
	return Comparison{
		Pools: c.pools, OutsidePools: c.outsidePools(), comparer: c,
		Regressions: append(regressions, list.Without(c.noLongerJudged(), isTold)...),
	}
}
