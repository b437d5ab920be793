package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// daemonShare remembers the DaemonSets that take a share of each node.
type daemonShare struct {
	mutex sync.Mutex
	// landing holds those that land on each pool, and byPool those of them that run on all its nodes.
	landing map[clusterPool][]*model.Workload
	byPool  map[clusterPool]placement.Daemons
	// shortages holds an answer for all workloads that are scheduled alike and ask for the same.
	shortages sync.Map
}

type shortageKey struct {
	row   *placement.Verdicts
	pool  int
	needs string
}

type clusterPool struct {
	cluster *model.Cluster
	pool    int
}

// daemonsOn returns the DaemonSets that run on every node of a pool.
func (c *Checker) daemonsOn(cluster *model.Cluster, pool int) placement.Daemons {
	share := &c.daemonShare
	share.mutex.Lock()
	defer share.mutex.Unlock()
	if share.byPool == nil {
		share.landing, share.byPool = c.certainDaemons(), map[clusterPool]placement.Daemons{}
	}
	if known, found := share.byPool[clusterPool{cluster, pool}]; found {
		return known
	}
	var daemons []*model.Workload
	names := map[string]bool{} // overlays may hold several forms of one DaemonSet
	for _, w := range share.landing[clusterPool{cluster, pool}] {
		if names[w.Name] {
			continue
		}
		if !slices.ContainsFunc(placement.Admit(w, cluster).Explain(cluster.Pools[pool]), picksSomeNodes) {
			daemons, names[w.Name] = append(daemons, w), true
		}
	}
	share.byPool[clusterPool{cluster, pool}] = placement.DaemonsOf(cluster, daemons)
	return share.byPool[clusterPool{cluster, pool}]
}

// shortageBesideDaemons returns what the workload lacks on a pool's nodes once their DaemonSets run, or nil.
func (p *workloadPass) shortageBesideDaemons(pod *placement.Pod, pool int) *placement.Shortage {
	key := shortageKey{row: p.row(), pool: pool}
	for _, need := range p.workload.Needs {
		key.needs += fmt.Sprintln(need.Resource, need.Amount, need.Written.Text)
	}
	known, found := p.daemonShare.shortages.Load(key)
	if !found {
		known = pod.Shortage(p.cluster.Pools[pool], p.daemonsOn(p.cluster, pool))
		p.daemonShare.shortages.Store(key, known)
	}
	shared, _ := known.(*placement.Shortage)
	if shared == nil {
		return nil
	}
	own := *shared
	for _, need := range p.workload.Needs {
		if need.Resource == own.Need.Resource {
			own.Need.Written = need.Written
		}
	}
	return &own
}

// relatedDaemons points at the first few, since every workload of a crowded pool repeats them.
func relatedDaemons(daemons placement.Daemons) []model.Related {
	const most = 5
	var related []model.Related
	for _, daemon := range daemons.Workloads[:min(most, len(daemons.Workloads))] {
		related = append(related, model.Related{Span: daemon.Span, Message: daemon.Title() + " runs on each node"})
	}
	if others := len(daemons.Workloads) - most; others > 0 {
		related[most-1].Message += fmt.Sprintf(", with %d more", others)
	}
	return related
}

// certainDaemons returns the DaemonSets that the files show to be in a cluster, by the pools on which they land.
func (c *Checker) certainDaemons() map[clusterPool][]*model.Workload {
	landing := map[clusterPool][]*model.Workload{}
	for _, w := range c.inventory.Workloads {
		if !w.IsDaemonSet() || w.Tie.IsUndecided() || model.Ceiling(placement.WorkloadDoubts(w)) < model.Warning {
			continue
		}
		for _, cluster := range w.Tie.Clusters {
			for pool := range c.table.Verdicts(w, cluster).Where(placement.Result.Lands) {
				landing[clusterPool{cluster, pool}] = append(landing[clusterPool{cluster, pool}], w)
			}
		}
	}
	return landing
}

// picksSomeNodes reports whether a selector entry may hold on only some nodes of a pool.
func picksSomeNodes(reason placement.Reason) bool {
	label := reason.Label
	varies := label.Optional || label.State == model.LabelOpen || len(label.Values) > 1
	return reason.Requirement != nil && varies
}
