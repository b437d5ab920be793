package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var invalidNodeSelector = rule{name: "invalid-node-selector", severity: model.Error, workload: func(p *workloadPass) {
	w := p.workload
	found := mistakes(misshapen(w.Oddities, model.InSelector))
	// A wrong shape is the cause of whatever then seems to be missing.
	if len(found) == 0 {
		for _, entry := range w.NodeSelector {
			found.key("node selector", entry)
			found.add(entry.Key.Text, labelValue, "nodeSelector value", entry.Values[0])
		}
		found.affinity(w)
	}
	for _, m := range found {
		p.refuse("", m)
	}
}}

// mistakes collects what is wrong with selectors of any kind.
type mistakes []mistake

func (s *mistakes) add(subject string, form syntax, what string, value model.Value) {
	if m, found := form.check(what, value); found {
		m.subject = subject
		*s = append(*s, m)
	}
}

func (s *mistakes) key(noun string, r model.Requirement) {
	if r.Key.Empty() {
		*s = append(*s, mistake{
			at: r.Span, has: "a " + noun + " entry without a key", label: "no key", help: "add the label's key",
		})
	}
	s.add(r.Key.Text, labelKey, "label key", r.Key)
}

func (s *mistakes) affinity(w *model.Workload) {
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
		s.weight(term.Weight, term.Span, term.Partial)
		s.term(term, anyText) // the API server does not check the values of a preference
	}
}

func (s *mistakes) weight(weight model.Value, term model.Span, mayGain bool) {
	number, _ := weight.Int()
	isValid := 1 <= number && number <= 100
	isLeftOpen := mayGain && !weight.Set()
	if weight.Known() && !isValid && !isLeftOpen {
		*s = append(*s, mistake{
			at: cmp.Or(weight.Span, term), has: "a preferred term without a weight from 1 to 100", subject: "weight",
			label: "must be a number from 1 to 100", help: "set weight to a whole number from 1 to 100",
		})
	}
}

func (s *mistakes) term(term model.Term, values syntax) {
	for _, r := range term.Expressions {
		s.expression("node selector", r, values, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
	}
	for _, r := range term.Fields {
		if r.Key.Known() && r.Key.Text != "metadata.name" {
			m := notOneOf("matchFields key", r.Key, []string{"metadata.name"}, r.Key.Text)
			m.at, m.help = r.Span, "use metadata.name, or move a label to matchExpressions"
			*s = append(*s, m)
			continue
		}
		s.comparison("node selector", r, "In", "NotIn")
		if len(r.Values) > 1 {
			s.values(r, "exactly one value")
		}
		for _, value := range r.Values {
			if value.Empty() {
				s.values(r, "a node's name")
			}
			s.add(r.Key.Text, nodeName, "node name", value)
		}
	}
}

func (s *mistakes) expression(noun string, r model.Requirement, values syntax, operators ...string) {
	s.key(noun, r)
	s.comparison(noun, r, operators...)
	for _, value := range r.Values {
		s.add(r.Key.Text, values, "label value", value)
	}
}

// operator reports whether a requirement's operator is known to be one of those allowed.
func (s *mistakes) operator(noun string, r model.Requirement, allowed ...string) bool {
	isAllowed := slices.Contains(allowed, r.Operator.Text)
	if r.Operator.Known() && !isAllowed {
		m := misspelled(noun+" operator", r.Operator, allowed, r.Key.Text)
		m.at = cmp.Or(m.at, r.Span)
		if r.Operator.Is("Equal") || r.Operator.Is("Equals") {
			m.help = `change it to "In"`
		}
		*s = append(*s, m)
	}
	return isAllowed
}

// comparison checks a requirement's operator, and the number of its values.
func (s *mistakes) comparison(noun string, r model.Requirement, allowed ...string) {
	switch operator, count := r.Operator.Text, len(r.Values); {
	case !s.operator(noun, r, allowed...):
	case count > 0 && !r.Values[count-1].Known():
	case count == 0 && slices.Contains([]string{"In", "NotIn"}, operator):
		s.values(r, "at least one value")
	case count > 0 && slices.Contains([]string{"Exists", "DoesNotExist"}, operator):
		s.values(r, "no values")
	case isComparison(r.Operator) && count != 1:
		s.values(r, "exactly one value")
	}
}

func (s *mistakes) values(r model.Requirement, want string) {
	*s = append(*s, mistake{
		at: r.Operator.Span, has: fmt.Sprintf("the wrong values for %s on %s", r.Operator.Text, r.Key.Text),
		label: "takes " + want, help: "give it " + want + ", or change the operator", subject: r.Key.Text,
		unfilled: len(r.Values) == 0,
	})
}
