package document

import "github.com/taintlint/taintlint/lint/model"

// Requirement reads a map of key, operator and values, as pods and pools both write it.
func (n *Node) Requirement() model.Requirement {
	requirement := model.Requirement{Key: n.Get("key").Scalar(), Operator: n.Get("operator").Scalar(), Span: n.Span}
	values := n.Get("values")
	for _, value := range values.List() {
		requirement.Values = append(requirement.Values, value.Value)
	}
	isWholeList := values.Is(model.List) && !values.Incomplete()
	if values.Present() && !isWholeList {
		hole := model.Value{Text: values.Text, Type: model.Hole, Span: values.Span}
		requirement.Values = append(requirement.Values, hole)
	}
	if requirement.Key.Set() {
		requirement.Span = requirement.Key.Span
	}
	return requirement
}
