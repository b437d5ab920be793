package compare

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// A workload is stranded on either of two proofs. becomesStuck rests on the later side: every known pool blocks it.
// lostPools rests on the earlier side: it had a pool, and nothing takes that pool's place. Only the second has a token
// to blame, and so gives a regression.

// becomesStuck reports whether every known pool of a cluster blocks the workload, which was not so before.
func (c *comparer) becomesStuck(old, now side) bool {
	if !c.results(now).stuck || c.results(old).stuck {
		return false
	}
	if old.workload != nil {
		return true
	}
	// A new workload may be meant for a pool that is not known or, without a tie, for another cluster.
	w := now.workload
	isStuckIn := func(cluster *model.Cluster) bool { return c.results(side{w, cluster}).stuck }
	isMeantForIt := w.Tie.InEach || list.All(w.Tie.Candidates, isStuckIn)
	return isMeantForIt && now.cluster.Closed()
}

// fit is a pool that a workload could land on before the change.
type fit struct {
	side
	pool *model.Pool
}

func (f fit) isNamed() bool { return f.pod().Names(f.pool) }

// lostPools returns, for each cluster in which the workload has no pool left, the best that it had.
// It also reports whether the workload may still run in some cluster.
func (c *comparer) lostPools(was, w *model.Workload) (lost []fit, mayRun bool) {
	mayRun = slices.ContainsFunc(w.Tie.Candidates, func(cluster *model.Cluster) bool { return c.lands(side{w, cluster}) })
	for _, cluster := range was.Tie.Candidates {
		old, now := side{was, cluster}, side{w, c.later[cluster]}
		switch {
		case now.hasLeft() || !c.lands(old):
		case c.lands(now) || c.mayStay(old, now):
			mayRun = true
		default:
			lost = append(lost, c.bestFit(old))
		}
	}
	return lost, mayRun
}

// stranded returns a regression for each cluster in which the change leaves a workload without the pool that it had.
func (c *comparer) stranded(was, w *model.Workload) []model.Regression {
	lost, mayRun := c.lostPools(was, w)
	if len(lost) == 0 || c.mayFollowNewPool(w) {
		return nil
	}
	var regressions []model.Regression
	for _, had := range lost {
		if regression := c.blame(had, w); !mayRun || c.needs(had, regression) {
			regressions = append(regressions, regression)
		}
	}
	return regressions
}

// needs reports whether a lost pool is a harm although the workload may run in another cluster.
func (c *comparer) needs(had fit, regression model.Regression) bool {
	was, w, cluster := had.workload, regression.Workload, c.later[had.cluster]
	lostNamedPool := regression.InPool && had.isNamed()
	if cluster == nil {
		// Without a tie, a cluster that is gone as a whole may never have been this workload's.
		return lostNamedPool && was.Tie.InEach && !w.Tie.InEach
	}
	staysTied := was.Tie.InEach && w.Tie.InEach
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
	return !w.Tie.InEach && slices.ContainsFunc(c.pools, func(change PoolChange) bool {
		return change.State == Added && c.results(side{w, change.Cluster}).on(change.Pool.Name).Lands()
	})
}
