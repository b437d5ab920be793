package query

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
)

// resize gives a copy of a pool another machine type, and the labels that follow from it.
func resize(s *inventory.Result, pool *model.Pool, machineType string) error {
	if len(pool.Size.Types) == 0 && pool.Type != model.NodeGroup || pool.IsNode() {
		return fmt.Errorf("%s names no machine type that could be replaced", pool.Title())
	}
	pool.Labels = maps.Clone(pool.Labels)
	if pool.Labels == nil {
		pool.Labels = map[string]model.Label{}
	}
	for _, old := range pool.Size.Machines {
		for key := range old.Labels {
			pool.Labels[key] = model.Label{State: model.LabelUnknown}
		}
	}
	pool.Size.Types, pool.Size.Machines, pool.Size.Ceiling = []model.Value{model.Literal(machineType)}, nil, nil
	pools.ResolveMachines([]*model.Pool{pool}, s.Config.Machines)
	if len(pool.Size.Machines) != 1 {
		return fmt.Errorf(
			"unknown machine type %q; check its spelling, or describe it under machines in .taintlint.yaml",
			machineType)
	}
	labels := map[string]string{corev1.LabelInstanceTypeStable: machineType}
	maps.Copy(labels, pool.Size.Machines[0].Labels)
	for key, value := range labels {
		pool.Labels[key] = model.Label{State: model.LabelListed, Values: []string{value}}
	}
	return nil
}
