package compare

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// missedPools returns the new and changed pools that a DaemonSet misses, in the clusters that it covered.
func (c *comparer) missedPools(was, w *model.Workload) []model.Regression {
	var regressions []model.Regression
	for _, change := range c.pools {
		cluster, old := change.Cluster, c.earlier[change.Cluster]
		now := side{w, cluster}
		if change.State == Removed || now.hasLeft() || !c.covered(side{was, old}) {
			continue
		}
		if c.results(now).on(change.Pool.Name).MayLand() {
			continue
		}
		// A selector that was just narrowed, or that one pool alone met, says which pools the DaemonSet is for.
		selectsAll := slices.Equal(selection(was), selection(w)) && len(old.Pools) > 1
		reason, missed := oversight(placement.Admit(w, cluster), change.Pool, selectsAll)
		if !missed {
			continue
		}
		regression := model.Regression{
			Kind: model.MissesPool, Workload: w, Cluster: cluster, Pool: change.Pool.Name,
			Taint: reason.Taint, Span: w.Span, Why: reason.String(),
		}
		sameName := func(pool *model.Pool) bool { return pool.Name == change.Pool.Name }
		if at := slices.IndexFunc(old.Pools, sameName); at >= 0 {
			regression.InPool = true
			regression.Span = cmp.Or(changedInPool(old.Pools[at], change.Pool, reason), change.Pool.Span)
		}
		regressions = append(regressions, regression)
	}
	return regressions
}

// covered reports whether a DaemonSet ran on every pool, but for those of another os or arch and those without nodes.
func (c *comparer) covered(old side) bool {
	if !slices.Contains(old.workload.Tie.Candidates, old.cluster) {
		return false
	}
	pod := placement.Admit(old.workload, old.cluster)
	for i := range c.results(old).verdicts.Where(func(result placement.Result) bool { return !result.Lands() }) {
		if !slices.ContainsFunc(pod.Explain(old.cluster.Pools[i]), rulesOut) {
			return false
		}
	}
	return c.lands(old)
}

// rulesOut holds for an obstacle that makes a pool none of the DaemonSet's business.
func rulesOut(reason placement.Reason) bool {
	if reason.Verdict != placement.Blocked || reason.Taint != nil {
		return false
	}
	if reason.Requirement == nil {
		return true
	}
	key := placement.CurrentKey(reason.Requirement.Key.Text)
	return key == "kubernetes.io/os" || key == "kubernetes.io/arch"
}

// oversight returns what keeps a DaemonSet from a pool, unless that is on purpose.
// A label that the pool lacks counts only if the selector was meant for all pools.
func oversight(pod *placement.Pod, pool *model.Pool, selectsAll bool) (found placement.Reason, missed bool) {
	for _, reason := range pod.Explain(pool) {
		isTransient := reason.Taint != nil && reason.Taint.Transient
		switch {
		case reason.Verdict != placement.Blocked || isTransient:
		case rulesOut(reason), reason.Taint == nil && !selectsAll, reason.Taint == nil && !lacksOwnLabel(reason):
			return found, false
		case !missed:
			found, missed = reason, true
		}
	}
	return found, missed
}

// lacksOwnLabel holds when a requirement asks for a label that the pool lacks, and that only its spec could give it.
func lacksOwnLabel(reason placement.Reason) bool {
	return reason.Label.State == model.LabelAbsent && !placement.SetAtRunTime(reason.Requirement.Key.Text)
}
