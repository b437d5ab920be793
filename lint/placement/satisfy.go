package placement

import (
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// satisfiable tells whether some node of a pool can meet all requirements on one label.
func satisfiable(key string, label model.Label, requirements []requirement) Verdict {
	if label.State == model.LabelUnknown {
		verdict := Fits
		for _, each := range requirements {
			verdict = max(verdict, whateverTheValue(key, label, each))
		}
		return verdict
	}
	verdict := Blocked
	if label.State == model.LabelAbsent || label.Optional {
		verdict = meets(nodeLabel{}, requirements)
	}
	values := label.Values
	if label.State == model.LabelOpen {
		values = platform.Allowed(key, candidates(label.Limits, requirements), label.Limits)
	}
	for _, value := range values {
		verdict = min(verdict, meets(nodeLabel{value, true}, requirements))
	}
	return verdict
}

// whateverTheValue returns the verdict that a requirement has for all values that an unknown label may take.
func whateverTheValue(key string, label model.Label, r requirement) Verdict {
	if r.matcher == nil {
		return Unknown
	}
	matchesPattern := func(value model.Value) bool {
		return slices.ContainsFunc(label.Patterns, func(pattern string) bool {
			return MatchesWildcards(pattern, value.Text)
		})
	}
	isServerless := func(value model.Value) bool { return platform.MarksServerless(key, value.Text) }
	hasPatterns := len(label.Patterns) > 0
	onEveryNode := hasPatterns && !label.Optional
	namesNoValue := hasPatterns && !slices.ContainsFunc(r.written.Values, matchesPattern)
	switch operator := r.written.Operator; {
	case operator.Is("In") && namesNoValue, operator.Is("DoesNotExist") && onEveryNode:
		return Blocked
	case operator.Is("NotIn") && namesNoValue, operator.Is("Exists") && onEveryNode:
		return Fits
	case operator.Is("NotIn") && list.All(r.written.Values, isServerless):
		return Fits
	}
	return Unknown
}

func meets(label nodeLabel, requirements []requirement) Verdict {
	verdict := Fits
	for _, each := range requirements {
		switch {
		case each.matcher != nil:
			if !each.matcher.Matches(label) {
				return Blocked
			}
		case label.present:
			verdict = Unknown
		case !each.written.Operator.Is("NotIn"):
			return Blocked
		}
	}
	return verdict
}

// candidates returns enough values to find one that meets the requirements, if any does: those
// named, the numbers around them, and one that nobody named.
func candidates(limits []model.Requirement, requirements []requirement) []string {
	var named []model.Value
	for _, limit := range limits {
		named = append(named, limit.Values...)
	}
	for _, each := range requirements {
		named = append(named, each.written.Values...)
	}
	values := []string{"any.other.value"}
	for _, value := range named {
		values = append(values, value.Text)
		if number, err := strconv.ParseInt(value.Text, 10, 64); err == nil {
			values = append(values, strconv.FormatInt(number-1, 10), strconv.FormatInt(number+1, 10))
		}
	}
	return values
}

// nodeLabel is a label set for one key, which spares a map for each test.
type nodeLabel struct {
	value   string
	present bool
}

func (l nodeLabel) Has(string) bool { return l.present }

func (l nodeLabel) Get(string) string { return l.value }

func (l nodeLabel) Lookup(string) (string, bool) { return l.value, l.present }
