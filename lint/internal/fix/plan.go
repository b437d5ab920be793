// Package fix turns a finding's fix into changes of text, and applies those to files.
//
// [Plan] finds the exact bytes for each fix, and leaves out one whose text other code may share. A [Draft] holds the
// files with some fixes made, so that the caller can judge them again before anything is written. Only the changed
// bytes differ: comments, quotes, line ends, encoding and file mode are kept, and a file is replaced atomically.
package fix

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// Change replaces the characters of a span, which may be none, with a text.
type Change struct {
	Span model.Span
	Text string
}

// Plan returns the changes of each finding's fix, by the finding's index.
// It leaves out a fix that cannot be made exactly.
// read returns a file's bytes, or false if the file must not be changed.
func Plan(findings []model.Finding, read func(name string) ([]byte, bool)) map[int][]Change {
	planned := map[int][]Change{}
	var current *file
	for i, f := range findings {
		var changes []Change
		for _, edit := range f.Fix.Edits {
			if name := edit.At.Span.File; current == nil || current.name != name {
				data, _ := read(name) // a file that must not be changed has no text, so no edit fits it
				current = newFile(name, data)
			}
			if change, fits := current.change(edit); fits {
				changes = append(changes, change)
			}
		}
		if len(changes) > 0 && len(changes) == len(f.Fix.Edits) {
			planned[i] = joined(changes)
		}
	}
	return planned
}

// joined merges a fix's changes, so that it does not add the key "tolerations" twice.
func joined(changes []Change) []Change {
	result := changes[:1]
	for _, next := range changes[1:] {
		last := &result[len(result)-1]
		if merged, found := mergeLists(*last, next); found {
			*last = merged
		} else {
			result = append(result, next)
		}
	}
	return result
}

// file is a file in which changes are being planned.
type file struct {
	name  string
	text  []byte
	lines []string
	// lineEnd is that of the file as it is stored.
	lineEnd string
	// docs is filled when an edit first needs them.
	docs   []document.Document
	isJSON func() bool
	// last and offset cache the latest position that lineFrom looked up, and its byte offset in the line.
	// This avoids rescanning a very long line, as in minified JSON.
	last   model.Span
	offset int
}

func newFile(name string, data []byte) *file {
	text := document.Decode(data)
	if terraform.IsState(text) {
		text = nil
	}
	return &file{
		name: name, text: text, lines: strings.Split(string(text), "\n"), lineEnd: document.LineEnd(data),
		isJSON: sync.OnceValue(func() bool { return strings.EqualFold(path.Ext(name), ".json") || json.Valid(text) }),
	}
}

// lineFrom returns the rest of a line from a span on.
func (f *file) lineFrom(span model.Span) string {
	if span.Line < 1 || span.Line > len(f.lines) || span.Column < 1 {
		return ""
	}
	line := f.lines[span.Line-1]
	if f.last.Line != span.Line {
		f.last, f.offset = model.Span{Line: span.Line, Column: 1}, 0
	}
	for ; f.last.Column > span.Column; f.last.Column-- {
		_, size := utf8.DecodeLastRuneInString(line[:f.offset])
		f.offset -= size
	}
	for ; f.last.Column < span.Column && f.offset < len(line); f.last.Column++ {
		_, size := utf8.DecodeRuneInString(line[f.offset:])
		f.offset += size
	}
	return line[f.offset:]
}

// quoteOf returns the quote around a value, which may be "".
// exact is false unless the file holds just that value at its span.
func (f *file) quoteOf(value model.Value) (quote string, exact bool) {
	for _, quote := range []string{"", `"`, "'"} {
		whole := quote + value.Text + quote
		fillsSpan := whole != "" && !value.Span.Derived && value.Span.Width == utf8.RuneCountInString(whole)
		if fillsSpan && strings.HasPrefix(f.lineFrom(value.Span), whole) {
			return quote, true
		}
	}
	return "", false
}

func (f *file) change(edit model.Edit) (Change, bool) {
	quote, exact := f.quoteOf(edit.At)
	exact = exact && !f.mayBeShared(edit.At.Span)
	switch edit.Kind {
	case model.AddToleration:
		return f.addToleration(edit)
	case model.AddField:
		change, fits := f.addField(edit)
		return change, fits && exact
	case model.Quote:
		return Change{edit.At.Span, quoted(edit.At.Text)}, exact && quote == "" && !f.insideString(edit.At.Span)
	}
	if quote == "" && !isPlain(edit.Text) {
		return Change{edit.At.Span, quoted(edit.Text)}, exact && !f.insideString(edit.At.Span)
	}
	return Change{edit.At.Span, quote + edit.Text + quote}, exact && !strings.ContainsAny(edit.Text, `"'\$`)
}

var ownAttribute = regexp.MustCompile(`(?i)(key|value|effect|operator)"?\s*[=:]\s*$`)

// mayBeShared reports whether a Terraform value is written outside a taint's or toleration's own field, as in a local.
// Other code may use such a value, so it is not safe to change.
func (f *file) mayBeShared(span model.Span) bool {
	isTerraform := terraform.IsFile(f.name) || strings.Contains(f.name, ".tfvars")
	if !isTerraform || f.insideString(span) {
		return false
	}
	before := strings.TrimSuffix(f.lines[span.Line-1], f.lineFrom(span))
	return !ownAttribute.MatchString(before)
}

// insideString reports whether a span lies within quotes that start on its line.
func (f *file) insideString(span model.Span) bool {
	before := strings.TrimSuffix(f.lines[span.Line-1], f.lineFrom(span))
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1
}

var (
	plainText = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	keyword   = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

func isPlain(text string) bool { return plainText.MatchString(text) && !keyword.MatchString(text) }

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always has an encoding
	return string(data)
}

// Scalar writes a string in YAML, in quotes if it could be read as anything else.
func Scalar(text string) string {
	if isPlain(text) {
		return text
	}
	return quoted(text)
}

func (f *file) scalar(text string) string {
	if f.isJSON() {
		return quoted(text)
	}
	return Scalar(text)
}
