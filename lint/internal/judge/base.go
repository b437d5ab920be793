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

// sinceBase returns the findings that the merge base lacks, and those that it is the evidence of.
func (j *Judge) sinceBase(ctx context.Context, s *inventory.Result) ([]model.Finding, error) {
	commit, err := s.MergeBase(ctx, j.Base)
	if err != nil {
		return nil, err
	}
	base, err := s.At(ctx, commit)
	if err != nil {
		return nil, err
	}
	before, err := j.all(ctx, base)
	if err != nil {
		return nil, errors.Join(err, base.Close())
	}
	comparison := compare.Revisions(coverage.Of(base).Revision(base), coverage.Of(s).Revision(s))
	findings, err := j.all(ctx, s, comparison.Regressions...)
	j.dropHarmfulFixes(findings, s.Inventory.Workloads)
	isRegression := func(f model.Finding) bool { return f.Regressed }
	regressions, findings := list.Filter(findings, isRegression), list.Without(findings, isRegression)
	return rules.WithRegressions(newSince(before, findings), regressions), errors.Join(err, base.Close())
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
