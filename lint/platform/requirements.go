package platform

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/taintlint/taintlint/lint/model"
)

var operators = map[string]selection.Operator{
	"In": selection.In, "NotIn": selection.NotIn,
	"Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist,
	"Gt": selection.GreaterThan, "Lt": selection.LessThan,
}

// CompileRequirement returns nil for a requirement with a hole among its values.
func CompileRequirement(written *model.Requirement) (*labels.Requirement, error) {
	values := make([]string, len(written.Values))
	for i, value := range written.Values {
		if !value.Known() {
			return nil, nil
		}
		values[i] = value.Text
	}
	return labels.NewRequirement(written.Key.Text, operators[written.Operator.Text], values)
}

// Allowed returns those values of a label that meet all limits. A limit that cannot be read allows any.
func Allowed(key string, values []string, limits []model.Requirement) []string {
	values = slices.Clone(values)
	for _, limit := range limits {
		limit.Key = model.Literal(key)
		if matcher, err := CompileRequirement(&limit); err == nil && matcher != nil {
			values = slices.DeleteFunc(values, func(value string) bool { return !matcher.Matches(labels.Set{key: value}) })
		}
	}
	return values
}
