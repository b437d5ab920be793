package assist

import (
	"context"
	"encoding/json"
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

const placeholderReason = "TODO: say why"

// suppress puts a comment above the finding's line, if that hides it and changes nothing else that is read.
func (e editor) suppress(ctx context.Context, f model.Finding) (Action, bool) {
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
	var before [4]int
	works := e.try(ctx, nil, func(_ *judge.Judge, unchanged *inventory.Result) bool {
		before = census(unchanged)
		return true
	}) && e.try(ctx, e.with(changes), func(j *judge.Judge, changed *inventory.Result) bool {
		findings, err := j.Findings(ctx, changed)
		return err == nil && !slices.ContainsFunc(findings, remains) && census(changed) == before
	})
	return Action{Title: "Suppress " + f.Rule + " here", Suppresses: true, Edits: e.edits(changes)}, works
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
