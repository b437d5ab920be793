package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
)

const (
	daemonSet = "DaemonSet"
	// ComparisonGate is the feature gate that allows Gt and Lt in tolerations.
	ComparisonGate = "TaintTolerationComparisonOperators"
)

// AllowsComparisons reports whether the cluster takes Gt and Lt in tolerations.
func AllowsComparisons(cluster *model.Cluster) bool {
	return slices.Contains(cluster.FeatureGates, ComparisonGate)
}

// toleration is one toleration of an admitted pod.
type toleration struct {
	corev1.Toleration
	// written is nil for a toleration that Kubernetes adds.
	written   *model.Toleration
	fromClass bool
	// addedBy is nil unless it is part of a model.Addition.
	addedBy *model.Object
}

func upstream(written *model.Toleration) toleration {
	result := toleration{written: written, Toleration: corev1.Toleration{
		Key:      written.Key.Text,
		Operator: corev1.TolerationOperator(written.Operator.Text),
		Value:    written.Value.Text,
		Effect:   corev1.TaintEffect(written.Effect.Text),
	}}
	if seconds, whole := written.Seconds.Int(); whole {
		result.TolerationSeconds = &seconds
	}
	return result
}

func exists(key string, effect corev1.TaintEffect) toleration {
	return toleration{Toleration: corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect}}
}

// admitTolerations follows the order of Kubernetes: the DaemonSet controller, then the admission
// plug-ins DefaultTolerationSeconds and RuntimeClass. The order decides which toleration counts for eviction.
func admitTolerations(workload *model.Workload, class *model.RuntimeClass) []toleration {
	var all []toleration
	for i := range workload.Tolerations {
		all = append(all, upstream(&workload.Tolerations[i]))
	}
	all = withAddedTolerations(all, workload, false)
	if workload.Kind == daemonSet {
		all = addDaemonTolerations(all, workload.HostNetwork)
	}
	all = withAddedTolerations(addDefaultTolerations(all), workload, true)
	if class == nil || len(class.Tolerations) == 0 {
		return all
	}
	for i := range class.Tolerations {
		added := upstream(&class.Tolerations[i])
		added.fromClass = true
		all = append(all, added)
	}
	return all
}

// addDaemonTolerations follows
// https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/daemon/util/daemonset_util.go
func addDaemonTolerations(all []toleration, hostNetwork model.Value) []toleration {
	added := []toleration{
		exists(corev1.TaintNodeNotReady, corev1.TaintEffectNoExecute),
		exists(corev1.TaintNodeUnreachable, corev1.TaintEffectNoExecute),
		exists(corev1.TaintNodeDiskPressure, corev1.TaintEffectNoSchedule),
		exists(corev1.TaintNodeMemoryPressure, corev1.TaintEffectNoSchedule),
		exists(corev1.TaintNodePIDPressure, corev1.TaintEffectNoSchedule),
		exists(corev1.TaintNodeUnschedulable, corev1.TaintEffectNoSchedule),
	}
	if hostNetwork.True() || !hostNetwork.Known() {
		added = append(added, exists(corev1.TaintNodeNetworkUnavailable, corev1.TaintEffectNoSchedule))
	}
	for _, each := range added {
		// The controller replaces a like toleration, and so drops its time limit.
		replaced := false
		for i := range all {
			if all[i].MatchToleration(&each.Toleration) {
				all[i], replaced = each, true
			}
		}
		if !replaced {
			all = append(all, each)
		}
	}
	return all
}

// addDefaultTolerations follows
// https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/defaulttolerationseconds/admission.go
func addDefaultTolerations(all []toleration) []toleration {
	seconds := int64(300)
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		// The plug-in looks at keys and effects only, never at operators or values.
		covered := slices.ContainsFunc(all, func(t toleration) bool {
			coversKey := t.Key == key || t.Key == ""
			return coversKey && t.coversEffect(corev1.TaintEffectNoExecute)
		})
		if !covered {
			added := exists(key, corev1.TaintEffectNoExecute)
			added.TolerationSeconds = &seconds
			all = append(all, added)
		}
	}
	return all
}

// covers reports whether t makes other redundant, so that merging a RuntimeClass drops other.
func (t toleration) covers(other toleration) bool {
	anyKey := t.Key == "" && t.Operator == corev1.TolerationOpExists
	coversKey := t.Key == other.Key || anyKey
	if !coversKey || !t.coversEffect(other.Effect) {
		return false
	}
	if t.Effect == corev1.TaintEffectNoExecute && t.TolerationSeconds != nil {
		if other.TolerationSeconds == nil || *other.TolerationSeconds > *t.TolerationSeconds {
			return false
		}
	}
	sameValue := other.Operator == corev1.TolerationOpEqual && t.Value == other.Value
	return t.Operator == corev1.TolerationOpExists || sameValue
}

func (t toleration) coversEffect(effect corev1.TaintEffect) bool {
	return t.Effect == effect || t.Effect == ""
}
