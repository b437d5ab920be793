package query

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/rules"
)

// Answer explains one item. A release has an explanation for each part, and an untied workload one for each cluster.
type Answer struct {
	coverage.Item
	Explanations []Explanation
}

// Explanation says, pool by pool, where a workload can land in one cluster.
type Explanation struct {
	Placed
	// Refusals are the mistakes for which it never reaches the scheduler.
	Refusals []model.Finding
	Pools    []PoolTests
	// Suggestion is the least change that gives it a pool. It may be nil.
	Suggestion *placement.Way
	// Pending is nil unless a cluster or a dump shows a pod of it that has no node.
	Pending *snapshot.Pending
}

// PoolTests is a cell with every test behind it, passed or not.
type PoolTests struct {
	Cell
	Tests []placement.Reason
}

// Why explains the workload that a search names, or all that the release which it names deploys.
func Why(s *inventory.Result, search Search) ([]Answer, error) {
	items, err := search.find(s)
	if err != nil {
		return nil, err
	}
	return Explain(s, items), nil
}

// Explain answers for each of some items.
func Explain(s *inventory.Result, items coverage.Items) []Answer {
	refusalsOf, pending := refusalsIn(s), pendingIn(s)
	answers := make([]Answer, len(items))
	for i, item := range items {
		answers[i].Item = item
		for _, placed := range placementsOf(item) {
			explanation := explain(placed, s.Table.Verdicts(placed.Workload, placed.Cluster), pending(placed))
			explanation.Refusals = refusalsOf(placed.Workload, placed.Cluster)
			answers[i].Explanations = append(answers[i].Explanations, explanation)
		}
	}
	return answers
}

func explain(placed Placed, row *placement.Verdicts, pending *snapshot.Pending) Explanation {
	explanation := Explanation{Placed: placed, Pending: pending}
	pod := placement.Admit(placed.Workload, placed.Cluster)
	for i, pool := range placed.Cluster.Pools {
		tests := pod.Explain(pool)
		for at, test := range tests {
			// Nothing in the pod stands for a toleration that it lacks.
			if test.Taint != nil && test.Toleration == nil {
				tests[at].PodSpan = model.Span{}
			}
		}
		explanation.Pools = append(explanation.Pools, PoolTests{newCell(pool, row.On(i), tests), tests})
	}
	// If it has a pool already, only another that it selects is worth a suggestion.
	offered := *placed.Cluster
	if pending != nil || row.Best != placement.Blocked {
		offered.Pools = list.Without(offered.Pools, isForSystem)
	}
	way, found := placement.NearestWay(placed.Workload, &offered)
	keepsSelector := len(way.Select)+len(way.Drop) == 0
	isAnotherChoice := keepsSelector && pending == nil
	isWorthTelling := row.Best == placement.Blocked || isAnotherChoice
	if found && isWorthTelling {
		explanation.Suggestion = &way
	}
	return explanation
}

// isForSystem holds for a pool that is kept for the cluster's own pods.
func isForSystem(pool *model.Pool) bool {
	return slices.ContainsFunc(pool.Taints, func(taint model.Taint) bool {
		return taint.Key.Is(poolspec.CriticalAddonsKey) || slices.Contains(poolspec.ControlPlaneKeys, taint.Key.Text)
	})
}

// refusalsIn returns a function that gives the mistakes for which the API server refuses a workload.
func refusalsIn(s *inventory.Result) func(*model.Workload, *model.Cluster) []model.Finding {
	checker := rules.WithAllRules(&s.Inventory, &s.Table)
	return func(w *model.Workload, cluster *model.Cluster) []model.Finding {
		return list.Filter(checker.Workload(w, cluster), func(f model.Finding) bool { return f.Refused })
	}
}
