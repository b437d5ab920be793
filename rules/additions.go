package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// checkAdmitted reports a workload whose pods admission turns away, and says whether it is one. That needs no pools.
func (p *workloadPass) checkAdmitted() bool {
	w := p.workload
	at := slices.IndexFunc(w.Added, func(added model.Addition) bool { return added.Refusal.Message != "" })
	if at < 0 || !p.whole() {
		return false
	}
	added := w.Added[at]
	p.reportOn(nowhereToRun, model.Finding{
		Message: w.Title() + " is never admitted: " + added.Refusal.Message, Span: w.Span,
		Label: "is turned away by " + added.By.Title(),
		Help:  added.Help, Doubts: added.Doubts,
		Related: []model.Related{{Span: added.Refusal.Span, Message: added.By.Title() + " asks for this"}},
	})
	return true
}

// relateAdditions points a finding on where pods land at both the workload and what changes its pods.
func (p *workloadPass) relateAdditions(finding *model.Finding) {
	w := p.workload
	for i := range w.Added {
		added := &w.Added[i]
		switch {
		case added.Uncertain || added.Refusal.Message != "":
			continue
		case placement.AdditionAt(w, finding.Span) == added:
			finding.Related = append(finding.Related, model.Related{
				Span: w.Span, Message: added.By.Title() + " adds that to " + w.Title(),
			})
		case len(added.NodeSelector) > 0:
			entry := &added.NodeSelector[0]
			finding.Related = append(finding.Related, model.Related{
				Span: entry.Span, Message: added.By.Title() + " makes it select " + placement.Describe(entry),
			})
		case len(added.Required) > 0:
			finding.Related = append(finding.Related, model.Related{
				Span: added.Required[0].Span, Message: added.By.Title() + " adds to what it selects",
			})
		case added.Replaces && len(w.Tolerations) > 0:
			finding.Related = append(finding.Related, model.Related{
				Span: added.By.Span, Message: added.By.Title() + " replaces its tolerations",
			})
			finding.Help = "make " + added.By.Title() +
				" append to the tolerations, or list there all that the pods need"
			finding.Fix = model.Fix{}
		}
		if added.OptOut.Message != "" {
			finding.Related = append(finding.Related, added.OptOut)
		}
	}
}

// checkNarrowed reports the pools that a DaemonSet picks, and from which a selector that is added to its
// pods keeps them.
func (p *workloadPass) checkNarrowed() {
	w := p.workload
	if len(w.Added) == 0 {
		return
	}
	picking := *w
	picking.Added = list.Without(w.Added, func(added model.Addition) bool { return added.Late })
	pod := placement.Admit(w, p.cluster)
	for i := range p.table.Verdicts(&picking, p.cluster).Where(placement.Result.Lands) {
		pool := p.cluster.Pools[i]
		for _, reason := range pod.Explain(pool) {
			added := placement.AdditionAt(w, reason.PodSpan)
			if reason.Verdict != placement.Blocked || reason.Requirement == nil || added == nil {
				continue
			}
			finding := model.Finding{
				Message: missesPools(w.Object, pool.Name), Span: w.Span, Subject: pool.Name, Doubts: pod.Doubts(pool),
				Label: "its pods are made to select " + placement.Describe(reason.Requirement),
				Help:  added.Help + "; or select only the pools that it is for",
			}
			if added.By.Kind == "Namespace" && len(pool.Taints) == 0 {
				finding.Doubts = append(finding.Doubts, mayBeIntended("its namespace is kept to other nodes"))
			}
			finding.Group = fmt.Sprint(w.Span, reason.PodSpan, model.Ceiling(finding.Doubts))
			p.reportOn("", finding)
			break
		}
	}
}
