package judge

import (
	"context"
	"errors"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// mistake holds the findings that count as one against the base: those on one text, which overlays may share.
type mistake struct {
	findings []model.Finding
	matched  bool
}

// mistakesIn counts each workload that has nowhere to run by itself, so that one stranded overlay excuses no other.
func mistakesIn(findings []model.Finding) []*mistake {
	slices.SortStableFunc(findings, byMistake)
	var all []*mistake
	for i, f := range findings {
		if i == 0 || byMistake(findings[i-1], f) != 0 || f.PerWorkload {
			all = append(all, &mistake{})
		}
		all[len(all)-1].findings = append(all[len(all)-1].findings, f)
	}
	return all
}

// identity is what a finding is matched by. The fingerprint of one about a file holds its name, which a move changes.
func identity(f model.Finding) string {
	if f.WholeFile {
		return f.Message
	}
	return f.Fingerprint
}

// likenesses are the ways in which an old finding may stand for a new one, the closest first.
var likenesses = []func(was, is model.Finding) bool{
	func(was, is model.Finding) bool {
		return was.Span.File == is.Span.File && was.Label == is.Label && slices.Equal(was.Clusters, is.Clusters)
	},
	func(was, is model.Finding) bool { return was.Span.File == is.Span.File },
	func(_, _ model.Finding) bool { return true },
}

// sinceBase returns the findings that are new since the merge base, or since the prior state of a plan.
func (j *Judge) sinceBase(ctx context.Context, s *inventory.Result) (findings []model.Finding, err error) {
	var commit string
	if j.Base != "" {
		if commit, err = s.MergeBase(ctx, j.Base); err != nil {
			return nil, err
		}
	}
	base, err := s.At(ctx, commit)
	if err != nil {
		return nil, err
	}
	_, findings, err = j.Compare(ctx, base, s)
	return findings, errors.Join(err, base.Close())
}

// Compare is the one comparison behind --base, --plan, diff and whatif. Its findings are those that the earlier side
// lacks, and those that it is the evidence of, once for each workload. Reported merges them.
func (j *Judge) Compare(
	ctx context.Context, before, after *inventory.Result,
) (compare.Comparison, []model.Finding, error) {
	change := compare.Revisions(coverage.Revision(before), coverage.Revision(after))
	change.AlignHints()
	findings, err := j.all(ctx, after, change, focus{})
	if err != nil {
		return change, nil, err
	}
	j.dropHarmfulFixes(findings, after.Inventory.Workloads)
	isRegression := func(f model.Finding) bool { return f.Regressed }
	regressions := list.Filter(findings, isRegression)
	findings = slices.DeleteFunc(findings, isRegression)
	if len(findings) == 0 {
		return change, regressions, nil
	}
	old, err := j.all(ctx, before, compare.Comparison{}, focusOn(findings, after))
	fresh := newSince(old, findings)
	for i, f := range fresh {
		if _, isSet := j.levels[f.Rule]; !isSet && f.IfNew > f.Severity {
			fresh[i].Severity = f.IfNew
			fresh[i].Cap()
		}
	}
	return change, append(fresh, regressions...), err
}

// blameEdits gives the findings that follow from an edit to a pool that edit as their cause.
func blameEdits(findings []model.Finding, change compare.Comparison) {
	edits := change.Edits()
	for i, f := range findings {
		if f.Severity < model.Warning || f.Lands || !rules.RestsOnPools(f) {
			continue
		}
		if edit, found := edits.Behind(f); found {
			findings[i].Cause = rules.EditAt(edit.Span, edit.Pool, edit.Why)
		}
	}
}

// newSince drops the findings that were there before. Each old mistake excuses one, so a copy of it is new.
func newSince(before, findings []model.Finding) []model.Finding {
	old, now := map[string][]*mistake{}, mistakesIn(findings)
	for _, each := range mistakesIn(before) {
		for _, f := range each.findings {
			old[identity(f)] = append(old[identity(f)], each)
		}
	}
	inputs := map[string]bool{"": true}
	for _, f := range before {
		inputs[f.Inputs] = true
	}
	// A change to what could not be judged may hide any mistake.
	touched := func(f model.Finding) bool { return !inputs[f.Inputs] }
	for _, alike := range likenesses {
		now = slices.DeleteFunc(now, func(each *mistake) bool {
			return !slices.ContainsFunc(each.findings, touched) && each.excusedBy(old, alike)
		})
	}
	var fresh []model.Finding
	for _, each := range now {
		fresh = append(fresh, each.findings...)
	}
	return fresh
}

func (m *mistake) excusedBy(old map[string][]*mistake, alike func(was, is model.Finding) bool) bool {
	worst := slices.MaxFunc(m.findings, func(a, b model.Finding) int { return int(a.Severity) - int(b.Severity) })
	for _, f := range m.findings {
		for _, candidate := range old[identity(f)] {
			if !candidate.matched && slices.ContainsFunc(candidate.findings, func(was model.Finding) bool {
				return was.Severity >= worst.Severity && was.Variant == f.Variant && alike(was, worst)
			}) {
				candidate.matched = true
				return true
			}
		}
	}
	return false
}
