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
	mutex     sync.Mutex
	byCluster map[*model.Cluster][]*model.Workload
	byPool    map[clusterPool]placement.Daemons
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
		share.byCluster, share.byPool = certainDaemons(c.inventory), map[clusterPool]placement.Daemons{}
	}
	if known, found := share.byPool[clusterPool{cluster, pool}]; found {
		return known
	}
	var daemons []*model.Workload
	names := map[string]bool{} // overlays may hold several forms of one DaemonSet
	for _, w := range share.byCluster[cluster] {
		if names[w.Name] || !c.table.Verdicts(w, cluster).On(pool).Lands() {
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

// certainDaemons returns the DaemonSets that the files show to be in each cluster.
func certainDaemons(inventory *model.Inventory) map[*model.Cluster][]*model.Workload {
	byCluster := map[*model.Cluster][]*model.Workload{}
	for _, w := range inventory.Workloads {
		if !w.IsDaemonSet() || w.Tie.IsUndecided() || model.Ceiling(placement.WorkloadDoubts(w)) < model.Warning {
			continue
		}
		for _, cluster := range w.Tie.Clusters {
			byCluster[cluster] = append(byCluster[cluster], w)
		}
	}
	return byCluster
}

// picksSomeNodes reports whether a selector entry may hold on only some nodes of a pool.
func picksSomeNodes(reason placement.Reason) bool {
	label := reason.Label
	varies := label.Optional || label.State == model.LabelOpen || len(label.Values) > 1
	return reason.Requirement != nil && varies
}
