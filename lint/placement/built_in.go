package placement

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file holds the nodes that a platform offers without any pool's spec.

// builtInClasses are the compute classes that GKE installs in Standard clusters too.
var builtInClasses = []string{"autopilot", "autopilot-spot", "autopilot-arm", "autopilot-arm-spot"}

func inBuiltInClass(workload *model.Workload, cluster *model.Cluster) bool {
	selectsClass := func(r model.Requirement) bool {
		return r.Key.Is(platform.ComputeClassKey) && r.Operator.Is("In") &&
			slices.ContainsFunc(r.Values, func(value model.Value) bool {
				return slices.Contains(builtInClasses, value.Text)
			})
	}
	selects := slices.ContainsFunc(workload.NodeSelector, selectsClass) ||
		slices.ContainsFunc(workload.Required, func(term model.Term) bool {
			return slices.ContainsFunc(term.Expressions, selectsClass)
		})
	return selects && slices.ContainsFunc(cluster.Pools, func(pool *model.Pool) bool {
		return pool.Platform == model.GKE
	})
}

// onVirtualNode holds if the pod tolerates AKS's virtual node, and selects no label that only a pool can have.
func onVirtualNode(workload *model.Workload, cluster *model.Cluster) bool {
	tolerates := func(t model.Toleration) bool {
		toleratesAll := t.Key.Empty() && t.Operator.Is("Exists")
		return toleratesAll || t.Key.Is("virtual-kubelet.io/provider")
	}
	needsPool := func(r model.Requirement) bool {
		if r.Key.Is("type") {
			return !slices.ContainsFunc(r.Values, func(value model.Value) bool { return value.Is("virtual-kubelet") })
		}
		return r.Key.Is("agentpool") || r.Key.Is(platform.AKSPoolKey) || !platform.SetAtRunTime(r.Key.Text)
	}
	return cluster.VirtualNodes && slices.ContainsFunc(workload.Tolerations, tolerates) &&
		!slices.ContainsFunc(workload.NodeSelector, needsPool)
}
