package rules

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
)

const catchAllName = "catch-all-toleration"

var catchAllToleration = rule{
	name: catchAllName, severity: model.Warning, collapse: collapseList, workload: checkCatchAllToleration,
}

func checkCatchAllToleration(p *workloadPass) {
	for i, t := range p.workload.Tolerations {
		if t.Partial || !t.Key.Empty() || !t.Operator.Is("Exists") {
			continue
		}
		what, consequence := "every taint", "so it can land on a node that is reserved for others, or is being drained"
		if !t.Effect.Empty() {
			what = "every " + t.Effect.Text + " taint"
		}
		switch {
		case t.Effect.Is(model.NoExecute) && t.Seconds.Set():
			consequence = "so such taints do not keep it off any pool"
		case t.Effect.Is(model.NoExecute):
			consequence = "so it is never moved off a node that has failed"
		case t.Effect.Is(model.PreferNoSchedule):
			consequence = "so such taints do not steer it"
		}
		finding := model.Finding{
			Message: fmt.Sprintf("%s tolerates %s, %s", p.workload.Title(), what, consequence),
			Span:    t.Operator.Span, Label: "Exists without a key",
			Help: "add the key of the taint that it needs to tolerate", Subject: t.String(),
			Group: listGroup(p.workload),
		}
		if p.workload.PerNode || p.workload.UnknownKind {
			finding.Doubts = append(finding.Doubts, mayBeIntended("it may be an agent that belongs on every node"))
		}
		if p.workload.Kind == "Job" && slices.ContainsFunc(certainEntries(p.workload), pinsToNodes) {
			finding.Doubts = append(finding.Doubts,
				mayBeIntended("it runs once, and only on the control plane or a named node"))
		}
		p.reportOn(tolerationTopic(i), finding)
	}
}

func pinsToNodes(entry model.Requirement) bool {
	asksForLabel := entry.Operator.Is("In") || entry.Operator.Is("Exists")
	if entry.Key.Is(corev1.LabelHostname) {
		return entry.Operator.Is("In")
	}
	return asksForLabel && isSystemKey(entry.Key.Text)
}
