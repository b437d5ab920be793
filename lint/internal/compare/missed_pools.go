package compare

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
)

// missedPools returns the new and changed pools that a DaemonSet misses, in the clusters that it covered.
func (c *comparer) missedPools(h history) (regressions []model.Regression) {
	w := h.now
	if len(c.pools) == 0 {
		return nil
	}
	covered := list.Filter(h.clusters, func(old *model.Cluster) bool { return c.covered(side{h.was, old}) })
	for _, change := range c.pools {
		cluster, old := change.Cluster, c.earlier[change.Cluster]
		if change.State == Removed || !slices.Contains(covered, old) {
			continue
		}
		if c.results(side{w, cluster}).on(change.Pool.Name).MayLand() {
			continue
		}
		reason, missed := oversight(placement.Admit(w, cluster), change.Pool, func(reason placement.Reason) bool {
			return slices.Equal(selection(h.was), selection(w)) && lacksCommonLabel(reason, change.Pool, old)
		})
		if !missed {
			continue
		}
		at := reason.PoolSpan
		if oldPool := c.results(side{h.was, old}).named(change.Pool.Name); oldPool != nil {
			at = changedInPool(oldPool, change.Pool, reason)
		}
		regressions = append(regressions, model.Regression{
			Kind: model.MissesPool, Workload: w, Cluster: cluster, Pool: change.Pool.Name, InPool: true,
			Taint: reason.Taint, Span: cmp.Or(at, change.Pool.Span), Why: reason.String(),
		})
	}
	return regressions
}

// covered reports whether a DaemonSet ran on every pool, but for those of another os or arch and those without nodes.
func (c *comparer) covered(old side) bool {
	pod := placement.Admit(old.workload, old.cluster)
	for i := range c.results(old).verdicts.Where(func(result placement.Result) bool { return !result.Lands() }) {
		if !slices.ContainsFunc(pod.Obstacles(old.cluster.Pools[i]), rulesOut) {
			return false
		}
	}
	return c.lands(old)
}

// rulesOut holds for an obstacle that makes a pool none of the DaemonSet's business.
func rulesOut(reason placement.Reason) bool {
	if reason.Taint != nil {
		return false
	}
	if reason.Requirement == nil {
		return true
	}
	key := platform.CurrentKey(reason.Requirement.Key.Text)
	return key == "kubernetes.io/os" || key == "kubernetes.io/arch"
}

// oversight returns what keeps a DaemonSet from a pool, unless that is on purpose.
func oversight(
	pod *placement.Pod, pool *model.Pool, wasMeantForAll func(placement.Reason) bool,
) (found placement.Reason, missed bool) {
	for _, reason := range pod.Obstacles(pool) {
		isTransient := reason.Taint != nil && reason.Taint.Transient
		switch {
		case isTransient:
		case rulesOut(reason), reason.Taint == nil && !wasMeantForAll(reason):
			return found, false
		case !missed:
			found, missed = reason, true
		}
	}
	return found, missed
}

// lacksCommonLabel reports whether a pool lacks a label that said nothing of which pools a DaemonSet is for.
func lacksCommonLabel(reason placement.Reason, pool *model.Pool, old *model.Cluster) bool {
	key := reason.Requirement.Key.Text
	switch {
	case reason.Label.State != model.LabelAbsent:
		return false
	case !platform.SetAtRunTime(key):
		return len(old.Pools) > 1
	}
	// A platform's label goes with the way that nodes are made, as in a migration to Karpenter.
	namesPool := placement.LabelOf(old.Pools[0], key).Own && len(reason.Requirement.Values) > 0
	picksOnePool := len(old.Pools) == 1 && namesPool
	isMadeAlike := func(other *model.Pool) bool { return other.Format == pool.Format }
	return !picksOnePool && !slices.ContainsFunc(old.Pools, isMadeAlike)
}
