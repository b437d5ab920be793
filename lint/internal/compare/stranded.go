package compare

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

func (f fit) isNamed() bool { return f.pod().Names(f.pool) }

// stranded returns a regression for each cluster in which the change leaves a workload without the pool that it had.
func (c *comparer) stranded(h history) (regressions []model.Regression) {
	w := h.now
	mayRun := false
	var lost []fit
	for _, cluster := range h.clusters {
		old, now := side{h.was, cluster}, side{w, c.later[cluster]}
		switch {
		case !c.lands(old):
			if before := c.results(old); c.results(now).stuck && len(before.open()) > 0 {
				lost = append(lost, fit{old, cluster.Pools[before.verdicts.First(placement.Result.MayLand)]})
			}
		case c.lands(now) || c.mayStay(old, now):
			mayRun = true
		default:
			lost = append(lost, c.bestFit(old))
		}
	}
	if len(lost) == 0 || c.mayFollowNewPool(w) {
		return nil
	}
	mayRun = mayRun || slices.ContainsFunc(w.Tie.Clusters, func(in *model.Cluster) bool { return c.lands(side{w, in}) })
	for _, had := range lost {
		regression := c.blame(had, w)
		if mayHaveRunElsewhere := !had.cluster.Closed() && w.RunsOn == nil; mayHaveRunElsewhere && !c.lands(had.side) {
			regression.Doubts = append(regression.Doubts, mayNotRun("its earlier verdict was not known"))
		}
		if !mayRun || c.needs(h, had, regression) {
			regressions = append(regressions, regression)
		}
	}
	return regressions
}

// needs reports whether a lost pool is a harm although the workload may run in another cluster.
func (c *comparer) needs(h history, had fit, regression model.Regression) bool {
	lostNamedPool := regression.InPool && had.isNamed()
	if c.later[had.cluster] == nil {
		// Without a tie, a cluster that is gone as a whole may never have been this workload's.
		return lostNamedPool && h.was.Tie.InEach && !h.now.Tie.InEach
	}
	staysTied := h.tie.InEach && h.now.Tie.InEach
	return lostNamedPool || staysTied
}

// bestFit prefers a pool that the workload named.
func (c *comparer) bestFit(old side) fit {
	verdicts := c.results(old).verdicts
	for i := range verdicts.Where(placement.Result.Lands) {
		if each := (fit{old, old.cluster.Pools[i]}); each.isNamed() {
			return each
		}
	}
	return fit{old, old.cluster.Pools[verdicts.First(placement.Result.Lands)]}
}

// mayStay reports whether a cluster in which the workload lands on no pool may have room that the files do not show.
// A pool whose labels were unknown all along is no such room, unless the workload now asks for something else.
func (c *comparer) mayStay(old, now side) bool {
	if now.cluster == nil {
		return false
	}
	before, after := c.results(old), c.results(now)
	for i, result := range after.verdicts.Where(placement.Result.MayLand) {
		newlyUnknown := before.on(now.cluster.Pools[i].Name).Verdict != placement.Unknown
		if newlyUnknown || result.Selector.Lands() || aimsElsewhere(old.workload, now.workload) {
			return true
		}
	}
	// No pool that is made on demand can have the name of a known one.
	w := now.workload
	return placement.NeedsNoPool(w, now.cluster) && !placement.Admit(w, old.cluster).SelectsByPoolName()
}

// aimsElsewhere reports whether a selector changed by more than a typo.
func aimsElsewhere(was, w *model.Workload) bool {
	old, now := selection(was), selection(w)
	lost, gained := strings.Join(subtract(old, now), ","), strings.Join(subtract(now, old), ",")
	return gained != "" && !spelling.Typo(lost, gained)
}

func selection(w *model.Workload) []string {
	entries := slices.Clone(w.NodeSelector)
	for _, term := range w.Required {
		entries = slices.Concat(entries, term.Expressions, term.Fields)
	}
	return described(entries)
}

// mayFollowNewPool reports whether an untied workload lands on a pool that is new to its cluster, as a moved one is.
func (c *comparer) mayFollowNewPool(w *model.Workload) bool {
	return !w.Tie.InEach && slices.ContainsFunc(w.Tie.Clusters, func(cluster *model.Cluster) bool {
		for i := range c.results(side{w, cluster}).verdicts.Where(placement.Result.Lands) {
			if c.isAdded(cluster, cluster.Pools[i]) {
				return true
			}
		}
		return false
	})
}
