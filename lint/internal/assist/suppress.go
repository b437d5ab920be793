package assist

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/fix"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	placeholderReason = "TODO: say why"
	useConfig         = "list it under ignore in .taintlint.yaml"
)

// suppress puts a comment above the finding's line. That must hide it, and change nothing else that is read.
func (e editor) suppress(f model.Finding) (Action, bool) {
	text, editable := e.editable(f.Span.File)
	if !editable {
		return Action{}, false
	}
	comment, fits := commentAbove(f.Span, text, suppression.Comment(f.Rule, placeholderReason))
	if !fits {
		return Action{}, false
	}
	changes := []fix.Change{
		{Span: model.Span{File: e.ws.Target(f.Span.File), Line: f.Span.Line, Column: 1}, Text: comment},
	}
	remains := func(other model.Finding) bool {
		if other.Span.File != f.Span.File {
			return false
		}
		onComment := other.Span.Line == f.Span.Line
		isUnsuppressed := other.Span.Line == f.Span.Line+1 && other.Rule == f.Rule
		return onComment || isUnsuppressed
	}
	try := func(ctx context.Context) error {
		type state struct {
			census   [4]int
			findings []model.Finding
		}
		stateOf := func(j *judge.Judge, s *inventory.Result) (state, error) {
			findings, err := j.Findings(ctx, s)
			return state{census(s), findings}, err
		}
		before, after, err := beforeAndAfter(ctx, e.ws, e.with(changes), stateOf)
		switch {
		case err != nil:
			return err
		case after.census != before.census:
			return errors.New("a comment there would break the file, so " + useConfig)
		case slices.ContainsFunc(after.findings, remains):
			return errors.New("a comment there would not hide the finding, so " + useConfig)
		}
		return nil
	}
	return Action{Title: "Suppress " + f.Rule + " here", Suppresses: true, Edits: e.edits(changes), Try: try}, true
}

// census counts what was read. A comment that breaks a file would silence its findings too.
func census(ws *inventory.Result) [4]int {
	return [4]int{
		len(ws.Inventory.Workloads), len(ws.Inventory.TaintLists), len(ws.Inventory.Unread), len(ws.Unrendered),
	}
}

var (
	// jsonLine is a line of JSON, which takes no comment even within a string of another format.
	jsonLine = regexp.MustCompile(`^\s*[\[{\s]*"[^"]*"\s*:`)
	// commentLine is a line that is a comment itself, or must stay the first.
	commentLine = regexp.MustCompile(`^\s*(#|//)`)
)

// commentAbove returns a whole line to put before that of a span, if the file's format takes a comment there.
func commentAbove(at model.Span, data []byte, words string) (string, bool) {
	text := document.Decode(data)
	lines, extension := strings.Split(string(text), "\n"), strings.ToLower(path.Ext(at.File))
	if at.Line < 1 || at.Line > len(lines) || extension == ".json" || json.Valid(text) {
		return "", false
	}
	line := lines[at.Line-1]
	continued := at.Line > 1 && strings.HasSuffix(strings.TrimSpace(lines[at.Line-2]), `\`)
	if continued || jsonLine.MatchString(line) || commentLine.MatchString(line) {
		return "", false
	}
	comment := "# " + words
	switch {
	case extension == ".jsonnet" || extension == ".libsonnet":
		comment = "// " + words
	case strings.HasPrefix(strings.TrimSpace(line), "{{"):
		// An action may trim the line break before it, which would draw its output into a YAML comment.
		comment = "{{- /* " + words + " */}}"
	}
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))] + comment + document.LineEnd(data), true
}
