package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

var invalidEffect = rule{
	name: "invalid-effect", severity: model.Error,
	workload: func(p *workloadPass) {
		for i, toleration := range p.workload.Tolerations {
			if wrongEffect(toleration.Effect, model.CamelCase) {
				p.refuse(tolerationTopic(i),
					misspelled("toleration effect", toleration.Effect, model.CamelCase.Effects(), toleration.String()))
			}
		}
	},
	taints: func(p *pass, list *model.TaintList) {
		for _, taint := range slices.Concat(list.Taints, list.Removals) {
			if wrongEffect(taint.Effect, taint.Spelling) {
				m := misspelled("taint effect", taint.Effect, taint.Spelling.Effects(), taint.String())
				p.report(m.finding(list.Owner, list.Consumer))
			}
		}
	},
}

func wrongEffect(effect model.Value, spelling model.Spelling) bool {
	return effect.Type == model.String && effect.Text != "" && !slices.Contains(spelling.Effects(), effect.Text)
}
