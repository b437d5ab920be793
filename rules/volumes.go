package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// blameVolume points at the claim that keeps the workload from pools that would otherwise take it, and
// reports whether one does.
func (p *workloadPass) blameVolume(finding *model.Finding, stuck stuck) bool {
	onlyVolume := func(each blockedPool) bool { return len(each.reasons) == 1 && each.reasons[0].Volume != nil }
	unreached := list.Filter(stuck.pools, onlyVolume)
	if len(unreached) == 0 || p.taintHidesVolumes(stuck) {
		return false
	}
	culprit := unreached[0].reasons[0]
	source := culprit.Volume.Source
	finding.Span, finding.Label = culprit.Volume.Claim.Span, culprit.String()
	finding.Message += ": no node that it can use reaches " + source.Title()
	finding.Help = "let it use a pool where the volume is, or give it a volume where its pools are"
	finding.Related = []model.Related{{Span: culprit.PodSpan, Message: source.Title() + " is tied to its nodes here"}}
	for _, each := range unreached {
		at := each.reasons[0].PoolSpan
		if at.File != each.pool.Span.File {
			at = each.pool.Span
		}
		finding.Related = append(finding.Related, model.Related{
			Span: at, Message: each.pool.Title() + ": " + each.reasons[0].String(),
		})
	}
	return true
}

// taintHidesVolumes reports whether only taints keep the workload from a pool that is known to reach its volumes.
func (p *workloadPass) taintHidesVolumes(stuck stuck) bool {
	pod := placement.Admit(p.workload, p.cluster)
	notTaint := func(r placement.Reason) bool { return r.Taint == nil }
	inDoubt := func(r placement.Reason) bool { return r.Volume != nil && r.NotJudged }
	return slices.ContainsFunc(stuck.pools, func(each blockedPool) bool {
		return !slices.ContainsFunc(each.reasons, notTaint) && !slices.ContainsFunc(pod.Explain(each.pool), inDoubt)
	})
}
