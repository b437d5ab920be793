package rules

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var emptyPool = rule{name: "empty-pool", severity: model.Warning, cluster: func(p *pass, cluster *model.Cluster) {
	for _, pool := range cluster.Pools {
		conflict := pool.Size.Conflict
		if conflict == nil || !pool.Frozen.IsZero() {
			continue
		}
		finding := model.Finding{
			Object: pool.Object, Subject: conflict.Key, Span: conflict.Span, Label: "leaves no machine type",
			Help: "widen or remove this requirement",
		}
		name := conflict.Key[strings.LastIndex(conflict.Key, "/")+1:]
		var why string
		switch {
		case conflict.Impossible != "":
			why = fmt.Sprintf("no machine has the %s %q", name, conflict.Impossible)
			finding.Label, finding.Help = "matches no machine", "use "+joinWords(conflict.Offered, "or")
			if conflict.MeantKey != "" {
				finding.Help = fmt.Sprintf("change the key to %q", conflict.MeantKey)
			}
			if meant, found := platform.MeantValue(conflict.Key, conflict.Impossible); found {
				written := model.Value{Text: conflict.Impossible, Type: model.String, Span: conflict.Span}
				finding.Help = fmt.Sprintf("change it to %q", meant)
				finding.Fix = unsafeFix(model.Edit{Kind: model.Replace, At: written, Text: meant})
			}
		case conflict.Declared != "":
			finding.Message = fmt.Sprintf("%s starts no node for a pod that selects %s: it rules out its own %q",
				pool.Title(), conflict.Key, conflict.Declared)
			finding.Label = "contradicts the pool's label"
			finding.Help = "remove the label or the requirement, or make them agree"
			finding.Related = []model.Related{{Span: conflict.NamedAt, Message: "its label is set here"}}
			p.report(finding)
			continue
		case conflict.Limit != "":
			why = fmt.Sprintf("its %s limit is %s, and one %s, its smallest type, has more",
				conflict.Key, conflict.Limit, conflict.Named[0])
			finding.Help = "raise the limit, or allow a smaller type"
		case len(conflict.Named) == 0:
			why = "no value meets all of its requirements on " + conflict.Key
		case len(conflict.Offered) == 0:
			why = fmt.Sprintf("it requires %s, which is not on %s", name, someOf(conflict.Named))
		default:
			why = fmt.Sprintf("this requirement rules out the only %s that %s can have here (%s)",
				name, someOf(conflict.Named), someOf(conflict.Offered))
		}
		finding.Message = pool.Title() + " can start no node: " + why
		if !conflict.NamedAt.IsZero() && conflict.NamedAt != conflict.Span {
			finding.Related = []model.Related{{Span: conflict.NamedAt, Message: "its types are chosen here"}}
		}
		p.report(finding)
	}
}}
