package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Fixed says what --fix did, or would do.
func Fixed(verb string, findings, files int) string {
	return fmt.Sprintf("%s %s in %s.", verb, english.Count(findings, "finding"), english.Count(files, "file"))
}

// Dropped says why the fix of a finding was not made. display gives a file's name as the user sees it.
func Dropped(fixed model.Finding, harm model.Harm, display func(name string) string) string {
	return left(fixed, display, fmt.Sprintf("its fix would %s in %s: %s", harm.Does, display(harm.File), harm.Detail))
}

// ReadOnly says that the fix of a finding was not made, since it is in a read-only file.
func ReadOnly(fixed model.Finding, file string, display func(name string) string) string {
	return left(fixed, display, display(file)+" is read-only")
}

func left(f model.Finding, display func(name string) string, why string) string {
	at := f.Span
	return Clean(fmt.Sprintf("Left %s:%d:%d [%s] as it is, since %s",
		display(at.File), at.Line, at.Column, f.Rule, why))
}

// FileDiff prints a unified diff. origins holds, for each line of fixed, the index of the old line that it grew from.
func FileDiff(
	w io.Writer, name string, old, fixed []byte, origins []int, examine func([]byte) *confidential.Text, style Style,
) error {
	p, name := newPage(w, style), Clean(name)
	if document.IsUTF16(old) {
		old, fixed = document.Decode(old), document.Decode(fixed)
	}
	old, fixed = document.WithLineFeeds(old), document.WithLineFeeds(fixed)
	edits := lineEdits(string(old), string(fixed), origins)
	diff, err := discreetDiff(name, string(old), string(fixed), edits, examine)
	if err != nil {
		return err
	}
	hues := map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.FgCyan}
	for line := range strings.Lines(diff) {
		line = cleanDiffLine(strings.TrimSuffix(line, "\n"))
		if hue, painted := hues[(line + " ")[0]]; painted {
			line = p.paint(line, hue)
		}
		p.printf("%s\n", line)
	}
	return p.Flush()
}

// lineEdits compares each old line with what it grew into. A search over the whole file gives up after 100 differences.
func lineEdits(old, fixed string, origins []int) []udiff.Edit {
	var edits []udiff.Edit
	lines, next, offset := strings.SplitAfter(fixed, "\n"), 0, 0
	for i, line := range strings.SplitAfter(old, "\n") {
		first := next
		for next < len(lines) && origins[next] == i {
			next++
		}
		if grown := strings.Join(lines[first:next], ""); grown != line {
			for _, edit := range udiff.Lines(line, grown) {
				edits = append(edits, udiff.Edit{Start: offset + edit.Start, End: offset + edit.End, New: edit.New})
			}
		}
		offset += len(line)
	}
	return edits
}

// cleanDiffLine is Clean, but keeps what is harmless and a patch needs: tabs, a CRLF line end and the letters of
// Latin-1.
func cleanDiffLine(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") { // GitHub's runner skips the indent of a command
		line = strings.Replace(line, "::", ":\uFFFD", 1)
	}
	var result strings.Builder
	start := 0
	for i, r := range line {
		isLatin1 := r == utf8.RuneError && line[i] >= 0xA0 && !strings.HasPrefix(line[i:], "\uFFFD")
		if r == '\t' || isLatin1 || line[i:] == "\r" {
			result.WriteString(Clean(line[start:i]) + line[i:i+1])
			start = i + 1
		}
	}
	return result.String() + Clean(line[start:])
}

// fixKind is "safe", "unsafe" or "" for the finding with an index.
func (c *Check) fixKind(index int) string {
	switch {
	case c.fixes[index] == nil:
		return ""
	case c.Findings[index].Fix.Unsafe:
		return "unsafe"
	}
	return "safe"
}

func (c *Check) fixable(kind string) (count int) {
	for index := range c.fixes {
		if c.fixKind(index) == kind {
			count++
		}
	}
	return count
}

func (c *Check) fixHint() string {
	switch safe, unsafe := c.fixable("safe"), c.fixable("unsafe"); {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf(" %d fixable with --fix, and %d more with --unsafe-fixes.", safe, unsafe)
	case safe > 0:
		return fmt.Sprintf(" %d fixable with --fix.", safe)
	case unsafe > 0:
		return fmt.Sprintf(" %d fixable with --fix --unsafe-fixes.", unsafe)
	}
	return ""
}

var fixNotes = map[string]string{
	"safe":   " (--fix does it)",
	"unsafe": " (an unsafe fix: it changes where the pods run)",
}
