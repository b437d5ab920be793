package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var stuckRollout = rule{name: "stuck-rollout", severity: model.Warning, needsPools: true, workload: checkStuckRollout}

func checkStuckRollout(p *workloadPass) {
	w, wanted := p.workload, placement.PodsWanted(p.workload)
	takesNoRoom := w.Spacing == nil && len(w.Needs) == 0
	if wanted == 0 || takesNoRoom || !placement.SurgesFirst(w) {
		return
	}
	room, full := p.room(wanted, true)
	if !full || room.Pods < wanted {
		return
	}
	finding := model.Finding{
		Message: fmt.Sprintf("%s has room for %s and runs %d, so a rollout waits forever for its first new pod",
			w.Title(), english.Count(room.Pods, "pod"), wanted),
		Span: w.Span, Related: relatedRoom(room), Lack: true,
		Help: "set strategy.rollingUpdate.maxUnavailable to 1, so that an old pod goes first",
	}
	why := fmt.Sprintf("the default maxUnavailable, 25%% of %d, rounds down to 0", wanted)
	if w.Strategy != nil && w.Strategy.MaxUnavailable.Set() {
		finding.Span, why = w.Strategy.MaxUnavailable.Span, "maxUnavailable comes to 0"
	}
	finding.Label = whyFull(room) + "; " + why
	p.reportOn(noRoom, finding)
}
