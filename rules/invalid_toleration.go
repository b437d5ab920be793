package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/model"
)

var invalidToleration = rule{name: "invalid-toleration", severity: model.Error, workload: func(p *workloadPass) {
	shapes := misshapen(p.workload.Oddities, model.InTolerations)
	for i, toleration := range p.workload.Tolerations {
		mistakes := fieldMistakes(toleration)
		// A wrong or unknown field is the cause of whatever the combination then lacks.
		end := p.endOfToleration(i)
		inside := func(m mistake) bool {
			beforeEnd := end.IsZero() || m.at.Compare(end) < 0
			return toleration.Span.Compare(m.at) <= 0 && beforeEnd
		}
		switch {
		case p.alreadyReported(tolerationTopic(i), model.Error):
			shapes = slices.DeleteFunc(shapes, func(m mistake) bool { return inside(m) && m.subject == "values" })
		case len(mistakes) == 0 && !slices.ContainsFunc(shapes, inside):
			mistakes = p.combinationMistakes(i)
		}
		for _, m := range mistakes {
			m.subject = toleration.String()
			p.refuse(tolerationTopic(i), m)
		}
	}
	for _, m := range shapes {
		p.refuse("", m)
	}
}}

// endOfToleration returns where the next toleration starts, if there is one.
func (p *workloadPass) endOfToleration(index int) model.Span {
	if all := p.workload.Tolerations; index+1 < len(all) {
		return all[index+1].Span
	}
	return model.Span{}
}

func fieldMistakes(t model.Toleration) (found mistakes) {
	valueForm := anyText
	if t.Operator.Empty() || t.Operator.Is("Equal") {
		valueForm = labelValue
	}
	found.add("", labelKey, "toleration key", t.Key)
	found.add("", anyText, "toleration operator", t.Operator)
	found.add("", anyText, "toleration effect", t.Effect)
	found.add("", valueForm, "toleration value", t.Value)
	if _, whole := t.Seconds.Int(); t.Seconds.Set() && t.Seconds.Known() && !whole {
		found = append(found, mistake{
			at: t.Seconds.Span, has: fmt.Sprintf("the tolerationSeconds %q", t.Seconds.Text),
			label: "must be a whole number", help: "write the seconds as digits, without quotes or a unit",
		})
	}
	return found
}

func lacksKey(t model.Toleration) bool {
	return t.Key.Empty() && t.Operator.Known() && !t.Operator.Is("Exists")
}

func (p *workloadPass) combinationMistakes(index int) []mistake {
	t := p.workload.Tolerations[index]
	var mistakes []mistake
	// In a template, fields on lines apart may be those of two branches.
	apart := t.Partial && max(t.Value.Span.Line-t.Operator.Span.Line, t.Operator.Span.Line-t.Value.Span.Line) > 1
	hasValue := t.Value.Known() && !t.Value.Empty()
	if t.Operator.Is("Exists") && hasValue && !apart {
		mistakes = append(mistakes, mistake{
			at: t.Value.Span, has: "a toleration with both Exists and a value", label: "Exists takes no value",
			help: "remove the value to tolerate any, or change the operator to Equal",
		})
	}

	if t.Partial {
		return mistakes
	}
	// A dash on every line of one toleration is one mistake.
	all := p.workload.Tolerations
	continuesAbove := index > 0 && lacksKey(all[index-1]) && t.Span.Line == all[index-1].Span.Line+1
	if lacksKey(t) && !continuesAbove {
		mistakes = append(mistakes, mistake{
			at: t.Anchor(), has: "a toleration without a key", label: "only Exists may go without a key",
			help: `add the taint's key; if these lines belong to the toleration above, remove the "-"`,
		})
	}
	if t.Seconds.Set() && t.Effect.Known() && !t.Effect.Is(model.NoExecute) {
		mistakes = append(mistakes, mistake{
			at: t.Seconds.Span, has: "tolerationSeconds without the effect NoExecute",
			label: "only NoExecute evicts, so only it takes a time",
			help:  "remove tolerationSeconds, or set the effect to NoExecute",
		})
	}
	if isComparison(t.Operator) && t.Value.Known() && !isPlainInteger(t.Value.Text) {
		mistakes = append(mistakes, mistake{
			at: t.Value.Or(t.Operator).Span, has: fmt.Sprintf("a toleration that compares with %q", t.Value.Text),
			label: "must be a whole number", help: `write a quoted whole number without leading zeros, such as "950"`,
		})
	}
	repeats := func(earlier model.Toleration) bool {
		return earlier.Known() && earlier.String() == t.String() && earlier.Operator.Text == t.Operator.Text
	}
	if p.workload.Kind == "RuntimeClass" && slices.ContainsFunc(p.workload.Tolerations[:index], repeats) {
		mistakes = append(mistakes, mistake{
			at: t.Anchor(), has: "the same toleration twice", label: "written above too", help: "remove this one",
		})
	}
	return mistakes
}

func isPlainInteger(text string) bool {
	number, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatInt(number, 10) == text
}
