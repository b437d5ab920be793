package rules

import (
	"fmt"
	"slices"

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
	switch perPool := p.taintsInTheWay(stuck); {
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
		finding.Span, finding.Label, finding.Help, finding.Group = w.Span, "", model.RemedyMorePools.String(), "cluster "+p.cluster.Name
		if p.untied() {
			finding.Group = "any cluster"
		}
		finding.Doubts = append(finding.Doubts, mayHaveMorePools(p.cluster, model.Note))
		finding.Message, finding.Fix = finding.Message+" of "+finding.Group, model.Fix{}
	}
	p.reportOn(nowhereToRun, finding, explains...)
}

// taintsInTheWay returns the blocking taints of each pool that the workload selects, and of those that are
// large enough if any is.
func (p *workloadPass) taintsInTheWay(stuck stuck) [][]poolTaint {
	var perPool, largeEnough [][]poolTaint
	for _, each := range stuck.pools {
		var taints []poolTaint
		for _, reason := range each.reasons {
			if reason.Taint != nil {
				taints = append(taints, poolTaint{reason.Taint, each.pool, each.index})
			}
		}
		if len(taints) == 0 || p.row().On(each.index).Selector == placement.Blocked {
			continue
		}
		perPool = append(perPool, taints)
		if !each.tooSmall {
			largeEnough = append(largeEnough, taints)
		}
	}
	if len(largeEnough) > 0 {
		return largeEnough
	}
	return perPool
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
		return append(explains, tolerationTopic(miss.index)), miss.distance <= 2
	}
	if miss, found := p.missInClass(all); found {
		miss.pointAt(finding)
		finding.Fix = model.Fix{} // other pods name the class too
		return explains, miss.distance <= 2
	}
	nearest := slices.MinFunc(perPool, func(a, b []poolTaint) int { return len(a) - len(b) })
	finding.Label = "does not tolerate " + nearest[0].String()
	if p.chartMayTolerate(nearest) {
		finding.Doubts = append(finding.Doubts, mayTolerateByDefault(nearest[0].Taint))
	}
	if !elsewhere { // other help takes its place, and finding a chart's key costs a render
		help := helpToTolerate(finding, p.workload, nearest)
		finding.Help = fmt.Sprintf("to run on %s, %s", nearest[0].pool.Name, help)
	}
	if p.namesOnlyKnownPools() {
		finding.Fix = tolerating(p.workload, nearest)
	}
	return explains, false
}

// missInClass returns a toleration of the workload's RuntimeClass that nearly matches one of the taints.
func (p *workloadPass) missInClass(taints []poolTaint) (nearMiss, bool) {
	for i := 0; p.class() != nil && i < len(p.class().Tolerations); i++ {
		for _, taint := range taints {
			if miss, near := compare(&p.class().Tolerations[i], taint); near {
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
	seen := map[model.Related]bool{}
	for _, member := range members {
		names = append(names, member.Object.ID())
		for _, each := range member.Related {
			if !seen[each] {
				seen[each], related = true, append(related, each)
			}
		}
	}
	finding.Related = nil
	for _, member := range members[1:] {
		finding.Related = append(finding.Related, model.Related{
			Span: member.Span, Message: member.Object.Title() + " fits none either",
		})
	}
	finding.Related = append(finding.Related, related...)
	finding.Message = fmt.Sprintf("%d workloads fit no known pool of %s: %s",
		len(members), finding.Group, someOf(names))
	return finding
}
