package placement

import (
	"iter"
	"slices"
)

// Verdicts holds a workload's result on each pool of a cluster. It must not be changed.
type Verdicts struct {
	// Best is the lowest verdict, or Unknown without pools.
	Best Verdict

	pod    *Pod
	groups *grouping
	// named holds the positions of the candidates that the pod names, in order.
	named []int
	// results holds that of each group, and then that of each named pool.
	results []Result
	// rooms follows the results. It is nil where size is not judged.
	rooms []*room
}

// ruledOut is the result on a pool that is no candidate, but for its taints.
var ruledOut = Result{Verdict: Blocked, Selector: Blocked}

func newVerdicts(pod *Pod, index *poolIndex) *Verdicts {
	reads := pod.interest()
	groups := index.grouping(reads, index.narrowing(pod))
	v := &Verdicts{Best: Blocked, pod: pod, groups: groups, named: index.named(reads, groups.pools)}
	if len(pod.cluster.Pools) == 0 {
		v.Best = Unknown
	}
	for i := range len(groups.members) + len(v.named) {
		result := pod.On(pod.cluster.Pools[v.poolOf(i)])
		v.results, v.Best = append(v.results, result), min(v.Best, result.Verdict)
	}
	return v
}

// poolOf returns the position of a pool that one of the results is that of.
func (v *Verdicts) poolOf(result int) int {
	groups := v.groups.members
	if result >= len(groups) {
		return v.named[result-len(groups)]
	}
	isUnnamed := func(pool int) bool { return !holds(v.named, pool) }
	return groups[result][max(0, slices.IndexFunc(groups[result], isUnnamed))]
}

// resultOf is the inverse of poolOf. Only a candidate has a result.
func (v *Verdicts) resultOf(pool int) (result int, found bool) {
	if at, isNamed := slices.BinarySearch(v.named, pool); isNamed {
		return len(v.groups.members) + at, true
	}
	if at, isCandidate := slices.BinarySearch(v.groups.pools, pool); isCandidate {
		return v.groups.groupOf[at], true
	}
	return 0, false
}

func holds(sorted []int, pool int) bool {
	_, found := slices.BinarySearch(sorted, pool)
	return found
}

// Candidates returns the positions of the pools that are worth a look, in order. The workload's selector rules out all
// others, and no doubt is attached to that.
func (v *Verdicts) Candidates() []int { return v.groups.pools }

// On returns the result on the pool at a position in its cluster.
func (v *Verdicts) On(pool int) Result {
	if at, found := v.resultOf(pool); found {
		return v.results[at]
	}
	result := ruledOut
	result.add(v.pod.judgeTaints(v.pod.cluster.Pools[pool], func(Reason) {}))
	return result
}

// Where yields the position and result of each pool whose result is wanted, in order.
// It visits only the candidates, or those that the pod names, if no other can be wanted.
func (v *Verdicts) Where(wanted func(Result) bool) iter.Seq2[int, Result] {
	return func(yield func(int, Result) bool) {
		for _, pool := range v.poolsFor(wanted) {
			if result := v.On(pool); wanted(result) && !yield(pool, result) {
				return
			}
		}
	}
}

func (v *Verdicts) poolsFor(wanted func(Result) bool) []int {
	evicting := ruledOut
	evicting.Evicts = true
	switch {
	case wanted(ruledOut), wanted(evicting):
		return v.groups.cluster
	case slices.ContainsFunc(v.results[:len(v.groups.members)], wanted):
		return v.groups.pools
	}
	return v.named
}

// First returns the position of the first pool whose result is wanted, or -1.
func (v *Verdicts) First(wanted func(Result) bool) int {
	for pool := range v.Where(wanted) {
		return pool
	}
	return -1
}
