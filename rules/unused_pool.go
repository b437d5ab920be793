package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

var unusedPool = rule{name: "unused-pool", severity: model.Note, cluster: func(p *pass, cluster *model.Cluster) {
	users := p.poolUsers(cluster)
	if len(users.all) == 0 {
		return
	}
	reported := make([]bool, len(cluster.Pools))
	judges := []func(poolTaint, *poolUsers) (model.Finding, bool){misspelledTaint, untoleratedTaint, idlePool}
	for _, judge := range judges {
		for taint := range taintsOf(cluster) {
			isWritten := taint.pool.Seen < model.InSnapshot
			if reported[taint.index] || !isWritten || !dedicates(*taint.Taint) || !taint.pool.NoNodes.IsZero() {
				continue
			}
			if finding, found := judge(taint, users); found {
				reported[taint.index], finding.Object = true, taint.pool.Object
				p.report(finding)
			}
		}
	}
}}

// isInSnapshot holds for a pool that any team may use.
func isInSnapshot(pool *model.Pool) bool {
	return slices.ContainsFunc(pool.Running, func(seen *model.Pool) bool { return seen.Seen >= model.InSnapshot })
}

// misspelledTaint needs no tie: the pool is of no use, whichever cluster the workloads run in.
func misspelledTaint(taint poolTaint, users *poolUsers) (finding model.Finding, found bool) {
	if taint.AddedBy != "" || taint.pool.Alternative {
		return finding, false
	}
	for _, user := range users.shutOut(taint) {
		// A toleration that matches nothing anywhere is the likelier mistake, and unmatched-toleration has it.
		miss, near := user.nearestMiss([]poolTaint{taint}, func(i int) bool {
			return user.matchesIn(&user.workload.Tolerations[i], user.workload.Tie.Candidates...)
		})
		if !near || !miss.isTypo() {
			continue
		}
		if finding.Related == nil {
			finding = slipFinding(taint, miss.differences[0])
			finding.Severity = model.Warning
		}
		for _, w := range user.members() {
			finding.Related = append(finding.Related, model.Related{
				Span: w.Tolerations[miss.index].Anchor(), Message: w.Title() + " tolerates " + miss.toleration.String(),
			})
		}
	}
	return finding, finding.Related != nil
}

func untoleratedTaint(taint poolTaint, users *poolUsers) (model.Finding, bool) {
	finding := model.Finding{
		Message: fmt.Sprintf("%s has the taint %s, which keeps out workloads that select it",
			taint.pool.Title(), taint),
		Span: taint.Anchor(), Label: "they do not tolerate this",
		Help: "change the taint or their tolerations, if they run in this cluster",
	}
	for _, user := range users.shutOut(taint) {
		for _, w := range user.members() {
			finding.Related = append(finding.Related, model.Related{Span: w.Span, Message: w.Title() + " selects it"})
		}
	}
	return finding, finding.Related != nil
}

func idlePool(taint poolTaint, users *poolUsers) (model.Finding, bool) {
	return model.Finding{
		Message: "no workload in these files can land on " + taint.pool.Title(), Span: taint.Anchor(),
		Label: "keeps them all out",
		Help:  "remove the pool, unless its workloads are kept elsewhere",
	}, !users.used[taint.index] && !isInSnapshot(taint.pool)
}
