package placement

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// NeedsNoPool reports whether the platform may give the workload a node outside every known pool:
// on Fargate, on a virtual node, in a built-in compute class, or in a pool that it makes on demand.
func NeedsNoPool(workload *model.Workload, cluster *model.Cluster) bool {
	if workload.PerNode {
		return false
	}
	onFargate := slices.ContainsFunc(cluster.Fargate, func(selector model.FargateSelector) bool {
		return fargateTakes(selector, workload)
	})
	madeOnDemand := cluster.OnDemand && servedOnDemand(workload)
	isBuiltIn := onVirtualNode(workload, cluster) || inBuiltInClass(workload, cluster)
	return onFargate || isBuiltIn || madeOnDemand
}

// TaintsNodesOutsidePools reports whether the platform has nodes in no pool, and gives them a taint with this key.
func TaintsNodesOutsidePools(cluster *model.Cluster, key string) bool {
	switch key {
	// https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/virtual-nodes-cli.md
	case "virtual-kubelet.io/provider", "azure.com/aci":
		return cluster.VirtualNodes
	case "eks.amazonaws.com/compute-type":
		return len(cluster.Fargate) > 0
	}
	return false
}

func fargateTakes(selector model.FargateSelector, workload *model.Workload) bool {
	for key, pattern := range selector.Labels {
		if value, found := workload.PodLabels[key]; !found || !MatchesWildcards(pattern, value) {
			return false
		}
	}
	// An object without a namespace may be applied to any.
	return workload.Namespace == "" || MatchesWildcards(selector.Namespace, workload.Namespace)
}

// servedOnDemand holds unless the pod selects a custom label without tolerating a taint of the same key.
func servedOnDemand(workload *model.Workload) bool {
	unserved := func(r model.Requirement) bool {
		return asksForLabel(&r) && !platform.SetAtRunTime(r.Key.Text) &&
			!slices.ContainsFunc(workload.Tolerations, func(t model.Toleration) bool {
				return t.Key.Text == r.Key.Text
			})
	}
	if slices.ContainsFunc(workload.NodeSelector, unserved) {
		return false
	}
	return len(workload.Required) == 0 || slices.ContainsFunc(workload.Required, func(term model.Term) bool {
		return !slices.ContainsFunc(term.Expressions, unserved)
	})
}
