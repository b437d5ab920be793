package rules

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var reservedTaint = rule{name: "reserved-taint", severity: model.Warning, cluster: checkReservedTaint}

func checkReservedTaint(p *pass, cluster *model.Cluster) {
	for taint := range taintsOf(cluster) {
		inStartupTaints := taint.Transient && strings.HasPrefix(taint.pool.Format, "karpenter")
		if taint.pool.IsNode() || taint.pool.Seen != model.NotSeen || taint.AddedBy != "" || inStartupTaints {
			continue
		}
		finding := model.Finding{Span: taint.Anchor(), Object: taint.pool.Object, Subject: taint.String()}
		switch lifetime := platform.LifetimeOf(taint.Key.Text); {
		case lifetime == platform.Condition:
			finding.Message = fmt.Sprintf("%s declares %s, which Kubernetes sets and removes by itself",
				taint.pool.Title(), taint.Key.Text)
			finding.Label = "mirrors a node condition"
			finding.Help = "use a key of your own, such as example.com/dedicated"
		case lifetime == platform.StartUp && !taint.Transient:
			finding.Message = fmt.Sprintf(
				"%s lists the start-up taint %s as lasting, "+
					"so Karpenter starts no node for pods that do not tolerate it",
				taint.pool.Title(), taint.Key.Text)
			finding.Label, finding.Help = "an agent removes this taint", "move it from taints to startupTaints"
		default:
			continue
		}
		p.report(finding)
	}
}
