package query

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Impact is what a change does to pods, and what could not be judged.
type Impact struct {
	Changes  []Change
	Unjudged []Unjudged
	// NoLongerJudged holds the workloads that were judged before the change.
	NoLongerJudged []model.Regression
	Pools          []PoolChange
	// OutsidePools are the files of pools that are in neither revision, and so the same on both sides.
	OutsidePools []string
}

// Unjudged is an item on which a change may have effects that the files do not tell.
type Unjudged struct {
	coverage.Item
	// MayBeEvicted names the pools that gain a NoExecute taint, if the item's pods are not known.
	MayBeEvicted []string
}

// Harms reports whether a workload is stranded or evicted for certain, misses a pool, or can no longer be read.
func (i Impact) Harms() bool {
	unreadable := func(each model.Regression) bool { return each.Kind == model.Unreadable }
	return slices.ContainsFunc(i.Changes, Change.Harms) || slices.ContainsFunc(i.NoLongerJudged, unreadable)
}

// MayBeEvicted counts the workloads and releases that may be evicted, and are not for certain. A release counts once.
func (i Impact) MayBeEvicted() int {
	count, counted := 0, map[*model.Workload]bool{}
	for _, each := range i.Unjudged {
		if len(each.MayBeEvicted) == 0 {
			continue
		}
		count++
		for _, w := range workloadsOf(each.Item) {
			counted[w] = true
		}
	}
	for _, change := range i.Changes {
		if len(change.MayBeEvicted) > 0 && len(change.Evicted) == 0 && !counted[change.Workload] {
			count++
		}
	}
	return count
}

// unjudged lists the items that were not judged. sides returns a cluster of theirs before and after the change.
func (c *comparer) unjudged(items coverage.Items, sides func(*model.Cluster) (old, now *model.Cluster)) []Unjudged {
	var list []Unjudged
	for _, item := range items.Unjudged() {
		var pools []string
		if item.Unrendered != nil || !placement.HasVerdicts(item.Workload) {
			for _, cluster := range item.Candidates {
				for _, added := range c.addedTaints(sides(cluster)) {
					pools = append(pools, added.pool.Name)
				}
			}
		}
		slices.Sort(pools)
		list = append(list, Unjudged{item, slices.Compact(pools)})
	}
	return list
}

// addedTaint is a taint that a pool gains, and that may evict.
type addedTaint struct {
	pool  *model.Pool
	taint *model.Taint
}

// addedTaints compares the pools that exist on both sides. A new pool has no pods to evict.
func (c *comparer) addedTaints(old, now *model.Cluster) []addedTaint {
	if old == nil {
		return nil
	}
	if added, seen := c.added[now]; seen {
		return added
	}
	before := map[string][]string{}
	for _, pool := range old.Pools {
		taints := before[pool.Name]
		for _, taint := range pool.Taints {
			taints = append(taints, taint.String())
		}
		before[pool.Name] = taints
	}
	var added []addedTaint
	for _, pool := range now.Pools {
		earlier, existed := before[pool.Name]
		for i := range pool.Taints {
			taint := &pool.Taints[i]
			if existed && mayEvict(pool, taint) && !slices.Contains(earlier, taint.String()) {
				added = append(added, addedTaint{pool, taint})
			}
		}
	}
	c.added[now] = added
	return added
}

func mayEvict(pool *model.Pool, taint *model.Taint) bool {
	if taint.Transient && !pool.IsNode() {
		return false // only nodes that are starting have it
	}
	return taint.KubernetesEffect() == model.NoExecute || taint.KubernetesEffect() == ""
}
