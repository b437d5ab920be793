package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var timedEviction = rule{
	name: "timed-eviction", severity: model.Warning, needsPools: true, workload: checkTimedEviction,
}

func checkTimedEviction(p *workloadPass) {
	for index := range p.workload.Tolerations {
		t := &p.workload.Tolerations[index]
		if !t.Seconds.Set() || !p.placed() {
			continue
		}
		finding := model.Finding{
			Span: t.Seconds.Span, Label: "counts from when the pod lands, since the taint never goes",
			Help: "remove tolerationSeconds to let the pods stay", Subject: t.String(),
		}
		var pools []string
		var grounds [][]model.Doubt
		for _, taint := range p.evictingTaints(t) {
			pools, finding.Related = append(pools, taint.pool.Name), append(finding.Related, taint.related())
			grounds = append(grounds, placement.Admit(p.workload, p.cluster).Doubts(taint.pool))
		}
		if len(pools) > 0 {
			seconds, _ := t.Seconds.Int()
			finding.Doubts = model.Mildest(grounds)
			finding.Message = fmt.Sprintf("%s is evicted from %s %d s after it lands there",
				p.workload.Title(), poolsNamed(pools), max(seconds, 0))
			p.reportOn(tolerationTopic(index), finding)
		}
	}
}

// evictingTaints returns the lasting taints for which this toleration's time counts.
func (p *workloadPass) evictingTaints(t *model.Toleration) []poolTaint {
	var taints []poolTaint
	for i := range p.row().Where(func(r placement.Result) bool { return r.Lands() && r.Evicts }) {
		for _, reason := range placement.Admit(p.workload, p.cluster).Explain(p.cluster.Pools[i]) {
			if reason.Evicts && reason.Toleration == t && !reason.Taint.Transient {
				taints = append(taints, poolTaint{reason.Taint, p.cluster.Pools[i], i})
			}
		}
	}
	return taints
}
