package rules

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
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
