package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// spreadMissesOwnPods follows countPodsMatchSelector in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/scheduler/framework/plugins/podtopologyspread/common.go
var spreadMissesOwnPods = rule{name: "spread-misses-own-pods", severity: model.Warning, workload: checkOwnSpread}

func checkOwnSpread(p *workloadPass) {
	w := p.workload
	if !p.whole() || w.MayBeRewritten() {
		return
	}
	for _, spread := range w.Spreads() {
		selector := spread.Selector
		finding := model.Finding{
			Span: cmp.Or(selector.Span, spread.Span), Subject: spread.TopologyKey.Text, Doubts: p.doubts,
			Help: "select its own pods: labelSelector: {matchLabels: " + ownLabels(w) + "}",
		}
		switch {
		case spread.Partial || selector.Partial:
			continue
		case !selector.Exists():
			finding.Label = "without a labelSelector it counts no pod"
		case len(selector.Requirements)+len(spread.MatchLabelKeys) == 0:
			finding.Label = "an empty labelSelector counts no pod"
		case placement.Selects(selector, w) == placement.No:
			isSlip := blameMissedLabel(&finding, selector, w)
			hasUnknownNeighbours := w.Namespace == "" && len(w.Entries) == 0
			if !isSlip && hasUnknownNeighbours {
				finding.Doubts = append(slices.Clip(finding.Doubts),
					mayBeIntended("nothing says where it is deployed, and it may keep away from pods that run there"))
			}
		default:
			continue
		}
		finding.Message = fmt.Sprintf("%s leaves its own pods out of its spread over %s, so they may all land together",
			w.Title(), spread.TopologyKey.Text)
		p.reportOn("", finding)
	}
}

// ownLabels writes the labels that name a workload's pods, as YAML.
func ownLabels(w *model.Workload) string {
	for _, key := range []string{"app.kubernetes.io/name", "app"} {
		if value, has := w.PodLabels[key]; has {
			return fmt.Sprintf("{%s: %q}", key, value)
		}
	}
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(w.PodLabels)) {
		entries = append(entries, fmt.Sprintf("%s: %q", key, w.PodLabels[key]))
	}
	return "{" + cmp.Or(strings.Join(entries, ", "), "KEY: VALUE") + "}"
}

// blameMissedLabel points at the first entry of a selector that the workload's own pods do not meet. It reports whether
// that is the only one, and looks like a slip for one of their labels.
func blameMissedLabel(finding *model.Finding, selector model.LabelSelector, w *model.Workload) (isSlip bool) {
	var missed []model.Requirement
	for _, r := range selector.Requirements {
		alone := model.LabelSelector{Span: r.Span, Requirements: []model.Requirement{r}}
		if placement.Selects(alone, w) == placement.No {
			missed = append(missed, r)
		}
	}
	if len(missed) == 0 {
		return false
	}
	r := missed[0]
	finding.Span, finding.Label = r.Span, "its own pods do not have "+placement.Describe(&r)
	if !r.Operator.Is("In") || len(r.Values) != 1 {
		return false
	}
	wanted := r.Values[0]
	if own, has := w.PodLabels[r.Key.Text]; has {
		finding.Span, finding.Label = wanted.Span, "its own pods have "+r.Key.Text+"="+own
		finding.Help = fmt.Sprintf("change the value to %q", own)
		isSlip = len(missed) == 1 && spelling.Typo(own, wanted.Text)
		if isSlip {
			finding.Fix = unsafeFix(model.Edit{Kind: model.Replace, At: wanted, Text: own})
		}
		return isSlip
	}
	for _, key := range slices.Sorted(maps.Keys(w.PodLabels)) {
		if w.PodLabels[key] == wanted.Text {
			finding.Help = fmt.Sprintf("change the key to %q", key)
			return len(missed) == 1
		}
	}
	return false
}
