package lint

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/model"
)

// shown returns a finding with another file name in each of its spans, and no credential in its words.
// What it shares with others is copied first.
func shown(f model.Finding, rename func(file string) string) model.Finding {
	f.Related, f.Doubts, f.Fix.Edits = slices.Clone(f.Related), slices.Clone(f.Doubts), slices.Clone(f.Fix.Edits)
	spans := []*model.Span{&f.Span, &f.Object.Span}
	words := []*string{&f.Message, &f.Help, &f.Label, &f.Subject, &f.Variant, &f.Object.Name}
	for i := range f.Related {
		words = append(words, &f.Related[i].Message)
		spans = append(spans, &f.Related[i].Span)
	}
	for i := range f.Doubts {
		words = append(words, &f.Doubts[i].Why, &f.Doubts[i].Remedy.Own)
		spans = append(spans, &f.Doubts[i].Span)
	}
	for i, edit := range f.Fix.Edits {
		spans = append(spans, &f.Fix.Edits[i].At.Span)
		if edit.Taint != nil {
			taint := *edit.Taint
			f.Fix.Edits[i].Taint = &taint
			spans = append(spans, &taint.Span, &taint.Key.Span, &taint.Value.Span, &taint.Effect.Span)
		}
	}
	for _, span := range spans {
		span.File = rename(span.File)
	}
	for _, text := range words {
		*text = confidential.Redact(*text)
	}
	if f.Fallback != nil {
		f.Fallback = new(shown(*f.Fallback, rename))
	}
	return f
}
