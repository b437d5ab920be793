package rules

import (
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var invalidOperator = rule{name: "invalid-operator", severity: model.Error, workload: func(p *workloadPass) {
	for i, toleration := range p.workload.Tolerations {
		operator := toleration.Operator
		if operator.Type != model.String || p.allowsOperator(operator) {
			continue
		}
		m := misspelled("toleration operator", operator, []string{"Equal", "Exists"}, toleration.String())
		switch {
		case isComparison(operator):
			m.has += " without the feature gate " + placement.ComparisonGate
			m.help = "use Equal or Exists; if the cluster has " + placement.ComparisonGate +
				" on, list it under its featureGates in .taintlint.yaml"
		case operator.Is("In"):
			m.help = "In belongs to node affinity: write one toleration with Equal for each value"
		}
		p.refuse(tolerationTopic(i), m)
	}
}}

func isComparison(operator model.Value) bool { return operator.Is("Gt") || operator.Is("Lt") }

func (p *workloadPass) allowsOperator(operator model.Value) bool {
	if isComparison(operator) {
		return placement.AllowsComparisons(p.cluster)
	}
	return operator.Empty() || operator.Is("Equal") || operator.Is("Exists")
}
