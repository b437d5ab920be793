package compare

import (
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Edit is a change to one token of a pool.
type Edit struct {
	Pool string
	// Span is zero if the pool is gone.
	Span model.Span
	Why  string
}

// EditBehind returns the edit that a finding follows from, which says that the pools fail some pods.
func (c Comparison) EditBehind(f model.Finding) (Edit, bool) {
	changes := list.Filter(c.Pools, func(each PoolChange) bool {
		// The first pools of a cluster only show what was wrong with its workloads before.
		old := c.earlier[each.Cluster]
		return old != nil && len(old.Pools) > 0 && slices.Contains(f.Clusters, each.Cluster.Name)
	})
	workloads := list.Filter(c.now[identityOf(f.Object)], func(w *model.Workload) bool { return w.Object == f.Object })
	old := list.Filter(workloads, func(w *model.Workload) bool { return len(c.predecessors(w)) > 0 })
	if len(changes) == 0 || len(old) < len(workloads) {
		return Edit{}, false
	}
	for _, w := range old {
		for _, r := range c.harms[w] {
			if r.Kind == model.Stranded && f.PerWorkload && slices.Contains(f.Clusters, r.Cluster.Name) {
				return Edit{r.Pool, r.Span, r.Why}, r.InPool
			}
		}
	}
	for _, change := range changes {
		isNamed := func(edit Edit) bool { return pointsAt(f, edit.Span) }
		if at := slices.IndexFunc(change.edits, isNamed); at >= 0 {
			return change.edits[at], true
		}
	}
	for _, change := range changes {
		crowdsWorkload := slices.ContainsFunc(old, func(w *model.Workload) bool { return c.takesRoomOf(w, change) })
		takesRoom := change.harms || change.State == Removed || change.Pool.Object == f.Object
		crowdsCluster := takesRoom && len(old) == 0
		if crowdsWorkload || crowdsCluster {
			return change.edits[0], true
		}
	}
	return Edit{}, false
}

func pointsAt(f model.Finding, at model.Span) bool {
	isThere := func(place model.Related) bool { return place.Span.File == at.File && place.Span.Line == at.Line }
	return !at.IsZero() && slices.ContainsFunc(append(slices.Clip(f.Related), model.Related{Span: f.Span}), isThere)
}

// takesRoomOf reports whether a change keeps today's pod from a pool, or gives other machines to one that wants as much
// as it did.
func (c *comparer) takesRoomOf(w *model.Workload, change PoolChange) bool {
	before, after := c.results(side{w, c.earlier[change.Cluster]}), c.results(side{w, change.Cluster})
	name := change.Pool.Name
	switch {
	case !before.on(name).MayLand():
		return false
	case !after.on(name).MayLand():
		return true
	}
	isResized := !slices.Equal(wordsOf(sizeTraits(&before.named(name).Size)), wordsOf(sizeTraits(&change.Pool.Size)))
	return isResized && list.All(c.predecessors(w), func(was *model.Workload) bool {
		return maps.Equal(was.Requests, w.Requests) && was.Replicas.Text == w.Replicas.Text
	})
}

// noteHarms puts first, among a pool's edits, those that a regression blames, so that all findings agree on a token.
func (c *comparer) noteHarms(regressions []model.Regression) {
	blamed := map[poolIn][]Edit{}
	for _, r := range regressions {
		key := poolIn{r.Cluster, r.Pool}
		isKnown := slices.ContainsFunc(blamed[key], func(edit Edit) bool { return edit.Span == r.Span })
		if r.InPool && !isKnown {
			blamed[key] = append(blamed[key], Edit{r.Pool, r.Span, r.Why})
		}
	}
	for i, change := range c.pools {
		first := blamed[poolIn{change.Cluster, change.Pool.Name}]
		c.pools[i].edits, c.pools[i].harms = slices.Concat(first, change.edits), len(first) > 0
	}
}
