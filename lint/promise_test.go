package lint_test

import (
	"context"
	"io"

	"github.com/taintlint/taintlint/lint"
	"github.com/taintlint/taintlint/lint/model"
)

// This file names all that Go programs are promised, with its types. If it does not compile, theirs do not either.
// Add to it, and never change it.
func _(text string, texts []string, flag bool, count int, reader io.Reader) {
	_ = []func(context.Context, lint.Options) (*lint.Result, error){lint.Run}
	_ = lint.Options{
		Dir: text, Paths: texts, Stdin: reader, Pools: texts, VarFiles: texts, Policies: texts, Config: text,
		Rev: text, Staged: flag, Tracked: flag, Base: text, NoCache: flag,
	}
	span := model.Span{File: text, Line: count, Column: count, Width: count}
	finding := model.Finding{
		Rule: text, Severity: max(model.Note, model.Warning, model.Error), Message: text, Help: text, Label: text,
		Span: span, Related: []model.Related{{Span: span, Message: text}},
		Object:   model.Object{Kind: text, Name: text, Namespace: text, Span: span},
		Clusters: texts, Fingerprint: text,
	}
	_ = []string{finding.Severity.String(), finding.Span.String(), finding.Object.ID(), finding.Object.Title()}
	_ = lint.Result{
		Findings: []model.Finding{finding}, Skipped: []model.Skipped{{File: text, Reason: text}},
		Files: count, Workloads: count, Pools: count, Coverage: lint.Coverage{Total: count, Judged: count},
	}
}
