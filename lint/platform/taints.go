package platform

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Lifetime says how long a taint with some key stays on a node.
type Lifetime uint8

// The lifetimes of a taint.
const (
	// Lasting stays until someone removes it.
	Lasting Lifetime = iota
	// StartUp is removed by an agent once a new node is ready.
	StartUp
	// Passing is set by a controller for a while, as during a scale-down.
	Passing
	// Condition is set and removed by Kubernetes itself, to mirror the node's state.
	Condition
)

var lifetimes = map[string]Lifetime{
	corev1.TaintNodeNotReady:           Condition,
	corev1.TaintNodeUnreachable:        Condition,
	corev1.TaintNodeMemoryPressure:     Condition,
	corev1.TaintNodeDiskPressure:       Condition,
	corev1.TaintNodePIDPressure:        Condition,
	corev1.TaintNodeNetworkUnavailable: Condition,
	corev1.TaintNodeUnschedulable:      Condition,

	corev1.TaintNodeOutOfService:                Passing,
	"node.cloudprovider.kubernetes.io/shutdown": Passing,
	"karpenter.sh/disrupted":                    Passing,
	"karpenter.sh/disruption":                   Passing,
	"ToBeDeletedByClusterAutoscaler":            Passing,
	"DeletionCandidateOfClusterAutoscaler":      Passing,
	"kops.k8s.io/scheduled-for-update":          Passing,
	"node.cluster.x-k8s.io/outdated-revision":   Passing,

	"node.cloudprovider.kubernetes.io/uninitialized":    StartUp,
	"karpenter.sh/unregistered":                         StartUp,
	"node.cluster.x-k8s.io/uninitialized":               StartUp,
	"node.gardener.cloud/critical-components-not-ready": StartUp,
}

var lifetimesByPrefix = map[string]Lifetime{
	"readiness.k8s.io": StartUp,
	"startup-taint.cluster-autoscaler.kubernetes.io": StartUp,
	"ignore-taint.cluster-autoscaler.kubernetes.io":  StartUp,
	"status-taint.cluster-autoscaler.kubernetes.io":  Passing,
}

// LifetimeOf returns the lifetime of taints with this key.
func LifetimeOf(key string) Lifetime {
	if lifetime, found := lifetimes[key]; found {
		return lifetime
	}
	prefix, name, _ := strings.Cut(key, "/")
	if name == "agent-not-ready" {
		return StartUp
	}
	return lifetimesByPrefix[prefix]
}
