package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// nodeConditions holds the taints by which Kubernetes mirrors a node's state. Their keys are from
// https://github.com/kubernetes/api/blob/v0.37.2/core/v1/well_known_taints.go
var nodeConditions = map[string]struct{ effect, consequence string }{
	corev1.TaintNodeMemoryPressure: {model.NoSchedule, "can land on a node that is short of memory"},
	corev1.TaintNodeDiskPressure:   {model.NoSchedule, "can land on a node that is short of disk"},
	corev1.TaintNodePIDPressure:    {model.NoSchedule, "can land on a node that is short of process ids"},
	corev1.TaintNodeUnschedulable:  {model.NoSchedule, "can land on a cordoned node, which defeats a drain"},
	corev1.TaintNodeNotReady:       {model.NoExecute, "stays for ever on a node that is not ready"},
	corev1.TaintNodeUnreachable:    {model.NoExecute, "stays for ever on a node that is unreachable"},
}

var toleratesNodeCondition = rule{
	name: "tolerates-node-condition", severity: model.Warning, joins: catchAllName,
	workload: checkToleratesNodeCondition,
}

func checkToleratesNodeCondition(p *workloadPass) {
	w := p.workload
	for i := range w.Tolerations {
		t := &w.Tolerations[i]
		condition, found := nodeConditions[t.Key.Text]
		taint := &model.Taint{Key: t.Key, Effect: model.Literal(condition.effect)}
		toleratesForever := t.Known() && !t.Seconds.Set()
		if !found || w.PerNode || !toleratesForever {
			continue
		}
		if placement.Tolerates(t, taint) != placement.Yes {
			continue
		}
		// The first toleration that matches sets the time.
		matches := func(other model.Toleration) bool { return placement.Tolerates(&other, taint) == placement.Yes }
		if first := slices.IndexFunc(w.Tolerations, matches); w.Tolerations[first].Seconds.Set() {
			continue
		}
		finding := model.Finding{
			Message: w.Title() + " " + condition.consequence, Span: t.Anchor(),
			Label: "Kubernetes sets this taint to protect pods", Help: "remove this toleration", Subject: t.String(),
			Group: listGroup(w),
		}
		if condition.effect == model.NoExecute {
			finding.Help = "add tolerationSeconds, with the effect NoExecute; " +
				"or remove this toleration to get the default of 300 s"
		}
		if w.Namespace == "kube-system" || w.UnknownKind {
			finding.Doubts = append(finding.Doubts, mayBeIntended("it may be a part of the cluster that has to stay"))
		}
		p.reportOn(tolerationTopic(i), finding)
	}
}
