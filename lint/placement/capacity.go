package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Overload is a set of pools that have less of a resource, at their largest, than is asked of them and of no others.
type Overload struct {
	Resource   string
	Asked, Has model.Amount
	// Pools and Workloads start with the largest.
	Pools     []PoolRoom
	Workloads []*model.Workload
}

// Figures returns what is asked for and what there is: "12 CPUs" and "8".
func (o Overload) Figures() (asked, has string) {
	return describeNeed(model.Need{Resource: o.Resource, Amount: o.Asked}), roughly(o.Resource, o.Has)
}

// tenants are workloads that can use the same pools.
type tenants struct {
	// pools holds their positions in the cluster, in order.
	pools     []int
	workloads []*model.Workload
}

// Overloads holds the sums of some workloads' requests against the pools. They must all run in the cluster at once.
// It tries the pools of each workload, and then all pools together. No pool is in two overloads.
func (t *Table) Overloads(workloads []*model.Workload, cluster *model.Cluster) (found []Overload) {
	var groups []*tenants
	reported := make([]bool, len(cluster.Pools))
	for _, resource := range []string{cpu, memory} {
		ledger := ledger{resource: resource, cluster: cluster, byFirstPool: map[int][]*tenants{}}
		ledger.has = list.Map(cluster.Pools, func(pool *model.Pool) model.Amount { return capacityOf(pool, resource) })
		ledger.total = ledger.askedBy(workloads)
		if !slices.ContainsFunc(ledger.has, func(has model.Amount) bool { return has < ledger.total }) {
			continue
		}
		if groups == nil {
			groups = t.tenantsOf(workloads, cluster)
		}
		for _, pools := range ledger.enter(groups) {
			if slices.ContainsFunc(pools, func(pool int) bool { return reported[pool] }) {
				continue
			}
			if overload, exists := ledger.overloadOf(pools); exists {
				found = append(found, overload)
				for _, pool := range pools {
					reported[pool] = true
				}
			}
		}
	}
	return found
}

// tenantsOf leaves out the workloads that have no pool at all, and puts those with the fewest first.
func (t *Table) tenantsOf(workloads []*model.Workload, cluster *model.Cluster) (groups []*tenants) {
	byRow, byPools := map[*Verdicts]*tenants{}, map[string]*tenants{}
	for _, w := range workloads {
		row := t.Verdicts(w, cluster)
		if row.Best == Blocked {
			continue
		}
		if byRow[row] == nil {
			group, pod := &tenants{}, Admit(w, cluster)
			for pool, result := range row.Where(func(r Result) bool { return r.Selector != Blocked }) {
				if result.MayLand() || pod.blockedForNow(cluster.Pools[pool]) {
					group.pools = append(group.pools, pool)
				}
			}
			key := fmt.Sprint(group.pools)
			if byPools[key] == nil {
				byPools[key], groups = group, append(groups, group)
			}
			byRow[row] = byPools[key]
		}
		byRow[row].workloads = append(byRow[row].workloads, w)
	}
	slices.SortStableFunc(groups, func(a, b *tenants) int { return len(a.pools) - len(b.pools) })
	return groups
}

// ledger holds what each pool has of one resource, and who asks for it.
type ledger struct {
	resource    string
	cluster     *model.Cluster
	has         []model.Amount
	total       model.Amount
	byFirstPool map[int][]*tenants
}

// ample stands for an amount without a known bound. Sums and products stop at it.
const ample = unbounded / 2

func scaled(amount model.Amount, times int) model.Amount {
	if times > 0 && amount > ample/model.Amount(times) {
		return ample
	}
	return amount * model.Amount(times)
}

// capacityOf returns the most that all nodes of a pool can have, whatever they reserve.
func capacityOf(pool *model.Pool, resource string) model.Amount {
	size, perNode, total := &pool.Size, ample, ample
	if size.Listed && len(size.Machines) > 0 {
		perNode = 0
		for _, machine := range size.Machines {
			perNode = max(perNode, min(boundOf(size, machine, resource).most, ample))
		}
	}
	perNode = min(perNode, cmp.Or(amountIn(size.Ceiling, resource), ample))
	if nodes, _ := mostNodes(pool); nodes < many {
		total = scaled(perNode, nodes)
	}
	return min(total, cmp.Or(amountIn(size.Limits, resource), ample))
}

func (l *ledger) askedOf(w *model.Workload) model.Amount {
	return scaled(amountIn(admitNeeds(w, l.cluster), l.resource), PodsWanted(w))
}

func (l *ledger) askedBy(workloads []*model.Workload) (total model.Amount) {
	for _, w := range workloads {
		total = min(total+l.askedOf(w), ample)
	}
	return total
}

func (l *ledger) capacityOf(pools []int) (total model.Amount) {
	for _, pool := range pools {
		total = min(total+l.has[pool], ample)
	}
	return total
}

// enter returns the sets of pools to try. It leaves out a workload that is too much by itself, which Room reports.
func (l *ledger) enter(groups []*tenants) (sets [][]int) {
	all := map[int]bool{}
	for _, group := range groups {
		has := l.capacityOf(group.pools)
		if has >= l.total {
			continue
		}
		counts := func(w *model.Workload) bool { return l.askedOf(w) > 0 && l.askedOf(w) <= has }
		first := group.pools[0]
		l.byFirstPool[first] = append(l.byFirstPool[first], &tenants{group.pools, list.Filter(group.workloads, counts)})
		sets = append(sets, group.pools)
		for _, pool := range group.pools {
			all[pool] = true
		}
	}
	return append(sets, slices.Sorted(maps.Keys(all)))
}

func (l *ledger) overloadOf(pools []int) (Overload, bool) {
	overload := Overload{Resource: l.resource, Has: l.capacityOf(pools)}
	isAmong := func(pool int) bool { return holds(pools, pool) }
	for _, pool := range pools {
		for _, group := range l.byFirstPool[pool] {
			if list.All(group.pools, isAmong) {
				overload.Workloads = append(overload.Workloads, group.workloads...)
			}
		}
	}
	overload.Asked = l.askedBy(overload.Workloads)
	if overload.Asked <= overload.Has {
		return Overload{}, false
	}
	slices.SortStableFunc(overload.Workloads, func(a, b *model.Workload) int {
		return cmp.Compare(l.askedOf(b), l.askedOf(a))
	})
	for _, position := range slices.SortedStableFunc(slices.Values(pools), func(a, b int) int {
		return cmp.Compare(l.has[b], l.has[a])
	}) {
		pool := l.cluster.Pools[position]
		nodes, at := mostNodes(pool)
		for _, limit := range pool.Size.Limits {
			if limit.Resource == l.resource && limit.Amount == l.has[position] {
				nodes, at = many, limit.Written.Span
			}
		}
		overload.Pools = append(overload.Pools, PoolRoom{Pool: pool, Nodes: nodes % many, At: at})
	}
	return overload, true
}
