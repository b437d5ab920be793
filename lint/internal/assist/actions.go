package assist

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/fix"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/model"
)

// Action mends a finding, or suppresses it. Unsafe is set on a fix that changes where a pod may run.
type Action struct {
	Title              string
	Unsafe, Suppresses bool
	// Edits are in order and do not overlap. All of their offsets are in the text before any of them.
	Edits []Edit
}

// Edit replaces a range of a file's bytes.
type Edit struct {
	File       string
	Start, End int
	New        string
}

// Actions returns a finding's fix and its suppression, where it has them. text returns a file as the editor has it.
// Each action is tried on the whole root before it is offered, as --fix does, and so costs a read of it.
func Actions(ctx context.Context, ws *inventory.Result, finding model.Finding, text func(file string) []byte) []Action {
	e := editor{ws, text}
	var actions []Action
	for _, offer := range []func(context.Context, model.Finding) (Action, bool){e.fix, e.suppress} {
		if action, found := offer(ctx, finding); found {
			actions = append(actions, action)
		}
	}
	return actions
}

type editor struct {
	ws   *inventory.Result
	text func(file string) []byte
}

// editable returns a file's text if it may be changed, and the workspace's positions still hold in it.
func (e editor) editable(name string) ([]byte, bool) {
	read, allowed := e.ws.Editable(name)
	if !allowed || fix.IsReadOnly(e.ws.OnDisk(name)) {
		return nil, false
	}
	text := e.text(e.ws.Target(name))
	if document.IsUTF16(text) || !bytes.Equal(document.Decode(text), document.Decode(read)) {
		return nil, false
	}
	return text, true
}

func (e editor) fix(ctx context.Context, f model.Finding) (Action, bool) {
	changes := fix.Plan([]model.Finding{f}, e.editable)[0]
	if len(changes) == 0 {
		return Action{}, false
	}
	for i := range changes {
		changes[i].Span.File = e.ws.Target(changes[i].Span.File)
	}
	var before judge.Outcome
	files := e.with(changes)
	harmless := e.try(ctx, nil, func(j *judge.Judge, unchanged *inventory.Result) bool {
		var err error
		before, err = j.Outcome(ctx, unchanged)
		return err == nil
	}) && e.try(ctx, files, func(j *judge.Judge, fixed *inventory.Result) bool {
		after, err := j.Outcome(ctx, fixed)
		return err == nil && after.Harm(before, []model.Finding{f}, files) == nil
	})
	return Action{Title: fixTitle(f.Fix), Unsafe: f.Fix.Unsafe, Edits: e.edits(changes)}, harmless
}

// with returns the files that some changes give.
func (e editor) with(changes []fix.Change) map[string][]byte {
	return fix.Draft{}.With(map[int][]fix.Change{0: changes}, e.text).Files
}

// try reads the root with other texts for some files, and tests the result. What cannot be read fails the test.
func (e editor) try(ctx context.Context, files map[string][]byte, test func(*judge.Judge, *inventory.Result) bool) bool {
	changed, err := e.ws.With(ctx, files)
	if err != nil {
		return false
	}
	j := &judge.Judge{}
	err = j.Configure(ctx, changed.Root)
	passes := err == nil && test(j, changed)
	return errors.Join(err, changed.Close()) == nil && passes
}

func (e editor) edits(changes []fix.Change) []Edit {
	slices.SortStableFunc(changes, func(a, b fix.Change) int { return a.Span.Compare(b.Span) })
	edits := make([]Edit, len(changes))
	for i, change := range changes {
		at, text := change.Span, e.text(change.Span.File)
		start, _ := offsetOf(text, at.Line, at.Column) // a change is planned on this text
		end, _ := offsetOf(text, at.Line, at.Column+at.Width)
		edits[i] = Edit{at.File, start, end, change.Text}
	}
	return edits
}

func fixTitle(f model.Fix) string {
	steps := make([]string, len(f.Edits))
	for i, edit := range f.Edits {
		switch edit.Kind {
		case model.Replace:
			steps[i] = fmt.Sprintf("change %q to %q", edit.At.Text, edit.Text)
		case model.Quote:
			steps[i] = "put " + edit.At.Text + " in quotes"
		case model.AddField:
			steps[i] = "add " + edit.Name + ": " + edit.Text
		case model.AddToleration:
			steps[i] = "tolerate " + edit.Taint.String()
		}
	}
	title := firstFew(slices.Compact(steps), report.Clean)
	return strings.ToUpper(title[:1]) + title[1:]
}
