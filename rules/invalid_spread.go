package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// invalidSpread follows validateTopologySpreadConstraints in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/apis/core/validation/validation.go
var invalidSpread = rule{name: "invalid-spread", severity: model.Error, workload: func(p *workloadPass) {
	w := p.workload
	found := mistakes(misshapen(w.Oddities, model.InSpread))
	mayGain := p.mayGainFields(found) || w.MayBeRewritten()
	for i, spread := range w.Spreads() {
		spread.Partial = spread.Partial || mayGain
		found.podTerm(w, spread.PodTerm, anyText) // the API server takes any topologyKey here
		found.spread(spread)
		repeats := func(earlier model.Spread) bool {
			return !earlier.Partial && earlier.TopologyKey.Is(spread.TopologyKey.Text) &&
				earlier.WhenUnsatisfiable.Is(spread.WhenUnsatisfiable.Text)
		}
		if key := spread.TopologyKey; !key.Empty() && slices.ContainsFunc(w.Spreads()[:i], repeats) {
			found = append(found, mistake{
				at: key.Span, has: fmt.Sprintf("two spreads over %s with %s", key.Text, spread.WhenUnsatisfiable.Text),
				label: "the second one", help: "keep one of them", subject: key.Text,
			})
		}
	}
	p.refuseAll(found)
}}

func (s *mistakes) spread(spread model.Spread) {
	action := spread.WhenUnsatisfiable
	if spread.MaxSkew.Set() || !spread.Partial {
		s.count("maxSkew", spread.MaxSkew, spread.Span, math.MaxInt32)
	}
	if action.Set() || !spread.Partial {
		action.Span = cmp.Or(action.Span, spread.Span)
		s.keyword("whenUnsatisfiable", action, "DoNotSchedule", "ScheduleAnyway")
	}
	if spread.NodeAffinityPolicy.Set() {
		s.keyword("nodeAffinityPolicy", spread.NodeAffinityPolicy, "Honor", "Ignore")
	}
	if spread.NodeTaintsPolicy.Set() {
		s.keyword("nodeTaintsPolicy", spread.NodeTaintsPolicy, "Honor", "Ignore")
	}
	switch {
	case !spread.MinDomains.Set():
	case action.Is("ScheduleAnyway") && spread.MinDomains.Known():
		*s = append(*s, mistake{
			at: spread.MinDomains.Span, has: "minDomains with ScheduleAnyway", label: "needs DoNotSchedule",
			help: "remove minDomains, or set whenUnsatisfiable: DoNotSchedule", subject: "minDomains",
		})
	default:
		s.count("minDomains", spread.MinDomains, spread.Span, math.MaxInt32)
	}
}

// count checks a field that must be a whole number from 1 to most. in is the map that lacks it, if it is missing.
func (s *mistakes) count(field string, value model.Value, in model.Span, most int64) {
	number, _ := value.Int()
	isValid := 1 <= number && number <= most
	if isValid || !value.Known() {
		return
	}
	want := "a whole number above 0"
	if most < math.MaxInt32 {
		want = fmt.Sprintf("a whole number from 1 to %d", most)
	}
	m := mistake{
		at: cmp.Or(value.Span, in), has: fmt.Sprintf("the %s %s", field, value.Text), label: "must be " + want,
		help: "set " + field + " to " + want, subject: field, unfilled: !value.Set(),
	}
	switch {
	case !value.Set():
		m.has = "no " + field + " where one is needed"
	case value.Type == model.String:
		m.has, m.help = fmt.Sprintf("the %s %q", field, value.Text), m.help+", without quotes"
		m.ofType = true
	}
	*s = append(*s, m)
}

// keyword checks a field that must be one of some words.
func (s *mistakes) keyword(field string, value model.Value, allowed ...string) {
	if !value.Known() || slices.Contains(allowed, value.Text) {
		return
	}
	m := misspelled(field, value, allowed, field)
	if !value.Set() {
		m.has, m.unfilled = "no "+field+" where one is needed", true
	}
	*s = append(*s, m)
}
