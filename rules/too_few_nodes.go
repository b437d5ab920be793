package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var tooFewNodes = rule{name: "too-few-nodes", severity: model.Warning, needsPools: true, workload: checkTooFewNodes}

func checkTooFewNodes(p *workloadPass) {
	w, wanted := p.workload, placement.PodsWanted(p.workload)
	isOnePlainPod := wanted == 1 && w.Spacing == nil
	if wanted == 0 || isOnePlainPod {
		return
	}
	room, short := p.room(wanted-1, false)
	if !short {
		return
	}
	if room.Cause == placement.ByMissingKey {
		p.reportMissingKey(room.Written)
		return
	}
	p.reportOn(noRoom, model.Finding{
		Message: fmt.Sprintf("%s wants %d replicas and has room for %d, so the rest stay Pending",
			w.Title(), wanted, room.Pods),
		Span: w.Replicas.Span, Label: whyFull(room), Related: relatedRoom(room), Lack: true,
		Help: fmt.Sprintf("lower it to %d; or %s", room.Pods, howToMakeRoom(room)),
	})
}

func (p *workloadPass) reportMissingKey(key model.Value) {
	finding := model.Finding{
		Message: fmt.Sprintf("%s must spread over %s, which none of its nodes has, so its pods stay Pending",
			p.workload.Title(), key.Text),
		Span: key.Span, Label: "no node that it can use has this label", Lack: true,
		Help: "label the nodes, or set whenUnsatisfiable: ScheduleAnyway",
	}
	entry := &model.Requirement{Key: key, Operator: model.Literal("Exists")}
	if near := p.keysNear(entry); len(near) > 0 && !slices.Contains(near, key.Text) {
		finding.Help = fmt.Sprintf("change the key to %q", slices.Min(near))
	}
	if p.merelyLacks(entry) && !p.cluster.Pools[0].IsNode() {
		finding.Doubts = append(finding.Doubts, model.Doubt{
			Kind: model.DoubtNoEvidence, Allows: model.Note,
			Why:    "no pool has a label like " + key.Text + ", so something may set it on running nodes",
			Remedy: model.Advice("list the workload under a cluster with open: false in .taintlint.yaml"),
		})
	}
	p.reportOn(noRoom, finding)
}
