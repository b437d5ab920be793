package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/fix"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// maxPasses bounds the passes of --fix. One is not enough, since a mended mistake may uncover the next.
const maxPasses = 10

func fixFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("fix", "fix the mistakes that have one right answer"),
		switchFlag("unsafe-fixes", "with --fix, also make the changes that alter where a pod may run"),
		switchFlag("dry-run", "print what --fix would change as a diff, and change nothing"),
	}
}

// fixing is one run of --fix.
type fixing struct {
	c        *cli.Context
	judge    *judge.Judge
	options  workspace.Options
	snapshot source.Snapshot
	scope    *workspace.Scope
	// before is the result without any fix.
	before *report.Check
	// kept holds the fixes that have proved harmless.
	kept    stage
	secrets *confidential.Files
}

// stage is the files with some fixes made, and what judging them gave.
type stage struct {
	fix.Draft
	outcome judge.Outcome
	// findings are those that are left to report, and planned holds the changes that mend them, by index.
	findings []model.Finding
	planned  map[int][]fix.Change
}

// mend fixes in memory until nothing is left to fix. Then it writes the files, or prints their diff.
func mend(c *cli.Context, j *judge.Judge, options workspace.Options, read reader) error {
	if options.Mode == source.Revision || options.Mode == source.Staged {
		return errors.New("--fix changes the work tree, so it cannot be used with --rev or --staged")
	}
	f := &fixing{c: c, judge: j, options: options}
	f.options.Snapshot, f.options.Warm = &f.snapshot, &workspace.Warm{}
	defer f.options.Warm.Release()
	if err := using(c, f.options, read, f.start); err != nil {
		return err
	}
	if len(f.kept.planned) > 0 {
		j.Trial = true
		if _, err := f.try(stage{}, nil); err != nil { // this gives the outcome without any fix
			return err
		}
	}
	for pass := 0; len(f.kept.planned) > 0; pass++ {
		if pass == maxPasses {
			return errors.New("the fixes undo each other, since one value serves two uses, so nothing was changed")
		}
		round := &round{from: f.kept, accepted: map[int][]fix.Change{}}
		if err := f.sift(round, slices.Sorted(maps.Keys(f.kept.planned))); err != nil {
			return err
		}
		maps.DeleteFunc(f.kept.planned, func(i int, _ []fix.Change) bool { return j.Withholds(f.kept.findings[i]) })
	}
	if c.Bool("dry-run") {
		return f.printDiff(c)
	}
	return f.write()
}

func (f *fixing) start(s *inventory.Result) error {
	if s.HasPipes() {
		return errors.New("--fix cannot be used with standard input")
	}
	f.scope = s.Scope
	if err := f.plan(s, &f.kept); err != nil {
		return err
	}
	f.before = resultOf(f.c, f.judge, s, f.kept.findings)
	if len(f.kept.planned) > 0 {
		f.secrets = s.Confidential().Detach()
	}
	return nil
}

// plan fills in what is left to fix at a stage.
func (f *fixing) plan(s *inventory.Result, at *stage) (err error) {
	at.findings, err = f.judge.Findings(f.c.Context, s)
	at.planned = fix.Plan(at.findings, s.Editable)
	for _, i := range slices.Sorted(maps.Keys(at.planned)) {
		finding, changes := at.findings[i], at.planned[i]
		for k := range changes {
			changes[k].Span.File = s.Target(changes[k].Span.File)
		}
		readOnly := slices.IndexFunc(changes, func(c fix.Change) bool { return fix.IsReadOnly(s.OnDisk(c.Span.File)) })
		switch {
		case finding.Fix.Unsafe && !f.c.Bool("unsafe-fixes"):
			delete(at.planned, i)
		case readOnly >= 0:
			f.leave(finding, report.ReadOnly(finding, changes[readOnly].Span.File, f.scope.Display))
			delete(at.planned, i)
		}
	}
	return err
}

// leave gives up the fix of a finding, and says why.
func (f *fixing) leave(finding model.Finding, why string) {
	f.judge.Withhold(finding)
	fmt.Fprintln(os.Stderr, why)
}

// round is one pass over the fixes that were planned at a stage.
type round struct {
	from     stage
	accepted map[int][]fix.Change
}

// sift keeps the candidates that do no harm. It tries them all at once. If that does some, it tries the suspects
// apart from the rest, until each of some candidates has a harm of its own.
func (f *fixing) sift(r *round, candidates []int) error {
	tried := maps.Clone(r.accepted)
	for _, i := range candidates {
		tried[i] = r.from.planned[i]
	}
	harms, err := f.try(r.from, tried)
	if err != nil || len(harms) == 0 {
		r.accepted = tried
		return err
	}
	culprits := r.from.outcome.Culprits(harms, r.from.findings, candidates)
	if len(candidates) == 1 {
		culprits[candidates[0]] = harms[0]
	}
	isSuspect := func(i int) bool { return culprits[i].Does != "" }
	first, second := list.Without(candidates, isSuspect), list.Filter(candidates, isSuspect)
	if len(first) == 0 {
		for _, i := range second {
			f.leave(r.from.findings[i], report.Dropped(r.from.findings[i], culprits[i], f.scope.Display))
		}
		return nil
	}
	if len(second) == 0 {
		first, second = everyOther(candidates), everyOther(candidates[1:])
	}
	if err := f.sift(r, first); err != nil {
		return err
	}
	return f.sift(r, second)
}

// everyOther parts neighbours, which may be fixes of one object.
func everyOther(candidates []int) (some []int) {
	for pair := range slices.Chunk(candidates, 2) {
		some = append(some, pair[0])
	}
	return some
}

// try makes some fixes of a stage, and keeps the result unless they do harm, which it returns.
func (f *fixing) try(from stage, planned map[int][]fix.Change) (harms []model.Harm, err error) {
	draft := from.With(planned, f.snapshot.Original)
	fixed := list.Map(draft.Latest, func(i int) model.Finding { return from.findings[i] })
	f.options.Unsaved = source.Unsaved{}
	for name, text := range draft.Files {
		f.options.Unsaved[f.scope.OnDisk(name)] = text
	}
	err = using(f.c, f.options, f.judge.Read, func(s *inventory.Result) error {
		outcome, err := f.judge.Outcome(f.c.Context, s)
		harms = outcome.Harms(from.outcome, fixed, draft.Files)
		if err != nil || len(harms) > 0 {
			return err
		}
		f.kept = stage{Draft: draft, outcome: outcome}
		return f.plan(s, &f.kept)
	})
	return harms, err
}

func (f *fixing) write() error {
	var failures error
	for _, name := range f.kept.Names() {
		if err := fix.Write(f.scope.OnDisk(name), f.snapshot.Original(name), f.kept.Files[name]); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", f.scope.Display(name), source.WithoutPath(err)))
		}
	}
	if failures == nil {
		fmt.Fprintln(os.Stderr, report.Fixed("Fixed", f.kept.Made, len(f.kept.Files)))
	}
	return failures
}

func (f *fixing) printDiff(c *cli.Context) error {
	err := withOutput(c, func(w io.Writer, style report.Style) error {
		for _, name := range f.kept.Names() {
			examine := func(data []byte) *confidential.Text { return f.secrets.Version(name, data) }
			old, fixed, origins := f.snapshot.Original(name), f.kept.Files[name], f.kept.Origins[name]
			if err := report.FileDiff(w, f.scope.Display(name), old, fixed, origins, examine, style); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, report.Fixed("Would fix", f.kept.Made, len(f.kept.Files)))
	warnOfShortfall(f.before)
	return verdict(f.before, c.String("fail-on"))
}
