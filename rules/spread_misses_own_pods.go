package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// spreadMissesOwnPods follows countPodsMatchSelector in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/scheduler/framework/plugins/podtopologyspread/common.go
var spreadMissesOwnPods = rule{name: "spread-misses-own-pods", severity: model.Warning, inventory: func(p *pass) {
	pods := placement.PodsOf(p.inventory)
	for _, w := range p.inventory.Workloads {
		for _, spread := range w.Spreads() {
			if finding, found := idleSpread(w, spread, pods); found {
				p.reportFor(w, "", finding)
			}
		}
	}
}}

func idleSpread(w *model.Workload, spread model.Spread, pods *placement.Pods) (model.Finding, bool) {
	selector := spread.Selector
	isEmpty := len(selector.Requirements)+len(spread.MatchLabelKeys) == 0
	mayCountOwn := selector.Exists() && !isEmpty && placement.Selects(selector, w) != placement.No
	if mayCountOwn || spread.Partial || selector.Partial || w.MayBeRewritten() || !placement.HasVerdicts(w) {
		return model.Finding{}, false
	}
	finding := model.Finding{
		Message: fmt.Sprintf("%s leaves its own pods out of its spread over %s, so they may all land together",
			w.Title(), spread.TopologyKey.Text),
		Span: cmp.Or(selector.Span, spread.Span), Subject: spread.TopologyKey.Text, Help: helpToSelectOwn(w),
	}
	other := firstSelected(w, pods, model.AffinityTerm{PodTerm: spread.PodTerm})
	switch {
	case !selector.Exists():
		finding.Label = "without a labelSelector it counts no pod"
	case isEmpty:
		finding.Label = "an empty labelSelector counts no pod"
	case blameMissedLabel(&finding, selector, w):
	case other != nil:
		finding.Related = []model.Related{{Span: other.Span, Message: "it counts the pods of " + other.Title()}}
	case w.Namespace == "" && len(w.Entries) == 0: // nothing tells which pods it will run beside
		finding.Doubts = []model.Doubt{mayAvoidUnseenPods}
	}
	return finding, true
}

var mayAvoidUnseenPods = mayBeIntended("it may keep away from pods that are in no file")

// namingKeys are the labels that usually tell a workload's pods from all others.
var namingKeys = []string{"app.kubernetes.io/name", "app"}

func helpToSelectOwn(w *model.Workload) string {
	keys := slices.Sorted(maps.Keys(w.PodLabels))
	if at := slices.IndexFunc(namingKeys, func(key string) bool { return slices.Contains(keys, key) }); at >= 0 {
		keys = namingKeys[at : at+1]
	}
	entries := list.Map(keys, func(key string) string { return fmt.Sprintf("%s: %q", key, w.PodLabels[key]) })
	labels := cmp.Or(strings.Join(entries, ", "), "KEY: VALUE")
	return "select its own pods: labelSelector: {matchLabels: {" + labels + "}}"
}

// blameMissedLabel points at the first entry of a selector that the workload's own pods do not meet. It reports whether
// that is the only one, and looks like a slip for one of their labels.
func blameMissedLabel(finding *model.Finding, selector model.LabelSelector, w *model.Workload) (isSlip bool) {
	missed := list.Filter(selector.Requirements, func(r model.Requirement) bool {
		alone := model.LabelSelector{Span: r.Span, Requirements: []model.Requirement{r}}
		return placement.Selects(alone, w) == placement.No
	})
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
	for _, key := range slices.Concat(namingKeys, slices.Sorted(maps.Keys(w.PodLabels))) {
		if own, has := w.PodLabels[key]; has && own == wanted.Text {
			finding.Help = fmt.Sprintf("change the key to %q", key)
			return len(missed) == 1
		}
	}
	return false
}
