// Package lint says what Kubernetes will do with a repository's pods.
// It is what the command "taintlint check" runs.
//
// [Run], [Options] and [Result] are all that the module offers to Go programs. Of a finding, that means its Rule,
// Severity, Message, Help, Label, Span, Related, Object, Clusters and Fingerprint. Every other exported name, in any
// package of the module, may change in any release.
//
// Renders run in worker processes. For those, Run starts the calling program again, and it becomes a worker before its
// main function runs.
package lint

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// Options match the flags of "taintlint check". The zero Options check the current folder.
type Options struct {
	// Dir stands for the current folder. Other paths are relative to it.
	Dir   string
	Paths []string
	// Stdin is read for the path "-".
	Stdin    io.Reader
	Pools    []string
	VarFiles []string
	Policies []string
	Config   string
	// Rev, Staged and Tracked exclude each other.
	Rev     string
	Staged  bool
	Tracked bool
	// Base leaves out the findings that the merge base with this revision has too.
	Base string
	// Plans are Terraform's, as JSON. They leave out the findings that their prior state has too.
	Plans []string
	// NoCache renders anew, and keeps no render.
	NoCache bool
}

// Result is what a run found. File names in it are relative to Options.Dir.
type Result struct {
	Findings []model.Finding
	// Skipped lists the files that were not read, or not in full.
	Skipped   []model.Skipped
	Files     int
	Workloads int
	Pools     int
	Coverage  Coverage
}

// Coverage says how much of what is deployed was judged.
type Coverage struct {
	// Total counts each deployed workload, and each release or source that was not rendered, once in each cluster.
	Total int
	// Judged counts those for which a mistake in placement would fail the run.
	Judged int
}

// Run lints files. Findings are no error: an error means that the job could not be done.
func Run(ctx context.Context, options Options) (result *Result, err error) {
	err = parallel.Guard(func() (err error) {
		result, err = run(ctx, options)
		return err
	})
	return result, err
}

func run(ctx context.Context, options Options) (result *Result, err error) {
	mode, err := source.ModeOf(options.Rev, options.Staged, options.Tracked)
	if err != nil {
		return nil, err
	}
	j := judge.Judge{PolicyPaths: options.Policies, Base: options.Base}
	root, err := workspace.Open(ctx, workspace.Options{
		VarFiles: options.VarFiles, NoCache: options.NoCache, Plans: options.Plans,
		Dir: options.Dir, Paths: options.Paths, Stdin: options.Stdin, Pools: options.Pools,
		Config: options.Config, Mode: mode, Rev: options.Rev,
		Base: workspace.Base{Rev: options.Base, IsMergeBase: true},
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	s, err := j.Read(ctx, root)
	if err != nil {
		return nil, err
	}
	findings, err := j.Findings(ctx, s)
	if err != nil {
		return nil, err
	}
	check := report.NewCheck(s, j.Rules, findings, j.SkippedEntries(s))
	for i := range findings {
		findings[i] = shown(findings[i], s.Display)
	}
	for i, each := range check.Skipped {
		check.Skipped[i].Reason = confidential.Redact(each.Reason)
	}
	return &Result{
		Findings: findings, Skipped: check.Skipped, Files: check.Files, Workloads: check.Workloads, Pools: check.Pools,
		Coverage: Coverage{Total: check.Coverage.Total, Judged: check.Coverage.Judged},
	}, nil
}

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
