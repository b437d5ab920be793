package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/rules"
)

// WhatIf returns what would happen if kubectl taint were run with these arguments on every node of a pool,
// and if the pool had another machine type, where one is given.
func WhatIf(
	s *inventory.Result, cluster *model.Cluster, pool *model.Pool, arguments []string, machineType string,
) (Impact, error) {
	changed := *cluster
	changed.Pools = slices.Clone(cluster.Pools)
	var failures []error
	isPart := func(other *model.Pool) bool {
		return other == pool || other.Type == model.NodeGroup && other.Name == pool.Name
	}
	for i, part := range cluster.Pools {
		if !isPart(part) {
			continue
		}
		edited := *part
		taints, err := retaint(part, arguments)
		if edited.Taints = taints; err == nil && machineType != "" {
			err = resize(s, &edited, machineType)
		}
		if err == nil {
			changed.Pools[i] = &edited
		}
		failures = append(failures, err)
	}
	if !slices.Contains(failures, nil) { // a taint to remove may be on only some parts
		return Impact{}, failures[0]
	}
	items := slices.DeleteFunc(coverage.Of(s), func(item coverage.Item) bool {
		return len(item.Candidates) > 0 && !slices.Contains(item.Candidates, cluster)
	})
	impact := impactOf(compare.Clusters(append(s.Workloads(), s.Inventory.Residents...), cluster, &changed), items)
	impact.Displacement = displacement(s, cluster, &changed)
	return impact, nil
}

func retaint(pool *model.Pool, arguments []string) ([]model.Taint, error) {
	command := model.TaintList{Owner: model.Object{Name: "the command"}, Consumer: "kubectl"}
	for _, argument := range arguments {
		if taint, removes := poolspec.ParseTaintChange(model.Literal(argument)); removes {
			command.Removals = append(command.Removals, taint)
		} else {
			command.Taints = append(command.Taints, taint)
		}
	}
	checker := rules.WithAllRules(&model.Inventory{TaintLists: []model.TaintList{command}}, new(placement.Table))
	if mistakes := checker.Rest(); len(mistakes) > 0 {
		return nil, errors.New(mistakes[0].Message + "; " + mistakes[0].Help)
	}
	// As in kubectl, taints are matched by key and effect, and a removal without an effect matches every effect.
	like := func(given model.Taint) func(model.Taint) bool {
		return func(other model.Taint) bool {
			sameEffect := given.Effect.Empty() || other.KubernetesEffect() == given.Effect.Text
			return sameEffect && other.Key.Is(given.Key.Text)
		}
	}
	taints := slices.Clone(pool.Taints)
	for _, removal := range command.Removals {
		switch {
		case slices.ContainsFunc(command.Taints, like(removal)):
			return nil, fmt.Errorf("the command both sets and removes the taint %s, so kubectl refuses it",
				removal.Key.Text)
		case !slices.ContainsFunc(taints, like(removal)):
			name := strings.TrimSuffix(removal.Key.Text+":"+removal.Effect.Text, ":")
			return nil, fmt.Errorf("%s has no taint %s to remove", pool.Title(), name)
		}
		taints = slices.DeleteFunc(taints, like(removal))
	}
	for _, taint := range command.Taints {
		taints = append(slices.DeleteFunc(taints, like(taint)), taint)
	}
	return taints, nil
}
