package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// blameVolume points at the claim that keeps the workload from pools that would otherwise take it, and
// reports whether one does.
func (p *workloadPass) blameVolume(finding *model.Finding, stuck stuck) bool {
	onlyVolume := func(reasons []placement.Reason) bool { return len(reasons) == 1 && reasons[0].Volume != nil }
	first := slices.IndexFunc(stuck.reasons, onlyVolume)
	if first < 0 || p.taintHidesVolumes(stuck) {
		return false
	}
	culprit := stuck.reasons[first][0]
	source := culprit.Volume.Source
	finding.Span, finding.Label = culprit.Volume.Claim.Span, culprit.String()
	finding.Message += ": no node that it can use reaches " + source.Title()
	finding.Help = "let it use a pool where the volume is, or give it a volume where its pools are"
	finding.Related = []model.Related{{Span: culprit.PodSpan, Message: source.Title() + " is tied to its nodes here"}}
	for i, reasons := range stuck.reasons {
		if pool := p.cluster.Pools[i]; onlyVolume(reasons) {
			at := reasons[0].PoolSpan
			if at.File != pool.Span.File {
				at = pool.Span
			}
			finding.Related = append(finding.Related, model.Related{
				Span: at, Message: pool.Title() + ": " + reasons[0].String(),
			})
		}
	}
	return true
}

// taintHidesVolumes reports whether only taints keep the workload from a pool that is known to reach its volumes.
func (p *workloadPass) taintHidesVolumes(stuck stuck) bool {
	pod := placement.Admit(p.workload, p.cluster)
	notTaint := func(r placement.Reason) bool { return r.Taint == nil }
	inDoubt := func(r placement.Reason) bool { return r.Volume != nil && r.NotJudged }
	for i, pool := range p.cluster.Pools {
		if !slices.ContainsFunc(stuck.reasons[i], notTaint) && !slices.ContainsFunc(pod.Explain(pool), inDoubt) {
			return true
		}
	}
	return false
}
