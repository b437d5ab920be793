package placement

import "github.com/taintlint/taintlint/lint/model"

// filter is one of the tests that a pod must pass to land on a pool.
type filter struct {
	// judge records a reason for each thing that it tests. It leaves the result's Selector unset.
	judge func(pod *Pod, pool *model.Pool, record func(Reason)) Result
	// key writes all that judge reads from a workload, positions aside. Workloads with equal keys share Verdicts.
	key func(*keyBuffer, *model.Workload)
	// poolKey writes all that judge reads from a pool, positions and names aside. Pools with equal keys share a Result.
	poolKey func(*keyBuffer, *model.Pool, interest)
	// selects is set when the filter counts towards Result.Selector.
	selects bool
}

// filters is in the order in which reasons are given. Vary the fields that a new one reads in verdicts_test.go, which
// compares shared verdicts with unshared ones. Size alone is in no key: room.go applies it to the shared verdicts.
var filters = []filter{
	hasNodesFilter,
	nameFilter,
	selectorFilter,
	taintFilter,
	sizeFilter,
	volumeFilter,
	minValuesFilter,
	podAffinityFilter,
}

func (p *Pod) judge(pool *model.Pool, record func(Reason)) Result {
	var result Result
	for _, each := range filters {
		part := each.judge(p, pool, record)
		result.add(part)
		if each.selects {
			result.Selector = max(result.Selector, part.Verdict)
		}
	}
	return result
}

// add keeps the higher verdict and the earlier eviction.
func (r *Result) add(part Result) {
	r.Verdict = max(r.Verdict, part.Verdict)
	isEarlier := !r.Evicts || part.EvictedAfter < r.EvictedAfter
	if part.Evicts && isEarlier {
		r.Evicts, r.EvictedAfter = true, part.EvictedAfter
	}
}
