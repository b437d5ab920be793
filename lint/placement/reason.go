package placement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Reason is one test of a pod against a pool: of a selector entry, a taint, or something else.
type Reason struct {
	// Verdict is what this test alone gives.
	Verdict  Verdict
	PodSpan  model.Span
	PoolSpan model.Span

	// Requirement and Label are set on a test of a selector entry.
	Requirement *model.Requirement
	Label       model.Label

	// Taint is set on a test of a taint, and Toleration if one that the author wrote answers it.
	Taint        *model.Taint
	Toleration   *model.Toleration
	Evicts       bool
	EvictedAfter int64

	// Volume is set on a test of a volume. PodSpan is then where the volume says which nodes reach it.
	Volume *model.Volume
	// NotJudged is set when the files tell too little for the test, and it passes for that reason alone.
	NotJudged bool
	// Shortage is set when the pod is too large.
	Shortage *Shortage
	// Help says how to pass a test that only its text explains.
	Help string

	// doubt says why a test that blocks the pod may not.
	text, doubt string
}

func (r Reason) String() string {
	switch {
	case r.Requirement != nil:
		return fmt.Sprintf("selects %s, and %s",
			Describe(r.Requirement), describeLabel(r.Requirement.Key.Text, r.Label))
	case r.Taint != nil:
		return r.describeTaint()
	}
	return r.text
}

func (r Reason) describeTaint() string {
	taint := "taint " + r.Taint.String()
	if r.Taint.Key.Text == "" {
		taint = "a taint that cannot be read"
	}
	switch {
	case r.Verdict == Unknown:
		return fmt.Sprintf("%s may keep it out: %s", taint, r.text)
	case r.Verdict != Fits:
		return taint + " is not tolerated" + r.text
	case r.Evicts:
		return fmt.Sprintf("%s is tolerated for %d s%s", taint, r.EvictedAfter, r.text)
	}
	return taint + " is tolerated" + r.text
}

// Describe returns a requirement in the notation of kubectl's selectors.
func Describe(r *model.Requirement) string {
	values := make([]string, len(r.Values))
	for i, value := range r.Values {
		values[i] = value.Text
	}
	key, list := r.Key.Text, strings.Join(values, ", ")
	switch operator := r.Operator.Text; {
	case operator == "Exists":
		return key
	case operator == "DoesNotExist":
		return "!" + key
	case operator == "Gt":
		return key + ">" + list
	case operator == "Lt":
		return key + "<" + list
	case operator == "In" && len(values) == 1:
		return key + "=" + list
	case operator == "NotIn" && len(values) == 1:
		return key + "!=" + list
	default:
		return fmt.Sprintf("%s %s (%s)", key, strings.ToLower(operator), list)
	}
}

func describeLabel(key string, label model.Label) string {
	switch label.State {
	case model.LabelAbsent:
		return "the pool has no such label"
	case model.LabelUnknown:
		if slices.Contains(label.Patterns, platform.AnyValue) && !label.Optional {
			return "every node has the label, with a value that the files do not tell"
		}
		if len(label.Patterns) > 0 {
			return "the pool's value is of the form " + strings.Join(label.Patterns, " or ")
		}
		return "the files do not tell the pool's value"
	case model.LabelOpen:
		if len(label.Limits) == 0 {
			return "the pool allows any value"
		}
		limits := make([]string, len(label.Limits))
		for i := range label.Limits {
			limits[i] = Describe(&label.Limits[i])
		}
		return "the pool allows " + strings.Join(limits, " and ")
	}
	verb := "has"
	if label.Guessed {
		verb = "is taken to have"
	}
	return fmt.Sprintf("the pool %s %s=%s", verb, key, strings.Join(label.Values, " or "))
}
