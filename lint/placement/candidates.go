package placement

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// This file finds a pod's candidates by index: the pools that may have the labels which it selects.

// labelIndex holds the positions of a cluster's pools by the values of one label.
type labelIndex struct {
	byValue map[string][]int
	// unsure holds those that may have any value.
	unsure []int
}

func (x *poolIndex) label(key string) *labelIndex {
	if known, found := x.labels[key]; found {
		return known
	}
	index, isDeclared := &labelIndex{byValue: map[string][]int{}}, anyPoolHas(x.cluster, key)
	test := Reason{Requirement: &model.Requirement{Key: model.Literal(key)}}
	for i, pool := range x.cluster.Pools {
		label := LabelOf(pool, key)
		isAbsent := label.State == model.LabelAbsent && isDeclared
		isKnown := isAbsent || label.State == model.LabelListed
		inDoubt := label.Guessed || label.Presumed || MayVary(pool, test) || len(labelDoubts(pool)) > 0
		if inDoubt || !isKnown {
			index.unsure = append(index.unsure, i)
			continue
		}
		for _, value := range label.Values {
			index.byValue[value] = append(index.byValue[value], i)
		}
	}
	x.labels[key] = index
	return index
}

// mayMeet returns lists of the pools that may meet a requirement with the operator In, and their total length.
func (x *poolIndex) mayMeet(r model.Requirement) (lists [][]int, total int) {
	index := x.label(r.Key.Text)
	lists, total = append(lists, index.unsure), len(index.unsure)
	for _, value := range r.Values {
		lists, total = append(lists, index.byValue[value.Text]), total+len(index.byValue[value.Text])
	}
	return lists, total
}

// narrowing returns the requirement that the fewest pools may meet, of each of a pod's alternatives.
// It is nil if one of them rules out no pool.
func (x *poolIndex) narrowing(p *Pod) (narrowest []model.Requirement) {
	if p.skipsScheduler() || p.selector.refusal != nil {
		return nil
	}
	for _, choice := range p.selector.alternatives {
		var best *model.Requirement
		fewest := len(x.all)
		for _, test := range choice.keys {
			each := test.requirements[0]
			added := AdditionAt(p.workload, each.written.Span)
			inDoubt := added != nil && len(added.Doubts) > 0
			if inDoubt || each.matcher == nil || !each.written.Operator.Is("In") {
				continue
			}
			if _, count := x.mayMeet(*each.written); count < fewest {
				best, fewest = each.written, count
			}
		}
		if best == nil {
			return nil
		}
		narrowest = append(narrowest, *best)
	}
	return narrowest
}

// candidates returns the positions of the pools that may meet any requirement of a narrowing, in order.
func (x *poolIndex) candidates(narrowing []model.Requirement) (pools []int) {
	if narrowing == nil {
		return x.all
	}
	for _, r := range narrowing {
		lists, _ := x.mayMeet(r)
		pools = append(pools, slices.Concat(lists...)...)
	}
	slices.Sort(pools)
	return slices.Compact(pools)
}
