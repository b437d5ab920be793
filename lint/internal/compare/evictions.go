package compare

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Eviction is that of the workload's pods on a pool, if there are any, some seconds after the change.
type Eviction struct {
	Pool  string
	After int64
}

// runsOn says whether the workload has pods on a pool when the change is made.
func runsOn(w *model.Workload, pool string, was, is placement.Result) placement.Match {
	switch {
	case slices.Contains(w.RunsOn, pool):
		return placement.Yes
	case w.Controlled, w.RunsOn != nil, w.Resident != nil, w.Waiting, !was.MayLand(), is.Selector == placement.Blocked:
		return placement.No
	case was.Verdict == placement.Unknown:
		return placement.Maybe
	}
	return placement.Yes
}

// evictedBy says whether the change evicts a pod from a pool. onOldPool is the later pod's result on the earlier pool.
func evictedBy(was, is, onOldPool placement.Result) placement.Match {
	switch {
	case evictsSooner(is, onOldPool):
		return placement.Yes
	case !evictsSooner(is, was):
		return placement.No
	case is.Lands():
		return placement.Yes
	case is.MayLand():
		return placement.Maybe
	}
	return placement.No
}

func evictsSooner(now, before placement.Result) bool {
	if !now.Evicts || !before.Evicts {
		return now.Evicts
	}
	return now.EvictedAfter < before.EvictedAfter
}

// mayNotTolerate reports whether a pool gains an evicting taint on which the workload's verdict is unknown.
func (c *comparer) mayNotTolerate(now side, pool string) bool {
	return slices.ContainsFunc(c.addedTaints(now.cluster), func(added addedTaint) bool {
		isUnknown := func(test placement.Reason) bool {
			return test.Taint == added.taint && test.Verdict == placement.Unknown
		}
		return added.pool.Name == pool && slices.ContainsFunc(now.pod().Explain(added.pool), isUnknown)
	})
}

func (c *comparer) evictingPools(clusters []*model.Cluster) []string {
	var names []string
	for _, cluster := range clusters {
		for _, added := range c.addedTaints(cluster) {
			names = append(names, added.pool.Name)
		}
	}
	return list.SortedSet(names)
}

// addedTaint is a taint that a pool gains, and that may evict.
type addedTaint struct {
	pool  *model.Pool
	taint *model.Taint
}

// addedTaints compares the pools that exist on both sides. A new pool has no pods to evict.
func (c *comparer) addedTaints(now *model.Cluster) []addedTaint {
	old := c.earlier[now]
	if added, seen := c.added[now]; seen || old == nil {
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
