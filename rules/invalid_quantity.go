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
	for _, m := range misshapen(p.workload.Oddities, model.InResources) {
		p.refuse("", m)
	}
	for _, bad := range p.workload.BadQuantities {
		m := quantityMistake(bad)
		// A later layer may fill in an empty value, or change the other side.
		unfinished := slices.Contains(relativeFaults, bad.Fault) || bad.Written.Empty()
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

var relativeFaults = []model.QuantityFault{
	model.AboveLimit, model.BelowLimit, model.NoLimit, model.HugePagesAlone, model.BelowContainers, model.BelowDefaults,
	model.UnknownClaim,
}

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
		m.has = fmt.Sprintf("a %s request of %s above its limit of %s", bad.Resource, written.Text, bad.Other.Text)
		m.label, m.help = "more than the limit", "lower the request, or raise the limit"
	case model.BelowLimit:
		m.has = fmt.Sprintf("a %s request of %s below its limit of %s", bad.Resource, written.Text, bad.Other.Text)
		m.label, m.help = "must equal the limit", "make them equal, or state only the limit"
	case model.NoLimit:
		m.has = fmt.Sprintf("a %s request without a limit", bad.Resource)
		m.label, m.help = "needs an equal limit", fmt.Sprintf("add limits: {%s: %s}", bad.Resource, written.Text)
	case model.UnknownResource:
		m = notOneOf("unknown resource", written, []string{"cpu", "memory", "ephemeral-storage"}, m.subject)
		m.label = "not a container's resource"
		if meant, isUsual := meantResources[written.Text]; isUsual {
			m.help = fmt.Sprintf("change it to %q", meant)
		}
	case model.HugePagesAlone:
		m.has, m.label, m.help = "huge pages without cpu or memory", "cannot stand alone", "ask for cpu or memory too"
	case model.PartOfPage:
		m.label, m.help = "must be whole pages", "write a multiple of the page's size"
	case model.NotForPod:
		m.has, m.label = bad.Resource+" in the pod's own resources", "only cpu, memory and huge pages can be here"
		m.help = "move it to a container"
	case model.BelowContainers, model.BelowDefaults:
		m.has = fmt.Sprintf("%s of %s for the pod, and %s for its containers",
			written.Text, bad.Resource, bad.Other.Text)
		m.label, m.help = "less than its containers'", "raise it, or lower theirs"
		m.ofPods = bad.Fault == model.BelowDefaults
	case model.UnknownClaim:
		m.has, m.label = fmt.Sprintf("the unknown claim %q", bad.Resource), "not among the pod's resourceClaims"
		m.help = "name one of resourceClaims, or add it there"
	case model.RepeatedClaim:
		m.has, m.label, m.help = fmt.Sprintf("the claim %q twice", bad.Resource), "named above too", "remove this one"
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

var meantResources = map[string]string{
	"cpus": "cpu", "mem": "memory", "ram": "memory", "storage": "ephemeral-storage", "gpu": "nvidia.com/gpu",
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
