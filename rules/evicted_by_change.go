package rules

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// evictedByChange has no hook, since one revision cannot show it: see Regressions.
var evictedByChange = rule{name: "evicted-by-change", severity: model.Warning, needsChange: true}

func wordEviction(finding *model.Finding, r model.Regression) {
	verb := "evicts"
	if !r.IsSure() {
		verb = "may evict"
	}
	finding.Message = fmt.Sprintf("this change %s %s from pool %s", verb, r.Workload.Title(), r.Pool)
	if r.After > 0 {
		finding.Message += fmt.Sprintf(" after %d s", r.After)
	}
	finding.Subject = r.Pool
	finding.Help = "use NoSchedule, which lets running pods stay, or first give the toleration to those that " +
		"are to stay; if the pool is to be emptied, suppress this"
	if !r.InPool {
		finding.Help = "remove tolerationSeconds to let the pods stay"
	}
}

// countEvictions words the evictions of one token, and adds the strandings among the other findings there.
func countEvictions(evictions, others []model.Finding) string {
	workloads := workloadsOf(evictions)
	pools := poolsNamed(list.Map(evictions, func(f model.Finding) string { return f.Subject }))
	message, evicts, strands := evictions[0].Message, "evicts", ", and strands "
	if model.Ceiling(evictions[0].Doubts) < model.Warning {
		evicts, strands = "may evict", ", and may strand "
	}
	if len(evictions) > 1 {
		count, names := english.Count(len(workloads), "workload"), someOf(list.Map(workloads, model.Object.ID))
		message = fmt.Sprintf("this change %s %s from %s (%s)", evicts, count, pools, names)
	}
	switch stranded := workloadsOf(list.Filter(others, func(f model.Finding) bool { return f.PerWorkload })); {
	case len(stranded) == 1:
		message += strands + stranded[0].ID()
	case len(stranded) > 1:
		message += strands + english.Count(len(stranded), "workload")
	}
	return message
}

func workloadsOf(findings []model.Finding) []model.Object {
	return list.Distinct(list.Map(findings, func(f model.Finding) model.Object { return f.Object }))
}
