package placement

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
)

// minValuesFilter tests whether the pod's selector leaves a Karpenter pool the choice of types that it demands.
// It needs no keys: it reads only what the filters for selectors and size do. See filterInstanceTypesByRequirements in
// https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/controllers/provisioning/scheduling/nodeclaim.go
var minValuesFilter = filter{
	judge: (*Pod).judgeMinValues, selects: true,
	key: func(*keyBuffer, *model.Workload) {}, poolKey: func(*keyBuffer, *model.Pool, interest) {},
}

func (p *Pod) judgeMinValues(pool *model.Pool, record func(Reason)) Result {
	for _, demand := range pool.Requirements {
		least := count(demand.MinValues)
		if least < 2 || p.selector.passive || p.skipsScheduler() {
			continue
		}
		machines, values := p.usable(pool).machines(), map[string]bool{}
		for _, machine := range machines {
			if value, found := machineLabel(machine, demand.Key.Text); found {
				values[value] = true
			}
		}
		entry := p.narrowingEntry(pool)
		if entry == nil || len(values) == 0 || len(values) >= least {
			continue
		}
		record(Reason{
			Verdict: Blocked, PodSpan: entry.Span, PoolSpan: demand.MinValues.Span,
			text: fmt.Sprintf("leaves %s %d of the %d values of %s that its minValues demands",
				pool.Title(), len(values), least, demand.Key.Text),
			Help:  "select more machine types, or lower the pool's minValues",
			doubt: "Karpenter may be set to relax minValues, or the pod may fit a node that others made it start",
		})
		return Result{Verdict: Blocked}
	}
	return Result{}
}

// narrowingEntry returns the first selector entry that rules out some of a pool's machine types, or nil.
func (p *Pod) narrowingEntry(pool *model.Pool) *model.Requirement {
	for _, test := range p.selector.alternatives[0].keys {
		alone := alternative{keys: []keyTest{test}}
		for _, machine := range pool.Size.Machines {
			if !alone.allows(machine) {
				return test.requirements[0].written
			}
		}
	}
	return nil
}
