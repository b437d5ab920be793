package compare

import (
	"cmp"
	"slices"
	"sync"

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
	// Causes are the regressions behind Stranded, Evicted and Misses.
	Causes []model.Regression
}

// Harms reports whether the workload is stranded or evicted, or misses a pool.
func (c Change) Harms() bool { return len(c.Causes) > 0 }

func (c Change) hasEffect() bool {
	return c.Harms() || c.MayBeStranded || len(c.Gained)+len(c.Lost)+len(c.MayBeEvicted) > 0
}

// side is a workload in a cluster, before or after. Either is nil where it does not exist.
type side struct {
	workload *model.Workload
	cluster  *model.Cluster
}

// Changes returns those that have some effect, which takes a step for each workload on each pool. A workload that is
// gone has none. findings are the new ones: they tell of stranded workloads that had no pool to lose.
func (c Comparison) Changes(findings []model.Finding) (changes []Change) {
	stranding := map[model.Object][]model.Finding{}
	for _, f := range findings {
		if f.PerWorkload && !f.Regressed && f.Severity >= model.Warning {
			stranding[f.Object] = append(stranding[f.Object], f)
		}
	}
	namesakes := sync.OnceValue(func() map[identity][]*model.Workload { return groupBy(c.old, nameOf) })
	for _, each := range c.pairs {
		w := each.workload
		harmed := list.Map(c.harms[w], func(each model.Regression) *model.Cluster { return each.Cluster })
		for _, cluster := range list.Distinct(slices.Concat(w.Tie.Clusters, harmed)) {
			old := side{firstIn(c.earlier[cluster], each.predecessors), c.earlier[cluster]}
			if old.workload == nil {
				old.workload = firstIn(old.cluster, namesakes()[nameOf(w)])
			}
			if change := c.change(old, side{w, cluster}, stranding[w.Object]); change.hasEffect() {
				changes = append(changes, change)
			}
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

func (c *comparer) change(old, now side, stranding []model.Finding) Change {
	w, cluster := now.workload, now.cluster
	change := Change{Workload: w, Cluster: cluster}
	for _, regression := range c.harms[w] {
		if regression.Cluster == cluster {
			change.add(regression)
		}
	}
	if !slices.Contains(w.Tie.Candidates, cluster) { // it is gone
		return change
	}
	before, after := c.results(old), c.results(now)
	change.New = old.workload == nil
	for _, f := range stranding {
		if after.stuck && !change.Stranded && slices.Contains(f.Clusters, cluster.Name) {
			change.add(model.Regression{Kind: model.Stranded, Span: f.Span, Why: cmp.Or(f.Label, "it fits no pool")})
		}
	}
	if !placement.Placed(w) {
		return change
	}
	for _, pool := range poolsAtStake(change, before, after) {
		switch was, is := before.on(pool), after.on(pool); {
		case is.Lands() && !was.MayLand():
			change.Gained = append(change.Gained, pool)
		case was.Lands() && !is.MayLand():
			change.Lost = append(change.Lost, pool)
		}
	}
	change.Lost = list.SortedSet(change.Lost)
	return change
}

// add records a harm. A pool that the workload is shut out of is only among the lost ones.
func (c *Change) add(r model.Regression) {
	eviction := Eviction{r.Pool, r.After}
	switch {
	case !r.IsSure() && r.Kind == model.Evicted:
		c.MayBeEvicted = list.Distinct(append(c.MayBeEvicted, eviction))
	case !r.IsSure():
		c.MayBeStranded = c.MayBeStranded || r.Kind == model.Stranded
	case r.Kind == model.Evicted:
		c.Evicted, c.Causes = list.Distinct(append(c.Evicted, eviction)), append(c.Causes, r)
	case r.Kind == model.MissesPool:
		c.Misses, c.Causes = append(c.Misses, r.Pool), append(c.Causes, r)
	case r.Kind == model.Stranded:
		c.Stranded, c.MayBeStranded, c.Causes = true, false, append(c.Causes, r)
		if r.Pool != "" {
			c.Lost = append(c.Lost, r.Pool)
		}
	}
}

// poolsAtStake returns the sorted names of the pools on which a workload may run, before or after.
func poolsAtStake(change Change, before, after poolResults) []string {
	w := change.Workload
	if w.Controlled && !change.Stranded {
		return w.RunsOn // a running pod is on one node
	}
	return list.SortedSet(slices.Concat(w.RunsOn, before.open(), after.open()))
}
