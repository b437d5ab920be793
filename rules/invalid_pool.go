package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

var invalidPool = rule{
	name: "invalid-pool", severity: model.Error,
	taints: func(p *pass, list *model.TaintList) {
		for _, m := range misshapen(list.Oddities, model.InLabels) {
			p.report(m.finding(list.Owner, list.Consumer))
		}
	},
	cluster: func(p *pass, cluster *model.Cluster) {
		for _, pool := range cluster.Pools {
			for _, label := range pool.Declared {
				for _, m := range labelMistakes(label) {
					p.report(m.finding(pool.Object, label.Consumer))
				}
			}
			for _, requirement := range pool.Requirements {
				for _, m := range requirementMistakes(requirement) {
					p.report(m.finding(pool.Object, model.Karpenter))
				}
				p.reportIgnoredValues(pool, requirement)
			}
		}
	},
}

// onlyNotReady is the doubt of what Karpenter's controller refuses, and its CRD does not.
var onlyNotReady = model.Doubt{
	Kind: doubtAccepted, Allows: model.Warning, Why: "the API server takes the pool, and Karpenter then sets it aside",
}

func labelMistakes(label model.DeclaredLabel) (found mistakes) {
	key, ofKarpenter := label.Key, label.Consumer == model.Karpenter
	found.add(key.Text, labelKey, "label key", key)
	if ofKarpenter && len(found) > 0 {
		found[0].doubts = []model.Doubt{onlyNotReady}
	}
	found.add(key.Text, labelValue, "label value", label.Value)
	switch {
	case len(found) > 0:
	case ofKarpenter:
		found.restrictedKey(key)
	case label.ByKubelet && !platform.KubeletMaySet(key.Text):
		found = append(found, mistake{
			at: key.Span, subject: key.Text, has: "the reserved label " + key.Text, label: "a kubelet may not set this",
			help: "use a prefix of your own, or node.kubernetes.io/", doubts: label.Doubts,
		})
	}
	return found
}

// requirementMistakes follows the CRD, and ValidateRequirement for what that lets pass:
// https://github.com/aws/karpenter-provider-aws/blob/main/pkg/apis/crds/karpenter.sh_nodepools.yaml
// https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/apis/v1/nodeclaim_validation.go
func requirementMistakes(r model.PoolRequirement) (found mistakes) {
	found.key("requirement", r.Requirement)
	found.restrictedKey(r.Key)
	comparisons := []string{"Gt", "Lt", "Gte", "Lte"}
	compares, form := slices.Contains(comparisons, r.Operator.Text), labelValue
	if compares {
		form = anyText
	}
	for _, value := range r.Values {
		if m, wrong := form.check("label value", value); wrong {
			if value.Type == model.String {
				m.doubts = []model.Doubt{onlyNotReady}
			}
			m.subject, found = r.Key.Text, append(found, m)
		}
	}
	if r.MinValues.Set() {
		found.count("minValues", r.MinValues, r.Span, 50)
	}
	operators := append([]string{"In", "NotIn", "Exists", "DoesNotExist"}, comparisons...)
	if !found.operator("requirement", r.Requirement, operators...) {
		return found
	}
	switch least, _ := r.MinValues.Int(); {
	case r.Operator.Is("In") && len(r.Values) == 0:
		found.values(r.Requirement, "at least one value")
	case r.Operator.Is("In") && int64(len(r.Values)) < least:
		found = append(found, mistake{
			at:    r.MinValues.Span,
			has:   fmt.Sprintf("minValues %d and only %s", least, english.Count(len(r.Values), "value")),
			label: "more than are listed", help: "lower minValues, or list more values", subject: r.Key.Text,
		})
	case compares && !isOneCount(r.Values):
		found.values(r.Requirement, "one whole number that is not negative")
	}
	return found
}

func isOneCount(values []model.Value) bool {
	if len(values) != 1 {
		return false
	}
	number, err := strconv.Atoi(values[0].Text)
	return err == nil && number >= 0
}

// restrictedKey refuses what Karpenter keeps to itself. Older releases keep Kubernetes' own domains too.
func (s *mistakes) restrictedKey(key model.Value) {
	domain, _, _ := strings.Cut(key.Text, "/")
	m := mistake{
		at: key.Span, has: "the restricted label " + key.Text, label: "Karpenter keeps this to itself",
		help: "use a prefix of your own", subject: key.Text,
	}
	var known []string
	switch {
	case !key.Known():
		return
	case strings.HasSuffix(domain, "karpenter.sh"):
		known = []string{"karpenter.sh/capacity-type"}
	case strings.HasSuffix(domain, platform.KarpenterAWS):
		known = platform.KarpenterAWSKeys()
		m.has, m.label = "the unknown label "+key.Text, "not one of the provider's labels"
		m.doubts = []model.Doubt{{Kind: doubtAccepted, Allows: model.Warning, Why: "another release may know it"}}
	case !key.Is("kubernetes.io/hostname"):
		return
	}
	if slices.Contains(known, key.Text) {
		return
	}
	isMeant := func(meant string) bool { return spelling.Typo(meant, key.Text) }
	if key.Is(platform.KarpenterAWS + "/instance-type") {
		m.help = `change it to "node.kubernetes.io/instance-type"`
	} else if at := slices.IndexFunc(known, isMeant); at >= 0 {
		m.help = fmt.Sprintf("change it to %q", known[at])
	}
	*s = append(*s, m)
}

// reportIgnoredValues tells of a misspelled value beside good ones. With no good one, the pool is empty.
func (p *pass) reportIgnoredValues(pool *model.Pool, r model.PoolRequirement) {
	if pool.Size.Conflict != nil && pool.Size.Conflict.Key == r.Key.Text {
		return
	}
	for _, value := range r.Values {
		meant, misspelled := platform.MeantValue(r.Key.Text, value.Text)
		isListedToo := slices.ContainsFunc(r.Values, func(other model.Value) bool { return other.Is(meant) })
		if misspelled && !isListedToo {
			p.report(model.Finding{
				Severity: model.Warning, Object: pool.Object, Subject: r.Key.Text + "=" + value.Text, Span: value.Span,
				Message: fmt.Sprintf("%s has the %s %q, which no node has, so Karpenter ignores it",
					pool.Title(), r.Key.Text, value.Text),
				Label: "matches no machine", Help: fmt.Sprintf("change it to %q", meant),
				Fix: unsafeFix(model.Edit{Kind: model.Replace, At: value, Text: meant}),
			})
		}
	}
}
