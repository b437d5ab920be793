package argo

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// selects reports whether a label selector may match. Where that is not known, the set gains a doubt.
// Unlike Kubernetes, Argo CD takes any text for a value.
func (a *applicationSet) selects(selector, labels *document.Node, set *parameters) bool {
	certain := !selector.Incomplete()
	holds := func(key, operator string, values []string) bool {
		label := labels.Get(key)
		mayBeGiven := label == nil && set.open
		if label.Incomplete() || mayBeGiven || slices.ContainsFunc(values, document.HasHole) {
			certain = false
			return true
		}
		listed := label != nil && slices.Contains(values, label.Text)
		switch operator {
		case "In":
			return listed
		case "NotIn":
			return !listed
		case "Exists":
			return label != nil
		case "DoesNotExist":
			return label == nil
		}
		certain = false
		return true
	}
	for _, field := range selector.Get("matchLabels").Entries() {
		if !holds(field.Key.Text, "In", []string{field.Value.Text}) {
			return false
		}
	}
	for _, expression := range selector.Get("matchExpressions").List() {
		if !holds(text(expression, "key"), text(expression, "operator"), expression.Get("values").Texts()) {
			return false
		}
	}
	if !certain {
		unknown := a.unknown(selector.Span, "the files do not tell what this selector picks")
		set.doubts = slices.Concat(set.doubts, unknown.doubts)
	}
	return true
}
