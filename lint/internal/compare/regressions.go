package compare

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// history is a workload before and after the change.
type history struct {
	was, now *model.Workload
	// clusters are the earlier ones that it ran in and has not left, and tie is the evidence of that.
	clusters []*model.Cluster
	tie      *model.Tie
}

// isShown reports whether something shows which clusters a workload runs in.
func isShown(tie *model.Tie) bool {
	isUnproven := tie.Doubt != nil && tie.Doubt.Allows < model.Warning
	return len(tie.Clusters) > 0 && !isUnproven
}

// historyOf prefers the earlier evidence, since the change may take away the very pool that the workload named.
func (c *comparer) historyOf(was, w *model.Workload) history {
	h := history{was: was, now: w, tie: &was.Tie}
	hasLeft := func(old *model.Cluster) bool { return side{w, c.later[old]}.hasLeft() }
	h.clusters = list.Without(was.Tie.Clusters, hasLeft)
	if isShown(&was.Tie) || !isShown(&w.Tie) {
		return h
	}
	isInToday := func(old *model.Cluster) bool { return slices.Contains(w.Tie.Clusters, c.later[old]) }
	if shown := list.Filter(h.clusters, isInToday); shown != nil {
		h.clusters, h.tie = shown, &w.Tie
	}
	return h
}

// regressionsOf finds none unless each workload that this one may have been has some.
func (c *comparer) regressionsOf(p pair) (found []model.Regression) {
	for _, was := range p.predecessors {
		if h := c.historyOf(was, p.workload); len(h.clusters) > 0 {
			if found = c.regressionsIn(h); len(found) == 0 {
				return nil
			}
		}
	}
	return found
}

func (c *comparer) regressionsIn(h history) []model.Regression {
	found := c.stranded(h)
	if h.now.Kind == "DaemonSet" && len(found) == 0 {
		found = c.missedPools(h)
	}
	if len(found) == 0 {
		found = c.shutOut(h)
	}
	found = append(found, c.evictions(h)...)
	harmed := map[*model.Cluster]bool{}
	for _, each := range found {
		harmed[each.Cluster] = true
	}
	isInAll := len(harmed) == len(h.clusters)
	for i, each := range found {
		found[i].Doubts = slices.Concat(each.Doubts, newDoubts(h), c.doubtOfTie(h, each, isInAll))
	}
	return found
}

// doubtOfTie limits a regression to what is known of the workload's cluster. Where it runs in one of several, the harm
// must be in all, or on a pool that it named.
func (c *comparer) doubtOfTie(h history, r model.Regression, isInAll bool) []model.Doubt {
	isOnNamedPool := func() bool {
		old := side{h.was, c.earlierSelf(r.Cluster)}
		isNamed := func(position int) bool { return fit{old, old.cluster.Pools[position]}.isNamed() }
		return slices.ContainsFunc(c.indexOf(old.cluster).byName[r.Pool], isNamed)
	}
	switch {
	case slices.Contains(h.now.RunsOn, r.Pool):
		return nil
	case !isShown(h.tie):
		return []model.Doubt{*h.tie.Doubt}
	case h.tie.InEach, isInAll, r.InPool && isOnNamedPool():
		return nil
	}
	return []model.Doubt{{
		Kind: model.DoubtWhichCluster, Why: "if it runs in cluster " + r.Cluster.Name,
		Remedy: model.RemedyListWorkloads, Allows: model.Note,
	}}
}

// newDoubts leaves out the doubts that the earlier revision settles: the workload had its pool in spite of them.
func newDoubts(h history) []model.Doubt {
	old := placement.WorkloadDoubts(h.was)
	doubts := slices.DeleteFunc(placement.WorkloadDoubts(h.now), func(doubt model.Doubt) bool {
		return slices.ContainsFunc(old, func(other model.Doubt) bool { return other.Kind == doubt.Kind })
	})
	if !placement.Placed(h.was) || !placement.Placed(h.now) {
		doubts = append(doubts, mayNotRun("its operator or chart may choose its nodes"))
	}
	return doubts
}

// mayNotRun returns the doubt that a workload ever had pods on a pool.
func mayNotRun(why string) model.Doubt {
	return model.Doubt{Kind: "may-not-run", Why: why, Allows: model.Note}
}
