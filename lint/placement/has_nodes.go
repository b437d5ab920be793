package placement

import "github.com/taintlint/taintlint/lint/model"

// hasNodesFilter tests whether the pool can have a node at all.
var hasNodesFilter = filter{
	judge: judgeHasNodes, key: func(*keyBuffer, *model.Workload) {}, poolKey: hasNodesKey, selects: true,
}

func hasNodesKey(key *keyBuffer, pool *model.Pool, _ interest) {
	key.flags(pool.NoNodes.IsZero(), pool.Frozen.IsZero())
}

func judgeHasNodes(_ *Pod, pool *model.Pool, record func(Reason)) Result {
	switch {
	case !pool.NoNodes.IsZero():
		record(Reason{Verdict: Blocked, PoolSpan: pool.NoNodes, text: "the pool's size is capped at zero"})
		return Result{Verdict: Blocked}
	case !pool.Frozen.IsZero():
		record(Reason{Verdict: Unknown, PoolSpan: pool.Frozen, text: "the pool starts no new nodes, and may have none"})
		return Result{Verdict: Unknown}
	}
	return Result{}
}
