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
	// Try makes the edits on the whole root, as --fix does, and so costs two reads of it. Unless it returns nil,
	// they do harm or fail in their purpose, and must not be applied.
	Try func(context.Context) error
}

// Edit replaces a range of a file's bytes.
type Edit struct {
	File       string
	Start, End int
	New        string
}

// Actions returns a finding's fix and its suppression, where it has them. text returns a file as the editor has it.
func Actions(ws *inventory.Result, finding model.Finding, text func(file string) []byte) []Action {
	e := editor{ws, text}
	var actions []Action
	for _, offer := range []func(model.Finding) (Action, bool){e.fix, e.suppress} {
		if action, found := offer(finding); found {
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

func (e editor) fix(f model.Finding) (Action, bool) {
	changes := fix.Plan([]model.Finding{f}, e.editable)[0]
	if len(changes) == 0 {
		return Action{}, false
	}
	for i := range changes {
		changes[i].Span.File = e.ws.Target(changes[i].Span.File)
	}
	try := func(ctx context.Context) error {
		files := e.with(changes)
		outcome := func(j *judge.Judge, s *inventory.Result) (judge.Outcome, error) { return j.Outcome(ctx, s) }
		before, after, err := beforeAndAfter(ctx, e.ws, files, outcome)
		if err != nil {
			return err
		}
		if harms := after.Harms(before, []model.Finding{f}, files); len(harms) > 0 {
			return errors.New(report.Dropped(f, harms[0], e.ws.Display))
		}
		return nil
	}
	return Action{Title: fixTitle(f.Fix), Unsafe: f.Fix.Unsafe, Edits: e.edits(changes), Try: try}, true
}

// with returns the files that some changes give.
func (e editor) with(changes []fix.Change) map[string][]byte {
	return fix.Draft{}.With(map[int][]fix.Change{0: changes}, e.text).Files
}

// beforeAndAfter reads the root as it is, and with other texts for some files, and takes something of each.
func beforeAndAfter[T any](
	ctx context.Context, ws *inventory.Result, files map[string][]byte,
	take func(*judge.Judge, *inventory.Result) (T, error),
) (before, after T, err error) {
	with := func(files map[string][]byte) (taken T, err error) {
		changed, err := ws.With(ctx, files)
		if err != nil {
			return taken, err
		}
		j := &judge.Judge{}
		if err = j.Configure(ctx, changed.Root); err == nil {
			taken, err = take(j, changed)
		}
		return taken, errors.Join(err, changed.Close())
	}
	if before, err = with(nil); err == nil {
		after, err = with(files)
	}
	return before, after, err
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
