package judge

import (
	"context"
	"errors"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/survey"
	"github.com/taintlint/taintlint/lint/model"
)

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
	for _, f := range before {
		old[f.Fingerprint] = append(old[f.Fingerprint], f)
	}
	// Each old finding excuses one, so a copy of an old mistake is new. One that stayed in its file goes first.
	for _, mayMove := range []bool{false, true} {
		findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
			at := slices.IndexFunc(old[f.Fingerprint], func(was model.Finding) bool {
				return was.Severity >= f.Severity && was.Variant == f.Variant && (mayMove || was.Span.File == f.Span.File)
			})
			if at >= 0 {
				old[f.Fingerprint] = slices.Delete(old[f.Fingerprint], at, at+1)
			}
			return at >= 0
		})
	}
	return findings, errors.Join(err, base.Close())
}
