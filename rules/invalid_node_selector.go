package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var invalidNodeSelector = rule{name: "invalid-node-selector", severity: model.Error, workload: func(p *workloadPass) {
	w := p.workload
	found := selectorMistakes(misshapen(w.Oddities, model.InSelector))
	// A wrong shape is the cause of whatever then seems to be missing.
	if len(found) == 0 {
		for _, entry := range w.NodeSelector {
			found.key(entry)
			found.add(entry, labelValue, "nodeSelector value", entry.Values[0])
		}
		found.affinity(w)
	}
	for _, m := range found {
		p.refuse("", m)
	}
}}

type selectorMistakes []mistake

func (s *selectorMistakes) add(r model.Requirement, form syntax, what string, value model.Value) {
	if m, found := form.check(what, value); found {
		m.subject = r.Key.Text
		*s = append(*s, m)
	}
}

func (s *selectorMistakes) key(r model.Requirement) {
	if r.Key.Empty() {
		*s = append(*s, mistake{
			at: r.Span, has: "a node selector entry without a key", label: "no key", help: "add the label's key",
		})
	}
	s.add(r, labelKey, "label key", r.Key)
}

func (s *selectorMistakes) affinity(w *model.Workload) {
	mayGainTerms := w.PartialSelector || model.Ceiling(placement.WorkloadDoubts(w)) == model.Off
	if !w.RequiredAt.IsZero() && len(w.Required) == 0 && !mayGainTerms {
		*s = append(*s, mistake{
			at: w.RequiredAt, has: "required node affinity without a term", label: "needs nodeSelectorTerms",
			help: "add a term, or remove this field", subject: "nodeSelectorTerms",
		})
	}
	for _, term := range w.Required {
		s.term(term, labelValue)
	}
	for _, term := range w.Preferred {
		mayGainWeight := term.Partial && !term.Weight.Set()
		weight, whole := term.Weight.Int()
		isValid := whole && weight >= 1 && weight <= 100
		if term.Weight.Known() && !mayGainWeight && !isValid {
			at := term.Weight.Span
			if at.IsZero() {
				at = term.Span
			}
			*s = append(*s, mistake{
				at: at, has: "a preferred term without a weight from 1 to 100", label: "must be a number from 1 to 100",
				help: "set weight to a whole number from 1 to 100", subject: "weight",
			})
		}
		s.term(term, anyText) // the API server does not check the values of a preference
	}
}

func (s *selectorMistakes) term(term model.Term, values syntax) {
	for _, r := range term.Expressions {
		s.key(r)
		s.operator(r, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
		for _, value := range r.Values {
			s.add(r, values, "label value", value)
		}
	}
	for _, r := range term.Fields {
		if r.Key.Known() && r.Key.Text != "metadata.name" {
			m := notOneOf("matchFields key", r.Key, []string{"metadata.name"}, r.Key.Text)
			m.at, m.help = r.Span, "use metadata.name, or move a label to matchExpressions"
			*s = append(*s, m)
			continue
		}
		s.operator(r, "In", "NotIn")
		if len(r.Values) > 1 {
			s.count(r, "exactly one value")
		}
		for _, value := range r.Values {
			if value.Empty() {
				s.count(r, "a node's name")
			}
			s.add(r, nodeName, "node name", value)
		}
	}
}

func (s *selectorMistakes) operator(r model.Requirement, allowed ...string) {
	count := len(r.Values)
	switch operator := r.Operator.Text; {
	case !r.Operator.Known():
	case !slices.Contains(allowed, operator):
		m := misspelled("node selector operator", r.Operator, allowed, r.Key.Text)
		if m.at.IsZero() {
			m.at = r.Span
		}
		if operator == "Equal" || operator == "Equals" {
			m.help = `change it to "In"`
		}
		*s = append(*s, m)
	case count > 0 && !r.Values[count-1].Known():
	case count == 0 && slices.Contains([]string{"In", "NotIn"}, operator):
		s.count(r, "at least one value")
	case count > 0 && slices.Contains([]string{"Exists", "DoesNotExist"}, operator):
		s.count(r, "no values")
	case isComparison(r.Operator) && count != 1:
		s.count(r, "exactly one value")
	}
}

func (s *selectorMistakes) count(r model.Requirement, want string) {
	*s = append(*s, mistake{
		at: r.Operator.Span, has: fmt.Sprintf("the wrong values for %s on %s", r.Operator.Text, r.Key.Text),
		label: "takes " + want, help: "give it " + want + ", or change the operator", subject: r.Key.Text,
		unfilled: len(r.Values) == 0,
	})
}
