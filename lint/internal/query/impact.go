// Package query works out the answers of why, matrix, diff and whatif.
package query

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Change is what happens to one workload in one cluster.
type Change struct {
	Workload     *model.Workload
	Cluster      *model.Cluster
	Gained, Lost []string
	// Stranded is set when it had somewhere to run, or is new, and now has nowhere.
	Stranded bool
	Evicted  []Eviction
	New      bool
	// Misses names the new and changed pools that a DaemonSet misses, which ran on all before.
	Misses []string
	// MayBeEvicted and MayBeStranded stand in where a verdict is unknown, or the pod is known only in part.
	MayBeEvicted  []Eviction
	MayBeStranded bool
}

// Eviction is that of the workload's pods on a pool, if there are any, some seconds after the change.
type Eviction struct {
	Pool  string
	After int64
}

// Harms reports whether the workload is stranded or evicted, or misses a pool.
func (c Change) Harms() bool { return c.Stranded || len(c.Evicted)+len(c.Misses) > 0 }

// side is a workload in a cluster, before or after.
type side struct {
	workload *model.Workload
	cluster  *model.Cluster
}

// comparer remembers the rows of both sides.
type comparer struct {
	table placement.Table
	// added holds the taints that a changed cluster gains.
	added map[*model.Cluster][]addedTaint
	// positions holds where each cluster has the pools of a name.
	positions map[*model.Cluster]map[string][]int
}

func newComparer() *comparer {
	return &comparer{added: map[*model.Cluster][]addedTaint{}, positions: map[*model.Cluster]map[string][]int{}}
}

// replacement returns the pod that a controller would make in place of a running one.
func replacement(w *model.Workload) *model.Workload {
	if !w.Controlled {
		return w
	}
	unbound := *w
	unbound.NodeName = model.Value{}
	return &unbound
}

// compare returns the change between two sides, and whether there is any. An unknown verdict is neither a gain nor a loss.
func (c *comparer) compare(old, now side) (Change, bool) {
	w := now.workload
	before, after := c.byPool(old.workload, old.cluster), c.byPool(w, now.cluster)
	// Today's pod on the old pools tells a new taint from a toleration that was taken away.
	onOldPools := c.byPool(w, old.cluster)
	change := Change{Workload: w, Cluster: now.cluster, New: old.workload == nil}
	// A new workload in an open cluster may be meant for a pool that is not known.
	change.Stranded = after.stuck && !before.stuck && (!change.New || now.cluster.Closed())
	for _, name := range poolsAtStake(change, before, after) {
		was, is := before.on(name), after.on(name)
		switch {
		case is.Verdict.Lands() && was.Verdict == placement.Blocked:
			change.Gained = append(change.Gained, name)
		case was.Verdict.Lands() && is.Verdict == placement.Blocked:
			change.Lost = append(change.Lost, name)
		}
		runs := runsOn(w, name, was, is)
		evicts := sooner(is, onOldPools.on(name)) || is.Verdict.Lands() && sooner(is, was)
		switch {
		case runs == placement.No:
		case evicts && runs == placement.Yes:
			change.Evicted = append(change.Evicted, Eviction{name, is.EvictedAfter})
		case evicts || is.Verdict == placement.Unknown && sooner(is, was):
			change.MayBeEvicted = append(change.MayBeEvicted, Eviction{name, is.EvictedAfter})
		case c.mayNotTolerate(old, now, name):
			change.MayBeEvicted = append(change.MayBeEvicted, Eviction{Pool: name})
		}
	}
	if !placement.Placed(w) {
		change = change.unproven()
	}
	return change, change.Harms() || change.MayBeStranded || len(change.Gained)+len(change.Lost)+len(change.MayBeEvicted) > 0
}

// unproven keeps the harm of a change as a possibility, and drops the rest.
func (c Change) unproven() Change {
	return Change{
		Workload: c.Workload, Cluster: c.Cluster, New: c.New,
		MayBeEvicted: slices.Concat(c.Evicted, c.MayBeEvicted), MayBeStranded: c.Stranded,
	}
}

// runsOn says whether the workload has pods on a pool when the change is made.
func runsOn(w *model.Workload, pool string, was, is placement.Result) placement.Match {
	switch {
	case w.Controlled && w.NodeName.Is(pool):
		return placement.Yes
	case w.Controlled || w.Waiting || was.Verdict == placement.Blocked || is.Selector == placement.Blocked:
		return placement.No
	case was.Verdict == placement.Unknown:
		return placement.Maybe
	}
	return placement.Yes
}

// mayNotTolerate reports whether a pool gains an evicting taint on which the workload's verdict is unknown.
func (c *comparer) mayNotTolerate(old, now side, pool string) bool {
	for _, added := range c.addedTaints(old.cluster, now.cluster) {
		if added.pool.Name != pool {
			continue
		}
		tests := placement.Admit(replacement(now.workload), now.cluster).Explain(added.pool)
		if slices.ContainsFunc(tests, func(test placement.Reason) bool {
			return test.Taint == added.taint && test.Verdict == placement.Unknown
		}) {
			return true
		}
	}
	return false
}

func sooner(now, before placement.Result) bool {
	return now.Evicts && (!before.Evicts || now.EvictedAfter < before.EvictedAfter)
}

// poolsAtStake returns the sorted names of the pools on which a workload may run, before or after.
func poolsAtStake(change Change, before, after poolResults) []string {
	var names []string
	w := change.Workload
	if w.Controlled && w.NodeName.Known() {
		names = append(names, w.NodeName.Text)
	}
	if w.Controlled && !change.Stranded {
		return names // a running pod is on one node
	}
	names = slices.Concat(names, before.open(), after.open())
	slices.Sort(names)
	return slices.Compact(names)
}
