package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var taintDrift = rule{name: "taint-drift", severity: model.Warning, cluster: func(p *pass, cluster *model.Cluster) {
	specs := list.Filter(cluster.Pools, func(pool *model.Pool) bool { return !pool.IsNode() && pool.Complete() })
	for _, node := range cluster.Pools {
		for _, pool := range specs {
			if node.IsNode() && node.Complete() && belongsTo(node, pool) {
				p.compareTaints(node, pool)
			}
		}
	}
}}

func belongsTo(node, pool *model.Pool) bool {
	for key, label := range pool.Labels {
		if label.NamesPool && slices.Equal(node.Labels[key].Values, label.Values) {
			return true
		}
	}
	return false
}

func (p *pass) compareTaints(node, pool *model.Pool) {
	finding := model.Finding{Object: node.Object, Doubts: placement.PoolDoubts(pool)}
	extra, missing := lastingOnlyIn(node, pool), lastingOnlyIn(pool, node)
	for _, taint := range extra {
		finding.Message = fmt.Sprintf("%s is tainted %s and its pool %s is not, so new nodes will lack the taint",
			node.Title(), taint, pool.Name)
		finding.Span, finding.Label, finding.Subject = taint.Anchor(), "not in the pool's spec", taint.String()
		finding.Help = "add the taint to the pool's spec, or remove it from the node"
		finding.Related = []model.Related{{Span: pool.Span, Message: "the node belongs to " + pool.Title()}}
		p.report(finding)
	}
	for _, taint := range missing {
		if slices.ContainsFunc(extra, func(other *model.Taint) bool { return other.Key.Text == taint.Key.Text }) {
			continue // a changed taint is one mistake
		}
		finding.Message = fmt.Sprintf("%s lacks its pool's taint %s, so pods that run on it may not fit new nodes",
			node.Title(), taint)
		finding.Span, finding.Label, finding.Subject = node.Span, "", taint.String()
		finding.Help = "replace the node, or remove the taint from the pool's spec"
		finding.Related = []model.Related{poolTaint{Taint: taint, pool: pool}.related()}
		p.report(finding)
	}
}

// lastingOnlyIn returns the lasting taints of one pool that the other surely lacks.
func lastingOnlyIn(one, other *model.Pool) []*model.Taint {
	var taints []*model.Taint
	for i, taint := range one.Taints {
		if taint.Known() && !taint.Transient && !slices.ContainsFunc(other.Taints, func(theirs model.Taint) bool {
			mayBeSame := !theirs.Known() && theirs.Key.Text == taint.Key.Text
			return theirs.String() == taint.String() || mayBeSame
		}) {
			taints = append(taints, &one.Taints[i])
		}
	}
	return taints
}
