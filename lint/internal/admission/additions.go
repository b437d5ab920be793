package admission

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// add records an addition. What it holds that is not known makes verdicts unknown, as a hole in the workload would.
func add(w *model.Workload, added model.Addition) {
	addsFields := len(added.Tolerations)+len(added.NodeSelector)+len(added.Required) > 0
	if addsFields || added.Replaces || added.Refusal.Message != "" {
		w.Added = append(slices.Clip(w.Added), added)
	}
}

// selectorEntry returns a nodeSelector's entry. One that the API server would refuse is not known.
func selectorEntry(key, value model.Value) model.Requirement {
	if len(validation.IsQualifiedName(key.Text)) > 0 {
		return unknownEntry(key.Span)
	}
	if value.Type != model.String || len(validation.IsValidLabelValue(value.Text)) > 0 {
		value.Type = model.Hole
	}
	return model.Requirement{Key: key, Operator: model.Literal("In"), Values: []model.Value{value}, Span: value.Span}
}

func unknownEntry(at model.Span) model.Requirement {
	hole := model.Value{Type: model.Hole, Span: at}
	return model.Requirement{Key: hole, Operator: model.Literal("In"), Values: []model.Value{hole}, Span: at}
}

// clash returns an added entry that is known to give one of the workload's own keys another value.
func clash(own, added []model.Requirement) (model.Requirement, bool) {
	for _, theirs := range added {
		if slices.ContainsFunc(own, func(mine model.Requirement) bool {
			a, b := mine.Values[0], theirs.Values[0]
			return theirs.Key.Known() && mine.Key.Is(theirs.Key.Text) && a.Known() && b.Known() && a.Text != b.Text
		}) {
			return theirs, true
		}
	}
	return model.Requirement{}, false
}

func describe(entry model.Requirement) string { return placement.Describe(&entry) }
