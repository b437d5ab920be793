package rules

import (
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var softTaintOnly = rule{name: "soft-taint-only", severity: model.Note, needsPools: true, workload: checkSoftTaintOnly}

func checkSoftTaintOnly(p *workloadPass) {
	if !p.placed() || p.workload.PerNode || p.row().Best != placement.Avoids {
		return
	}
	if p.row().First(func(r placement.Result) bool { return r.Verdict == placement.Unknown }) >= 0 {
		return
	}
	var taints []poolTaint
	pod := placement.Admit(p.workload, p.cluster)
	for i := range p.row().Where(placement.Result.Lands) {
		pool := p.cluster.Pools[i]
		for _, reason := range pod.Explain(pool) {
			if reason.Verdict == placement.Avoids {
				taints = append(taints, poolTaint{reason.Taint, pool, i})
			}
		}
	}
	p.reportOn("", model.Finding{
		Message: p.workload.Title() + " can only use pools that would rather not have it",
		Span:    p.workload.Span, Label: "does not tolerate " + taints[0].String(), Related: relatedTaints(taints),
		Lack: true,
		Help: "if it belongs there, " + addTolerations(taints[:1]),
	})
}
