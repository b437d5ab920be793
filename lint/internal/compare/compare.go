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

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Revision is one side of a comparison.
type Revision struct {
	Inventory *model.Inventory
	Table     *placement.Table
	// Holds reports whether a file is in the revision. One that was given with --pools may not be.
	Holds func(file string) bool
	// Coverage returns an entry for each wanted workload that is deployed, in each of its clusters. It also returns the
	// releases and sources whose pods are not known.
	Coverage func(wanted func(*model.Workload) bool) ([]Status, []*render.Absent)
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
	// old holds the earlier workloads and pairs the later ones, in order.
	old    []*model.Workload
	pairs  []pair
	places map[place]*occupants
	// left holds the earlier ones whose place is now empty, and moved the same by their names.
	left  []*model.Workload
	moved map[identity][]*model.Workload
	// harms holds the regressions of the later ones.
	harms map[*model.Workload][]model.Regression

	pools []PoolChange
	// changed holds the same by their later clusters and their names.
	changed map[poolIn]*PoolChange
	// unread holds what could be read before the change, or was not there.
	unread []model.Unread

	indexes map[*model.Cluster]*clusterIndex
}

// Revisions compares two revisions.
func Revisions(before, after Revision) Comparison {
	c := &comparer{
		before: before, after: after, harms: map[*model.Workload][]model.Regression{},
		earlier: map[*model.Cluster]*model.Cluster{}, later: map[*model.Cluster]*model.Cluster{},
		indexes: map[*model.Cluster]*clusterIndex{},
	}
	var regressions []model.Regression
	var statuses []Status
	var unrendered []*render.Absent
	parallel.Do(
		func() { regressions = c.findHarms() },
		func() { statuses, unrendered = after.Coverage(func(*model.Workload) bool { return true }) },
	)
	isTold := func(each model.Regression) bool {
		return slices.ContainsFunc(c.harms[each.Workload], model.Regression.IsSure)
	}
	return Comparison{
		Pools: c.pools, OutsidePools: c.outsidePools(), comparer: c,
		Regressions: append(regressions, list.Without(c.noLongerJudged(statuses, unrendered), isTold)...),
	}
}

// findHarms pairs the two sides, and returns the regressions in placement.
func (c *comparer) findHarms() (regressions []model.Regression) {
	c.pairClusters(c.before.Inventory.Clusters, c.after.Inventory.Clusters)
	c.pairWorkloads(withResidents(c.before.Inventory, c.after.Inventory))
	c.comparePools()
	c.unread = newlyUnread(c.before, c.after)
	for _, each := range c.pairs {
		if found := c.regressionsOf(each); len(found) > 0 {
			c.harms[each.workload], regressions = found, append(regressions, found...)
		}
	}
	c.noteHarms(regressions)
	return regressions
}
