package query

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Between compares two revisions. A workload that is gone is left out.
func Between(before, after *workspace.Workspace) Impact {
	r := pair(before, after)
	impact := Impact{Pools: r.pools, OutsidePools: r.outsidePools()}
	harms := map[*model.Workload][]model.Regression{}
	for _, regression := range r.regressions() {
		if regression.Kind == model.Unjudged || regression.Kind == model.Unreadable {
			impact.NoLongerJudged = append(impact.NoLongerJudged, regression)
		} else if regression.Kind != model.ShutOut { // its changes show the lost pool
			harms[regression.Workload] = append(harms[regression.Workload], regression)
		}
	}
	for _, w := range after.Inventory.Workloads {
		if !placement.HasVerdicts(w) {
			continue
		}
		changes := r.changesOf(w)
		for _, regression := range harms[w] {
			changes = r.withRegression(changes, regression)
		}
		impact.Changes = append(impact.Changes, changes...)
	}
	sides := func(cluster *model.Cluster) (_, _ *model.Cluster) { return r.earlier[cluster], cluster }
	impact.Unjudged = r.unjudged(coverage.Of(after), sides)
	return impact
}

func (r *revisions) changesOf(w *model.Workload) []Change {
	var changes []Change
	for _, cluster := range w.Clusters {
		was := side{cluster: r.earlier[cluster]}
		was.workload = predecessor(slices.Concat(r.predecessors(w), r.old[identityOf(w.Object)]), was.cluster)
		if change, differs := r.compare(was, side{w, cluster}); differs {
			changes = append(changes, change)
		}
	}
	// Without a tie, a workload that is new to a cluster need not be meant for it.
	if !w.Tied && r.mayRunSomewhere(w) {
		changes = slices.DeleteFunc(changes, func(change Change) bool { return change.New && (change.Stranded || change.MayBeStranded) })
	}
	return changes
}

// withRegression adds what the earlier revision proves to one workload's changes.
func (r *revisions) withRegression(changes []Change, regression model.Regression) []Change {
	at := slices.IndexFunc(changes, func(change Change) bool { return change.Cluster == regression.Cluster })
	if at < 0 {
		at, changes = len(changes), append(changes, Change{Workload: regression.Workload, Cluster: regression.Cluster})
	}
	change := &changes[at]
	switch {
	case regression.Kind == model.MissesPool:
		change.Misses = append(change.Misses, regression.Pool)
	case model.Ceiling(regression.Doubts) < model.Warning:
		change.MayBeStranded = !change.Stranded
	default:
		change.Stranded, change.New = true, false
		if !slices.Contains(change.Lost, regression.Pool) {
			change.Lost = append(change.Lost, regression.Pool)
		}
	}
	return changes
}

func (c *comparer) mayRunSomewhere(w *model.Workload) bool {
	return slices.ContainsFunc(w.Clusters, func(cluster *model.Cluster) bool {
		return !c.byPool(w, cluster).stuck
	})
}

// predecessor returns the first of the candidates that was in a cluster, or nil.
func predecessor(candidates []*model.Workload, cluster *model.Cluster) *model.Workload {
	for _, each := range candidates {
		if slices.Contains(each.Clusters, cluster) {
			return each
		}
	}
	return nil
}
