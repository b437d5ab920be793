package rules

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
)

const (
	controlPlaneKey   = "node-role.kubernetes.io/control-plane"
	criticalAddonsKey = "CriticalAddonsOnly"
)

func taintsOf(cluster *model.Cluster) iter.Seq[poolTaint] {
	return func(yield func(poolTaint) bool) {
		for index, pool := range cluster.Pools {
			for i := range pool.Taints {
				if !yield(poolTaint{&pool.Taints[i], pool, index}) {
					return
				}
			}
		}
	}
}

// compare orders taints as taintsOf does.
func (t poolTaint) compare(other poolTaint) int {
	return cmp.Or(cmp.Compare(t.index, other.index), cmp.Compare(t.placeInPool(), other.placeInPool()))
}

func (t poolTaint) placeInPool() int { return slices.Index(t.pool.Taints, *t.Taint) }

// related points at a taint, or at the setting that brings it.
func (t poolTaint) related() model.Related {
	message := t.pool.Title() + " is tainted " + t.String()
	if t.AddedBy != "" {
		message += " by " + t.AddedBy
	}
	return model.Related{Span: t.Anchor(), Message: message}
}

// dedicates reports whether a taint sets its pool aside for some of the user's workloads.
func dedicates(t model.Taint) bool { return t.Repels() && !t.Transient && !isSystemKey(t.Key.Text) }

// isSystemKey reports whether taints with this key keep a pool for the cluster's own components.
func isSystemKey(key string) bool {
	role, isRole := strings.CutPrefix(key, "node-role.kubernetes.io/")
	if isRole {
		return slices.Contains([]string{"control-plane", "controlplane", "master", "etcd", "api-server"}, role)
	}
	return key == criticalAddonsKey || key == "components.gke.io/gke-managed-components"
}

var replacementKeys = map[string]string{
	"node-role.kubernetes.io/master":       controlPlaneKey,
	"node.alpha.kubernetes.io/notReady":    corev1.TaintNodeNotReady,
	"node.alpha.kubernetes.io/unreachable": corev1.TaintNodeUnreachable,
	"node.kubernetes.io/out-of-disk":       corev1.TaintNodeDiskPressure,
	"karpenter.sh/disruption":              "karpenter.sh/disrupted",
}

// replacementKey returns the key that has taken an old one's place, or "".
func replacementKey(key string) string {
	if name, old := strings.CutPrefix(key, "ignore-taint.cluster-autoscaler.kubernetes.io/"); old {
		return "startup-taint.cluster-autoscaler.kubernetes.io/" + name
	}
	return replacementKeys[key]
}
