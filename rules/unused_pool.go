package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var unusedPool = rule{name: "unused-pool", severity: model.Note, cluster: func(p *pass, cluster *model.Cluster) {
	rows := map[*placement.Row]bool{}
	for _, w := range p.inventory.Workloads {
		if !w.PerNode && slices.Contains(w.Clusters, cluster) {
			rows[p.table.Row(w, cluster)] = true
		}
	}
	used := make([]bool, len(cluster.Pools))
	for row := range rows {
		for i, result := range row.Results {
			// A workload that is stuck on the way to a pool has a finding of its own.
			used[i] = used[i] || result.Verdict != placement.Blocked || row.Best == placement.Blocked && result.Selector != placement.Blocked
		}
	}
	for taint := range taintsOf(cluster) {
		if len(rows) > 0 && !used[taint.index] && taint.dedicates() && taint.pool.NoNodes.IsZero() {
			used[taint.index] = true
			p.report(model.Finding{
				Message: "no workload in these files can land on " + taint.pool.Title(), Span: taint.Anchor(), Label: "keeps them all out",
				Help: "remove the pool, unless its workloads are kept elsewhere", Object: taint.pool.Object,
			})
		}
	}
}}
