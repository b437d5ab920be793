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
	// Span is zero if the pool is gone, with all others of its file.
	Span model.Span
	Why  string
}

// Edits finds the edits to pools that findings follow from.
type Edits struct {
	*comparer
	// changes holds those of each cluster, by its name.
	changes map[string][]*PoolChange
	// onLine holds the first edit on each line, by its position among all.
	onLine    map[lineIn]int
	all       []Edit
	workloads map[model.Object][]*model.Workload
}

type lineIn struct {
	cluster, file string
	line          int
}

// Edits indexes the edits to pools.
func (c Comparison) Edits() Edits {
	e := Edits{comparer: c.comparer, changes: map[string][]*PoolChange{}, onLine: map[lineIn]int{}}
	e.workloads = map[model.Object][]*model.Workload{}
	for _, each := range c.pairs {
		e.workloads[each.workload.Object] = append(e.workloads[each.workload.Object], each.workload)
	}
	for i, change := range c.Pools {
		// The first pools of a cluster only show what was wrong with its workloads before.
		if old := c.earlier[change.Cluster]; old == nil || len(old.Pools) == 0 {
			continue
		}
		e.changes[change.Cluster.Name] = append(e.changes[change.Cluster.Name], &c.Pools[i])
		for _, edit := range change.edits {
			at := lineIn{change.Cluster.Name, edit.Span.File, edit.Span.Line}
			// What points at the pool beside a removed one need not follow from the removal.
			isRemoval := change.State == Removed && edit == change.edits[len(change.edits)-1]
			if _, seen := e.onLine[at]; !seen && !isRemoval && !edit.Span.IsZero() {
				e.onLine[at], e.all = len(e.all), append(e.all, edit)
			}
		}
	}
	return e
}

// Behind returns the edit that a finding follows from, which says that the pools fail some pods.
func (e Edits) Behind(f model.Finding) (Edit, bool) {
	workloads := e.workloads[f.Object]
	isEdited := func(cluster string) bool { return len(e.changes[cluster]) > 0 }
	isNew := func(w *model.Workload) bool { return len(e.predecessors(w)) == 0 }
	if !slices.ContainsFunc(f.Clusters, isEdited) || slices.ContainsFunc(workloads, isNew) {
		return Edit{}, false
	}
	for _, w := range workloads {
		for _, r := range e.harms[w] {
			if r.Kind == model.Stranded && f.PerWorkload && slices.Contains(f.Clusters, r.Cluster.Name) {
				return Edit{r.Pool, r.Span, r.Why}, r.InPool
			}
		}
	}
	if first := e.firstPointedAt(f); first < len(e.all) {
		return e.all[first], true
	}
	for _, cluster := range f.Clusters {
		for _, change := range e.changes[cluster] {
			isCrowded := func(w *model.Workload) bool { return e.takesRoomOf(w, change) }
			takesRoom := change.harms || change.State == Removed || change.Pool.Object == f.Object
			crowdsCluster := takesRoom && len(workloads) == 0
			if crowdsCluster || slices.ContainsFunc(workloads, isCrowded) {
				return change.edits[0], true
			}
		}
	}
	return Edit{}, false
}

// firstPointedAt returns the position of the first edit on one of a finding's lines, or else the number of edits.
func (e Edits) firstPointedAt(f model.Finding) int {
	first := len(e.all)
	for _, place := range append(slices.Clip(f.Related), model.Related{Span: f.Span}) {
		for _, cluster := range f.Clusters {
			if at, found := e.onLine[lineIn{cluster, place.Span.File, place.Span.Line}]; found {
				first = min(first, at)
			}
		}
	}
	return first
}

// takesRoomOf reports whether a change keeps today's pod from a pool, or gives other machines to one that wants as much
// as it did.
func (c *comparer) takesRoomOf(w *model.Workload, change *PoolChange) bool {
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
