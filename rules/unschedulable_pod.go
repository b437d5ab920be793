package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var unschedulablePod = rule{
	name: "unschedulable-pod", severity: model.Error, needsPools: true, strands: true,
	workload: checkUnschedulable, collapse: collapseUnschedulable,
}

func checkUnschedulable(p *workloadPass) {
	if p.checkAdmitted() {
		return
	}
	stuck, isStuck := p.stuck()
	if !isStuck {
		p.checkPlatformValues()
		return
	}
	if p.onlyTooLarge(stuck) {
		return
	}
	w := p.workload
	finding := model.Finding{
		Message: w.Title() + " " + stuck.headline(w), Span: w.Span, Lack: true, Doubts: stuck.doubts,
	}
	var explains []topic
	var specific bool
	switch perPool, _ := p.taintsInTheWay(stuck); {
	case p.blameVolume(&finding, stuck):
	case len(perPool) > 0:
		explains, specific = p.blameTaints(&finding, perPool, stuck.elsewhere)
	default:
		specific = p.blameSelector(&finding)
	}
	selectorUnknown := func(r placement.Result) bool { return r.Selector == placement.Unknown }
	blamesOnlySelector := specific && p.row().First(maySelect) < 0
	isLeftToMissesPool := w.PerNode && p.row().First(selectorUnknown) < 0 && !blamesOnlySelector
	switch {
	case stuck.elsewhere && isLeftToMissesPool:
		return // daemonset-misses-pool says more
	case stuck.elsewhere && !specific:
		p.blameUnknownPools(&finding)
	}
	p.reportOn(nowhereToRun, finding, explains...)
}

// blameUnknownPools turns a finding into a note that the workload's pool may be in no file.
func (p *workloadPass) blameUnknownPools(finding *model.Finding) {
	finding.Group = "cluster " + p.cluster.Name
	if p.untied() {
		finding.Group = "any cluster"
	}
	finding.Message += " of " + finding.Group
	finding.Span, finding.Label, finding.Fix = p.workload.Span, "", model.Fix{}
	finding.Help = model.RemedyMorePools.String()
	finding.Doubts = append(finding.Doubts, mayHaveMorePools(p.cluster, model.Note))
}

// taintsInTheWay returns the blocking taints of each pool that the workload selects. If any of those is large enough,
// it leaves out the rest.
func (p *workloadPass) taintsInTheWay(stuck stuck) (perPool [][]poolTaint, areLargeEnough bool) {
	var largeEnough [][]poolTaint
	for _, each := range stuck.pools {
		taints := each.taints()
		if len(taints) == 0 || !maySelect(p.row().On(each.index)) {
			continue
		}
		perPool = append(perPool, taints)
		if !each.tooSmall {
			largeEnough = append(largeEnough, taints)
		}
	}
	if len(largeEnough) > 0 {
		return largeEnough, true
	}
	return perPool, false
}

// blameTaints reports whether the mistake is a slip in a toleration.
func (p *workloadPass) blameTaints(
	finding *model.Finding, perPool [][]poolTaint, elsewhere bool,
) (explains []topic, slip bool) {
	all := slices.Concat(perPool...)
	finding.Related = relatedTaints(all)
	for _, taint := range all {
		explains = append(explains, taintTopic(taint.Taint))
	}
	for _, loss := range p.workload.Losses {
		if len(loss.Tolerations) == 0 || !p.landsWith(slices.Concat(p.workload.Tolerations, loss.Tolerations)) {
			continue
		}
		if loss, bears := p.lossOf(loss); bears {
			pointAtLoss(finding, loss)
			return explains, true
		}
	}
	if miss, found := p.nearestMiss(all, p.idle); found {
		miss.pointAt(finding)
		finding.Fallback = p.typoAnywhere(miss)
		return append(explains, tolerationTopic(miss.index)), miss.isSlip()
	}
	if miss, found := p.missInClass(all); found {
		miss.pointAt(finding)
		finding.Fix = model.Fix{} // other pods name the class too
		return explains, miss.isSlip()
	}
	nearest := slices.MinFunc(perPool, func(a, b []poolTaint) int { return len(a) - len(b) })
	finding.Label = "does not tolerate " + nearest[0].String()
	if p.chartMayTolerate(nearest) {
		finding.Doubts = append(finding.Doubts, mayTolerateByDefault(nearest[0].Taint))
	}
	if !elsewhere { // other help takes its place, and finding a chart's key costs a render
		finding.Help = "to run on " + nearest[0].pool.Name + ", " + helpToTolerate(finding, p.workload, nearest)
	}
	if p.namesOnlyKnownPools() {
		finding.Fix = tolerating(p.workload, nearest)
	}
	return explains, false
}

// missInClass returns a toleration of the workload's RuntimeClass that nearly matches one of the taints.
func (p *workloadPass) missInClass(taints []poolTaint) (nearMiss, bool) {
	class := p.class()
	if class == nil {
		return nearMiss{}, false
	}
	for i := range class.Tolerations {
		for _, taint := range taints {
			if miss, near := compare(&class.Tolerations[i], taint); near {
				return miss, true
			}
		}
	}
	return nearMiss{}, false
}

// collapseUnschedulable gives the workloads that fit no known pool of an open cluster one note.
func collapseUnschedulable(members []model.Finding) model.Finding {
	finding := members[0]
	var names []string
	var related []model.Related
	for _, member := range members {
		names, related = append(names, member.Object.ID()), append(related, member.Related...)
	}
	finding.Related = nil
	for _, member := range members[1:] {
		finding.Related = append(finding.Related, model.Related{
			Span: member.Span, Message: member.Object.Title() + " fits none either",
		})
	}
	finding.Related = append(finding.Related, list.Distinct(related)...)
	finding.Message = fmt.Sprintf("%d workloads fit no known pool of %s: %s",
		len(members), finding.Group, someOf(names))
	return finding
}
