package judge

import (
	"context"
	"errors"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/survey"
	"github.com/taintlint/taintlint/lint/model"
)

// countable counts a mistake in a shared text once, and each workload that has nowhere to run by itself.
func countable(findings []model.Finding) []model.Finding {
	var stranded, others []model.Finding
	for _, f := range findings {
		if f.Rule == "unschedulable-pod" {
			stranded = append(stranded, f)
		} else {
			others = append(others, f)
		}
	}
	return append(stranded, inOrderOnce(others)...)
}

// newSinceBase drops the findings that the merge base has too.
func (j *Judge) newSinceBase(ctx context.Context, s *survey.Survey, findings []model.Finding) ([]model.Finding, error) {
	commit, err := s.MergeBase(ctx, j.Base)
	if err != nil {
		return nil, err
	}
	base, err := s.At(ctx, commit)
	if err != nil {
		return nil, err
	}
	before, err := j.all(ctx, base)
	old := map[string][]model.Finding{}
	for _, f := range countable(before) {
		old[f.Fingerprint] = append(old[f.Fingerprint], f)
	}
	// Each old finding excuses one, so a copy of an old mistake is new. The most alike goes first.
	findings = countable(findings)
	for _, alike := range []func(a, b model.Finding) bool{
		func(a, b model.Finding) bool {
			return a.Span.File == b.Span.File && a.Label == b.Label && slices.Equal(a.Clusters, b.Clusters)
		},
		func(a, b model.Finding) bool { return a.Span.File == b.Span.File },
		func(_, _ model.Finding) bool { return true },
	} {
		findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
			at := slices.IndexFunc(old[f.Fingerprint], func(was model.Finding) bool {
				return was.Severity >= f.Severity && was.Variant == f.Variant && alike(was, f)
			})
			if at >= 0 {
				old[f.Fingerprint] = slices.Delete(old[f.Fingerprint], at, at+1)
			}
			return at >= 0
		})
	}
	return findings, errors.Join(err, base.Close())
}
