package compare

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Change is what happens to one workload in one cluster.
type Change struct {
	Workload *model.Workload
	// Cluster is the earlier one if it is gone.
	Cluster *model.Cluster
	// New is set when the workload was not in the cluster before.
	New          bool
	Gained, Lost []string
	// Stranded is set when it had somewhere to run, or is new, and now has nowhere.
	Stranded bool
	Evicted  []Eviction
	// Misses names the new and changed pools that a DaemonSet misses, which ran on all before.
	Misses []string
	// MayBeEvicted and MayBeStranded stand in where a verdict is unknown, or the pod is known only in part.
	MayBeEvicted  []Eviction
	MayBeStranded bool
	// Regressions point at the text that does the harm, where the earlier revision is evidence of it.
	Regressions []model.Regression
}

// Harms reports whether the workload is stranded or evicted, or misses a pool.
func (c Change) Harms() bool { return c.Stranded || len(c.Evicted)+len(c.Misses) > 0 }

func (c Change) hasEffect() bool {
	return c.Harms() || c.MayBeStranded || len(c.Gained)+len(c.Lost)+len(c.MayBeEvicted) > 0
}

// unproven keeps the harm of a change as a possibility, and drops the rest.
func (c Change) unproven() Change {
	return Change{
		Workload: c.Workload, Cluster: c.Cluster, New: c.New,
		MayBeEvicted: slices.Concat(c.Evicted, c.MayBeEvicted), MayBeStranded: c.Stranded,
	}
}

// side is a workload in a cluster, before or after. Either is nil where it does not exist.
type side struct {
	workload *model.Workload
	cluster  *model.Cluster
}

// changesOf returns a workload's change in each cluster that it meets, or has a regression in.
func (c *comparer) changesOf(w *model.Workload, regressions []model.Regression) []Change {
	in := func(cluster *model.Cluster) []model.Regression {
		return list.Filter(regressions, func(each model.Regression) bool { return each.Cluster == cluster })
	}
	candidates := slices.Concat(c.predecessors(w), c.old[identityOf(w.Object)])
	var changes []Change
	for _, cluster := range w.Tie.Candidates {
		old := side{firstIn(c.earlier[cluster], candidates), c.earlier[cluster]}
		changes = append(changes, c.change(old, side{w, cluster}, in(cluster)))
	}
	clusters := list.Map(regressions, func(each model.Regression) *model.Cluster { return each.Cluster })
	for _, cluster := range list.Distinct(clusters) {
		if !slices.Contains(w.Tie.Candidates, cluster) {
			changes = append(changes, Change{Workload: w, Cluster: cluster, Regressions: in(cluster)}.withHarms())
		}
	}
	return changes
}

// firstIn returns the first of some workloads that was in a cluster, or nil.
func firstIn(cluster *model.Cluster, workloads []*model.Workload) *model.Workload {
	for _, each := range workloads {
		if slices.Contains(each.Tie.Candidates, cluster) {
			return each
		}
	}
	return nil
}

func (c *comparer) change(old, now side, regressions []model.Regression) Change {
	w := now.workload
	before, after := c.results(old), c.results(now)
	change := Change{
		Workload: w, Cluster: now.cluster, New: old.workload == nil,
		Stranded: c.becomesStuck(old, now), Regressions: regressions,
	}
	// Today's pod on the old pools tells a new taint from a toleration that was taken away.
	onOldPools := c.results(side{w, old.cluster})
	for _, pool := range poolsAtStake(change, before, after) {
		was, is := before.on(pool), after.on(pool)
		switch {
		case is.Lands() && !was.MayLand():
			change.Gained = append(change.Gained, pool)
		case was.Lands() && !is.MayLand():
			change.Lost = append(change.Lost, pool)
		}
		runs := runsOn(w, pool, was, is)
		if runs == placement.No {
			continue
		}
		switch evicts := evictedBy(was, is, onOldPools.on(pool)); {
		case evicts == placement.Yes && runs == placement.Yes:
			change.Evicted = append(change.Evicted, Eviction{pool, is.EvictedAfter})
		case evicts != placement.No:
			change.MayBeEvicted = append(change.MayBeEvicted, Eviction{pool, is.EvictedAfter})
		case c.mayNotTolerate(now, pool):
			change.MayBeEvicted = append(change.MayBeEvicted, Eviction{Pool: pool})
		}
	}
	if !placement.Placed(w) {
		return change.unproven()
	}
	return change.withHarms()
}

// withHarms adds what its regressions prove. A pool that it is shut out of is among the lost ones already.
func (c Change) withHarms() Change {
	for _, regression := range c.Regressions {
		switch {
		case regression.Kind == model.MissesPool:
			c.Misses = append(c.Misses, regression.Pool)
		case regression.Kind != model.Stranded:
		case model.Ceiling(regression.Doubts) < model.Warning:
			c.MayBeStranded = !c.Stranded
		default:
			c.Stranded, c.New = true, false
			c.Lost = list.Distinct(append(c.Lost, regression.Pool))
		}
	}
	return c
}

// poolsAtStake returns the sorted names of the pools on which a workload may run, before or after.
func poolsAtStake(change Change, before, after poolResults) []string {
	w := change.Workload
	if w.Controlled && !change.Stranded {
		return w.RunsOn // a running pod is on one node
	}
	return list.SortedSet(slices.Concat(w.RunsOn, before.open(), after.open()))
}
