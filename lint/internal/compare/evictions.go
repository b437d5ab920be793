package compare

import (
	"cmp"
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

// evictions returns a regression for each pool from which the change may evict the workload's pods.
func (c *comparer) evictions(h history) (found []model.Regression) {
	for _, earlier := range h.clusters {
		old, now := side{h.was, earlier}, side{h.now, c.later[earlier]}
		if now.cluster == nil {
			continue
		}
		positions := c.evictingPools(old, now)
		if !toleratesAlike(h.was, h.now) {
			isTimed := func(r placement.Result) bool { return r.Evicts && r.MayLand() }
			for position := range c.results(now).verdicts.Where(isTimed) {
				positions = append(positions, position)
			}
		}
		if len(positions) > 0 {
			found = append(found, c.evictionsFrom(old, now, list.Distinct(positions))...)
		}
	}
	return found
}

// evictingPools returns the positions of the newly evicting pools, less some on which the workload can have no pods.
func (c *comparer) evictingPools(old, now side) (positions []int) {
	index := c.indexOf(now.cluster)
	if len(index.evicting) == 0 {
		return nil
	}
	names := now.workload.RunsOn
	if names == nil {
		before := c.results(old)
		if len(index.evicting) <= len(before.verdicts.Candidates()) {
			return slices.Clip(index.evicting)
		}
		names = before.open()
	}
	for _, name := range names {
		for _, position := range index.byName[name] {
			if _, evicts := slices.BinarySearch(index.evicting, position); evicts {
				positions = append(positions, position)
			}
		}
	}
	slices.Sort(positions)
	return positions
}

func (c *comparer) evictionsFrom(old, now side, positions []int) (found []model.Regression) {
	w, pod := now.workload, now.pod()
	// Today's pod on the old pools tells a new taint from a toleration that was taken away.
	before, after, onOldPools := c.results(old), c.results(now), c.results(side{w, old.cluster})
	for _, position := range positions {
		pool := now.cluster.Pools[position]
		was, is := before.on(pool.Name), after.verdicts.On(position)
		runs := runsOn(w, pool.Name, was, is)
		oldPool := before.named(pool.Name)
		if runs == placement.No || oldPool == nil {
			continue
		}
		evicts := evictedBy(was, is, onOldPools.on(pool.Name))
		reason, isNew := evictingTaint(pod.Explain(pool), oldPool)
		if isNew && !reason.Evicts {
			evicts = placement.Maybe
		}
		if evicts == placement.No || reason.Taint == nil {
			continue
		}
		regression := model.Regression{
			Kind: model.Evicted, Workload: w, Cluster: now.cluster, Pool: pool.Name, After: is.EvictedAfter,
			Taint: reason.Taint, InPool: isNew, Span: w.Span, Why: reason.String(),
			Doubts: slices.Concat(placement.WorkloadDoubts(w), placement.PoolDoubts(pool)),
		}
		if isNew {
			regression.Span = cmp.Or(changedInPool(oldPool, pool, reason), pool.Span)
		} else if reason.Toleration != nil {
			regression.Span = reason.Toleration.Seconds.Span
		}
		if min(runs, evicts) == placement.Maybe {
			regression.Doubts = append(regression.Doubts, mayNotRun("its verdict on pool "+pool.Name+" is not known"))
		}
		found = append(found, regression)
	}
	return found
}

// evictingTaint returns the test of a new taint that evicts, or else of one that may, or else of an old one that does.
func evictingTaint(reasons []placement.Reason, oldPool *model.Pool) (found placement.Reason, isNew bool) {
	for _, reason := range reasons {
		if reason.Taint == nil || !mayEvict(oldPool, reason.Taint) {
			continue
		}
		isOld := slices.Contains(list.Map(oldPool.Taints, model.Taint.String), reason.Taint.String())
		switch {
		case !isOld && reason.Evicts:
			return reason, true
		case !isOld && reason.Verdict == placement.Unknown:
			found, isNew = reason, true
		case reason.Evicts && !isNew:
			found = reason
		}
	}
	return found, isNew
}

func toleratesAlike(was, w *model.Workload) bool {
	return slices.EqualFunc(was.Tolerations, w.Tolerations, func(a, b model.Toleration) bool {
		if a.Key.Text != b.Key.Text || a.Effect.Text != b.Effect.Text || a.Seconds.Text != b.Seconds.Text {
			return false
		}
		isWrittenAlike := a.Operator.Text == b.Operator.Text && a.Value.Text == b.Value.Text
		return isWrittenAlike || a.String() == b.String()
	})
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

// EvictingPools names the pools of some later clusters that gain a taint which may evict.
func (c Comparison) EvictingPools(clusters []*model.Cluster) []string {
	var names []string
	for _, cluster := range clusters {
		for _, position := range c.indexOf(cluster).evicting {
			names = append(names, cluster.Pools[position].Name)
		}
	}
	return list.SortedSet(names)
}

// newlyEvicting returns the positions of the pools that gain a taint which may evict. A new pool has no pods.
func newlyEvicting(old, now *model.Cluster) []int {
	before := map[string][]string{}
	for _, pool := range old.Pools {
		taints := before[pool.Name]
		for _, taint := range pool.Taints {
			taints = append(taints, taint.String())
		}
		before[pool.Name] = taints
	}
	var added []int
	for position, pool := range now.Pools {
		earlier, existed := before[pool.Name]
		isNew := func(taint model.Taint) bool {
			return mayEvict(pool, &taint) && !slices.Contains(earlier, taint.String())
		}
		if existed && slices.ContainsFunc(pool.Taints, isNew) {
			added = append(added, position)
		}
	}
	return added
}

func mayEvict(pool *model.Pool, taint *model.Taint) bool {
	if taint.Transient && !pool.IsNode() {
		return false // only nodes that are starting have it
	}
	return taint.KubernetesEffect() == model.NoExecute || taint.KubernetesEffect() == ""
}
