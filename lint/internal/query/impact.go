// Package query works out the answers of why, matrix, diff and whatif.
//
// why and matrix find their items in the coverage, and list the tests that placement makes for each pool.
// diff and whatif take their records from the comparison that --base makes, and add the items that could not be judged.
package query

import (
	"context"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/rules"
)

// Impact is what a change does to pods, and what could not be judged.
type Impact struct {
	// Fails is set when --base would fail for a harm to pods. Findings are those that no other field tells.
	Fails    bool
	Findings []model.Finding

	Changes  []compare.Change
	Unjudged []Unjudged
	// NoLongerJudged holds the workloads that were judged before the change.
	NoLongerJudged []model.Regression
	Pools          []compare.PoolChange
	// OutsidePools are the files of pools that are in neither revision, and so the same on both sides.
	OutsidePools []string
	// Displacement is nil unless a cluster or a dump shows the pods that are evicted.
	Displacement *snapshot.Displacement
}

// Unjudged is an item on which a change may have effects that the files do not tell.
type Unjudged struct {
	coverage.Item
	// MayBeEvicted names the pools that gain a NoExecute taint, if the item's pods are not known.
	MayBeEvicted []string
}

// Between compares two sides.
func Between(ctx context.Context, j *judge.Judge, before, after *inventory.Result) (Impact, error) {
	comparison, findings, err := j.Compare(ctx, before, after)
	if err != nil {
		return Impact{}, err
	}
	impact := Impact{
		Changes: comparison.Changes(findings), Pools: comparison.Pools, OutsidePools: comparison.OutsidePools,
		NoLongerJudged: list.Filter(comparison.Regressions, func(each model.Regression) bool {
			return each.Kind == model.Unjudged || each.Kind == model.Unreadable
		}),
	}
	for _, item := range coverage.Of(after).Unjudged() {
		unjudged := Unjudged{Item: item}
		if item.Unrendered != nil || !placement.HasVerdicts(item.Workload) {
			unjudged.MayBeEvicted = comparison.EvictingPools(item.Candidates)
		}
		impact.Unjudged = append(impact.Unjudged, unjudged)
	}
	isTold := map[model.Object]bool{}
	for _, change := range list.Filter(impact.Changes, compare.Change.Harms) {
		isTold[change.Workload.Object] = true
	}
	for _, each := range impact.NoLongerJudged {
		isTold[each.Workload.Object] = true
	}
	harms := list.Filter(judge.Reported(after, findings), rules.HarmsPods)
	impact.Fails = len(harms) > 0
	impact.Findings = list.Without(harms, func(f model.Finding) bool { return isTold[f.Object] })
	return impact, nil
}

// MayBeEvicted counts the workloads and releases that may be evicted, and are not for certain. A release counts once.
func (i Impact) MayBeEvicted() int {
	count, counted := 0, map[*model.Workload]bool{}
	for _, each := range i.Unjudged {
		if len(each.MayBeEvicted) == 0 {
			continue
		}
		count++
		for _, w := range workloadsOf(each.Item) {
			counted[w] = true
		}
	}
	for _, change := range i.Changes {
		if len(change.MayBeEvicted) > 0 && len(change.Evicted) == 0 && !counted[change.Workload] {
			count++
		}
	}
	return count
}
