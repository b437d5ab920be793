package compare

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// replacement returns the pod that a controller would make in place of a running one.
func replacement(w *model.Workload) *model.Workload {
	if !w.Controlled {
		return w
	}
	unbound := *w
	unbound.NodeName = model.Value{}
	return &unbound
}

func (s side) pod() *placement.Pod { return placement.Admit(replacement(s.workload), s.cluster) }

// hasLeft reports whether the workload is known not to be in the cluster, which exists. A selector that names another
// cluster's pools shows less than a path does, since the change may have taken this cluster's pool away.
func (s side) hasLeft() bool {
	possible := s.workload.Tie.Candidates
	if s.workload.Tie.Path != "" {
		possible = s.workload.Tie.Clusters
	}
	return s.cluster != nil && !slices.Contains(possible, s.cluster)
}

func (c *comparer) lands(s side) bool { return s.cluster != nil && c.results(s).verdicts.Best.Lands() }

// clusterIndex holds what is looked up in one cluster of either side.
type clusterIndex struct {
	table    *placement.Table
	verdicts map[*model.Workload]*placement.Verdicts
	// byName holds the positions of its pools, and addedAt those that are new, by where they are written.
	byName  map[string][]int
	addedAt map[model.Span]*model.Pool
	// evicting holds the positions of the pools that gain a taint which may evict, in order.
	evicting []int
}

func startOf(at model.Span) model.Span {
	return model.Span{File: at.File, Line: at.Line, Column: at.Column}
}

func (c *comparer) indexOf(cluster *model.Cluster) *clusterIndex {
	if known, found := c.indexes[cluster]; found {
		return known
	}
	index := &clusterIndex{
		table: c.after.Table, verdicts: map[*model.Workload]*placement.Verdicts{},
		byName: map[string][]int{}, addedAt: map[model.Span]*model.Pool{},
	}
	if c.later[cluster] != nil && c.later[cluster] != cluster {
		index.table = c.before.Table
	}
	for i, pool := range cluster.Pools {
		index.byName[pool.Name] = append(index.byName[pool.Name], i)
		if at := startOf(pool.Span); c.isAdded(cluster, pool) && index.addedAt[at] == nil {
			index.addedAt[at] = pool
		}
	}
	if old := c.earlier[cluster]; old != nil {
		index.evicting = newlyEvicting(old, cluster)
	}
	c.indexes[cluster] = index
	return index
}

// poolResults holds a workload's results by the names of pools. It is zero if the workload or the cluster is absent.
type poolResults struct {
	pools     []*model.Pool
	positions map[string][]int
	verdicts  *placement.Verdicts
	// stuck is set when every pool blocks the workload, and it needs one.
	stuck bool
}

func (c *comparer) results(s side) poolResults {
	w, cluster := s.workload, s.cluster
	if w == nil || cluster == nil {
		return poolResults{}
	}
	index := c.indexOf(cluster)
	verdicts := index.verdicts[w]
	if verdicts == nil {
		verdicts = index.table.Verdicts(replacement(w), cluster)
		index.verdicts[w] = verdicts
	}
	stuck := verdicts.Best == placement.Blocked && !placement.NeedsNoPool(w, cluster)
	return poolResults{pools: cluster.Pools, positions: index.byName, verdicts: verdicts, stuck: stuck}
}

// on returns the best result under a name, since several pools may share one. A pool that does not exist blocks.
func (r poolResults) on(name string) placement.Result {
	best := placement.Result{Verdict: placement.Blocked, Selector: placement.Blocked}
	for i, position := range r.positions[name] {
		if result := r.verdicts.On(position); i == 0 || result.Verdict < best.Verdict {
			best = result
		}
	}
	return best
}

// named returns the first pool of a name, or nil.
func (r poolResults) named(name string) *model.Pool {
	if positions := r.positions[name]; positions != nil {
		return r.pools[positions[0]]
	}
	return nil
}

// open returns the names of the pools that do not block the workload.
func (r poolResults) open() []string {
	if r.verdicts == nil {
		return nil
	}
	var names []string
	for i := range r.verdicts.Where(placement.Result.MayLand) {
		names = append(names, r.pools[i].Name)
	}
	return names
}
