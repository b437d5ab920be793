package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

var invalidQuantity = rule{name: "invalid-quantity", severity: model.Error, workload: func(p *workloadPass) {
	for _, bad := range p.workload.BadQuantities {
		m := quantityMistake(bad)
		// A later layer may fill in an empty value, or raise a limit.
		unfinished := bad.Fault == model.AboveLimit || bad.Written.Empty()
		isOwnForm := bad.Written.Empty() || !slices.Contains([]model.Type{model.String, model.Number}, bad.Written.Type)
		switch {
		case p.workload.UnknownKind && isOwnForm:
			continue // a chart's own form
		case unfinished && model.Ceiling(p.doubts) == model.Off:
			continue
		case p.workload.UnknownKind, unfinished && model.Ceiling(p.doubts) < model.Error:
			finding := m.finding(p.workload.Object, cmp.Or(bad.Reader, apiServer))
			finding.Doubts = p.doubts
			if bad.Reader == "" && mayBeToolSettings(p.workload) {
				finding.Doubts = append([]model.Doubt{mayTakeAnyType(m.at)}, p.doubts...)
			}
			p.reportOn("", finding)
		default:
			p.refuse(topic("quantity of "+bad.Resource), m)
		}
	}
}}

func quantityMistake(bad model.BadQuantity) mistake {
	written := bad.Written
	m := mistake{
		at: written.Span, has: fmt.Sprintf("the %s quantity %q", bad.Resource, written.Text),
		subject: bad.Resource + " " + written.Text,
	}
	if bad.Reader != "" {
		m.label = "takes only K, M, G and T, which are powers of 1024"
		m.help = fmt.Sprintf("change it to %q", strings.TrimSuffix(written.Text, "i"))
		return m
	}
	switch bad.Fault {
	case model.Negative:
		m.label, m.help = "must not be negative", "remove the minus sign"
	case model.Fractional:
		m.label, m.help = "must be a whole number", "ask for whole devices; a device plug-in can offer one as several"
	case model.AboveLimit:
		m.has = fmt.Sprintf("a %s request of %s above its limit of %s", bad.Resource, written.Text, bad.Limit.Text)
		m.label, m.help = "more than the limit", "lower the request, or raise the limit"
	case model.Malformed:
		m.label, m.help = "is no quantity", "write a number, with a suffix such as m, Mi or Gi"
		if written.Type == model.Map || written.Type == model.List {
			m.has = fmt.Sprintf("%s for the quantity of %s", written.Type, bad.Resource)
		}
		if meant, found := respelled(bad.Resource, written.Text); found {
			m.help = fmt.Sprintf("change it to %q", meant)
			m.fix = unsafeFix(model.Edit{Kind: model.Replace, At: written, Text: meant})
		}
	}
	return m
}

var looseBytes = regexp.MustCompile(`(?i)^(\d+(?:\.\d+)?) *([kmgt])i?b?$`)

// respelled returns the quantity that a size such as 512MB or 2gi is meant as.
func respelled(resource, text string) (string, bool) {
	parts := looseBytes.FindStringSubmatch(text)
	if parts == nil || !model.InBytes(resource) {
		return "", false
	}
	return parts[1] + strings.ToUpper(parts[2]) + "i", true
}
