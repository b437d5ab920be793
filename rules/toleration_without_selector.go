package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var tolerationWithoutSelector = rule{
	name: "toleration-without-selector", severity: model.Note, needsPools: true,
	workload: checkTolerationWithoutSelector,
}

func checkTolerationWithoutSelector(p *workloadPass) {
	// A DaemonSet is meant for the other pools too, unless it serves a device that they lack.
	if p.workload.PerNode && !strings.Contains(p.workload.Name, "device-plugin") {
		return
	}
	for index := range p.workload.Tolerations {
		t := &p.workload.Tolerations[index]
		// Only that pool can meet a request for the resource that its taint names.
		_, requested := p.workload.Requests[t.Key.Text]
		if requested || !p.placed() || len(p.taintsWithKey(t.Key.Text)) == 0 {
			continue
		}
		var dedicated []poolTaint
		var grounds [][]model.Doubt
		for taint := range p.taintsWhere(placement.Result.Lands) {
			isNamed := taint.Key.Text == t.Key.Text && placement.Tolerates(t, taint.Taint) == placement.Yes
			if isNamed && dedicates(*taint.Taint) {
				dedicated = append(dedicated, taint)
				grounds = append(grounds, placement.PoolDoubts(taint.pool))
			}
		}
		if len(dedicated) == 0 {
			continue
		}
		if elsewhere := p.generalPools(); len(elsewhere) > 0 {
			p.reportOn(tolerationTopic(index), model.Finding{
				Message: fmt.Sprintf("%s tolerates pool %s, and can land on %s too",
					p.workload.Title(), dedicated[0].pool.Name, poolsNamed(elsewhere)),
				Span: t.Anchor(), Label: "a toleration allows, it does not attract",
				Related: relatedTaints(dedicated), Subject: t.String(),
				Help: "if it belongs only there, " + selectorFor(dedicated[0].pool), Doubts: model.Mildest(grounds),
			})
		}
	}
}

// generalPools names the pools on which the workload lands without tolerating a taint that dedicates them.
func (p *workloadPass) generalPools() []string {
	var names []string
	for i := range p.row().Where(placement.Result.Lands) {
		if pool := p.cluster.Pools[i]; !slices.ContainsFunc(pool.Taints, dedicates) {
			names = append(names, pool.Name)
		}
	}
	return names
}

func selectorFor(pool *model.Pool) string {
	help := "add a nodeSelector for a label of that pool"
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(pool.Labels))) {
		if value, single := pool.Labels[key].Single(); single && pool.Labels[key].Own {
			help = fmt.Sprintf("add nodeSelector: {%s: %q}", key, value)
			if pool.Labels[key].NamesPool {
				break
			}
		}
	}
	return help
}
