package judge

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// Outcome is what a root gives, for telling whether a fix does harm. It has each way in which the root was read.
type Outcome []reading

type reading struct {
	*model.Inventory
	findings []model.Finding
	objects  []reader.Object
}

func readingOf(s *inventory.Result, findings []model.Finding) reading {
	return reading{new(s.Inventory), findings, s.Objects}
}

// Outcome judges the whole root, whatever the paths and the base leave out of the report. A built-in rule
// that proves errors counts even where the config lowers it, since the pod is no less broken for that.
// The workspace must have been opened for a trial.
func (j *Judge) Outcome(ctx context.Context, s *inventory.Result) (Outcome, error) {
	strict := &Judge{policies: j.policies, levels: maps.Clone(j.levels)}
	for _, rule := range rules.All() {
		if rule.Severity == model.Error {
			delete(strict.levels, rule.Name)
		}
	}
	findings, err := strict.all(ctx, s, compare.Comparison{}, focus{})
	outcome := Outcome{readingOf(s, findings)}
	if err != nil || !s.LeavesOutFiles() {
		return outcome, err
	}
	whole, err := s.Whole(ctx)
	if err != nil {
		return nil, err
	}
	others, err := strict.all(ctx, whole, compare.Comparison{}, focus{})
	return append(outcome, readingOf(whole, others)), errors.Join(err, whole.Close())
}

// Harms returns what the fixes of some findings did to an earlier outcome, the most telling first.
// files holds the files as they are with those fixes.
func (o Outcome) Harms(earlier Outcome, fixed []model.Finding, files map[string][]byte) (harms []model.Harm) {
	for i, before := range earlier[:min(len(earlier), len(o))] {
		after := o[i]
		harms = slices.Concat(harms,
			brought(before.findings, after.findings),
			newlyUnread(before.Unread, after.Unread),
			newComparison(fixed, files).sideEffects(before.objects, after.objects),
			inVain(fixed, after.Workloads),
		)
	}
	return harms
}

// newlyUnread finds the builds and renders that fail only after the fixes. Reasons may hold lines, so it counts them.
func newlyUnread(before, after []model.Unread) (harms []model.Harm) {
	had, reasons := map[string]int{}, map[string]bool{}
	for _, unread := range before {
		had[unread.Span.File]++
		reasons[unread.Why] = true
	}
	for _, unread := range after {
		had[unread.Span.File]--
	}
	for _, unread := range after {
		if had[unread.Span.File] < 0 && !reasons[unread.Why] {
			harms = append(harms, model.Harm{Does: "break a render", File: unread.Span.File, Detail: unread.Why})
		}
	}
	return harms
}

// inVain finds the tolerations that were added and do not reach their pods, as where a patch replaces the list.
func inVain(fixed []model.Finding, after []*model.Workload) (harms []model.Harm) {
	added := map[deployed][]*model.Taint{}
	for _, f := range fixed {
		for _, edit := range f.Fix.Edits {
			if edit.Kind == model.AddToleration {
				pod := deployedAs(f.Object, f.Related)
				added[pod] = append(added[pod], edit.Taint)
			}
		}
	}
	for _, w := range after {
		for _, taint := range added[deployedAs(w.Object, w.Via)] {
			hasKey := func(t model.Toleration) bool { return t.Key.Text == taint.Key.Text }
			if !slices.ContainsFunc(w.Tolerations, hasKey) {
				harms = append(harms, model.Harm{
					Does: "have no effect", File: w.Span.File, Object: w.Object,
					Detail: "the toleration would not reach " + w.Title(),
				})
			}
		}
	}
	return harms
}

// deployed is one object as it is deployed through one overlay or release. It holds no line, since fixes move lines.
type deployed struct{ title, file, through string }

func deployedAs(object model.Object, places []model.Related) deployed {
	var through []string
	for _, place := range places {
		if place.Through {
			through = append(through, place.Span.File+"\x00"+place.Message)
		}
	}
	slices.Sort(through)
	return deployed{object.Title(), object.Span.File, strings.Join(slices.Compact(through), "\x00")}
}

// brought finds the errors and warnings that were not there before, nor only hidden.
func brought(before, after []model.Finding) (harms []model.Harm) {
	had := map[deployed][]model.Finding{}
	for _, f := range before {
		owner := deployedAs(f.Object, f.Related)
		had[owner] = append(had[owner], f)
	}
	for _, f := range after {
		if f.Severity >= model.Warning && !foreseen(f, had[deployedAs(f.Object, f.Related)]) {
			harms = append(harms, model.Harm{
				Does: "bring a new " + f.Severity.String(), File: f.Span.File, Detail: f.Message + " [" + f.Rule + "]",
				Object: f.Object, Related: append(slices.Clip(f.Related), model.Related{Span: f.Span}),
			})
		}
	}
	return harms
}

// foreseen reports whether an object's earlier findings hold a finding, or hid it, in each of its clusters.
func foreseen(f model.Finding, earlier []model.Finding) bool {
	var clusters []string
	for _, was := range earlier {
		if was.Refused {
			return true // it ran nowhere, and was never placed
		}
		same := was.Rule == f.Rule && was.Variant == f.Variant && was.Subject == f.Subject
		// A mistake with a fix is reported in place of the stranding that it causes, which may have a second cause.
		hid := f.PerWorkload && len(was.Fix.Edits) > 0 && (was.PerWorkload || was.Severity == model.Error)
		if was.Severity >= f.Severity && (same || hid) {
			if len(was.Clusters) == 0 {
				return true
			}
			clusters = append(clusters, was.Clusters...)
		}
	}
	return len(clusters) > 0 && list.All(f.Clusters, func(name string) bool { return slices.Contains(clusters, name) })
}
