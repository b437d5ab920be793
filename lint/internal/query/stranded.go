package query

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// fit is a pool that a workload could land on before the change.
type fit struct {
	side
	pool *model.Pool
}

func (f fit) reasons() []placement.Reason {
	return placement.Admit(replacement(f.workload), f.cluster).Explain(f.pool)
}

func (f fit) named() bool { return placement.Admit(replacement(f.workload), f.cluster).Names(f.pool) }

func lands(result placement.Result) bool { return result.Verdict.Lands() }

func (r *revisions) landsIn(w *model.Workload, cluster *model.Cluster) bool {
	return cluster != nil && r.byPool(w, cluster).verdicts.Best.Lands()
}

// stranded returns a regression for each cluster in which the change leaves a workload without the pool that it had.
func (r *revisions) stranded(was, w *model.Workload) []model.Regression {
	var lost []fit
	nowhere := !slices.ContainsFunc(w.Clusters, func(cluster *model.Cluster) bool { return r.landsIn(w, cluster) })
	for _, old := range was.Clusters {
		now := r.later[old]
		left := w.Tied && now != nil && !slices.Contains(w.Clusters, now)
		switch {
		case left || !r.landsIn(was, old):
		case r.landsIn(w, now) || r.mayStay(side{was, old}, side{w, now}):
			nowhere = false
		default:
			lost = append(lost, r.bestFit(was, old))
		}
	}
	if len(lost) == 0 || !w.Tied && r.followsNewPool(w) {
		return nil
	}
	var regressions []model.Regression
	for _, had := range lost {
		regression := r.blame(had, w)
		tied := was.Tied && (!w.Tied || r.later[had.cluster] != nil)
		// Without a tie, a cluster that is gone as a whole may never have been this workload's.
		lostNamedPool := regression.InPool && had.named() && (r.later[had.cluster] != nil || tied)
		if nowhere || lostNamedPool || tied && slices.Contains(w.Clusters, r.later[had.cluster]) && w.Tied {
			regressions = append(regressions, regression)
		}
	}
	return regressions
}

// bestFit prefers a pool that the workload named.
func (r *revisions) bestFit(was *model.Workload, cluster *model.Cluster) fit {
	verdicts := r.byPool(was, cluster).verdicts
	for i := range verdicts.Where(lands) {
		if each := (fit{side{was, cluster}, cluster.Pools[i]}); each.named() {
			return each
		}
	}
	return fit{side{was, cluster}, cluster.Pools[verdicts.First(lands)]}
}

// mayStay reports whether a cluster in which the workload lands on no pool may still have room that the files do not show.
// A pool whose labels were unknown all along is no such room, unless the workload now asks for something else.
func (r *revisions) mayStay(old, now side) bool {
	if now.cluster == nil {
		return false
	}
	before, after := r.byPool(old.workload, old.cluster), r.byPool(now.workload, now.cluster)
	for i, result := range after.verdicts.Where(func(each placement.Result) bool { return each.Verdict == placement.Unknown }) {
		newlyUnknown := before.on(now.cluster.Pools[i].Name).Verdict != placement.Unknown
		if newlyUnknown || result.Selector.Lands() || aimsElsewhere(old.workload, now.workload) {
			return true
		}
	}
	return placement.NeedsNoPool(now.workload, now.cluster) && !placement.Admit(now.workload, old.cluster).SelectsByPoolName()
}

// aimsElsewhere reports whether a selector changed by more than a typo.
func aimsElsewhere(was, w *model.Workload) bool {
	old, now := selection(was), selection(w)
	lost, gained := strings.Join(without(old, now), ","), strings.Join(without(now, old), ",")
	return gained != "" && !spelling.Typo(lost, gained)
}

func selection(w *model.Workload) []string {
	entries := slices.Clone(w.NodeSelector)
	for _, term := range w.Required {
		entries = slices.Concat(entries, term.Expressions, term.Fields)
	}
	return described(entries)
}

// followsNewPool reports whether the workload may land on a pool that is new to its cluster, as one that was moved is.
func (r *revisions) followsNewPool(w *model.Workload) bool {
	return slices.ContainsFunc(r.pools, func(change PoolChange) bool {
		return change.State == Added && lands(r.byPool(w, change.Cluster).on(change.Pool.Name))
	})
}
