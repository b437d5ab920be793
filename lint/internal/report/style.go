package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/model"
)

// Style says how text is laid out.
type Style struct {
	Color   bool
	Verbose bool
	// Width is the terminal's, or 0 when lines may be of any length.
	Width int
}

// page writes text for people. Its first write error comes back from Flush.
type page struct {
	*bufio.Writer
	Style
	// tableBytes counts the rows of all Markdown tables so far.
	tableBytes *int
}

func newPage(w io.Writer, style Style) page { return page{bufio.NewWriter(w), style, new(int)} }

// onPage makes a Format's Write of a function that prints on a page.
func onPage[T any](write func(page, T)) func(io.Writer, T, Style) error {
	return func(w io.Writer, result T, style Style) error {
		p := newPage(w, style)
		write(p, result)
		return p.Flush()
	}
}

func (p page) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

func (p page) paint(text string, attributes ...color.Attribute) string {
	if !p.Color || text == "" {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

var severityColors = map[model.Severity]color.Attribute{
	model.Error:   color.FgRed,
	model.Warning: color.FgYellow,
	model.Note:    color.FgCyan,
}

// hang prints a painted lead and then text, which wraps under an indent.
func (p page) hang(lead string, leadColor color.Attribute, text string, indent int, attributes ...color.Attribute) {
	p.printf("%s", p.paint(lead, leadColor, color.Bold))
	for i, line := range wrap(Clean(text), p.Width-width(lead), p.Width-indent) {
		if i > 0 {
			p.printf("%s", strings.Repeat(" ", indent))
		}
		if len(attributes) > 0 {
			line = p.paint(line, attributes...)
		}
		p.printf("%s\n", line)
	}
}

// heading starts the part about one workload.
func (p page) heading(title, place string) {
	p.hang(notCommand(Clean(title))+"  ", color.Reset, place, 2)
}

// wrap breaks text at spaces. The first line has its own limit.
func wrap(text string, first, rest int) []string {
	if rest < 20 || width(text) <= first {
		return []string{text}
	}
	var lines []string
	line, limit := "", first
	for word := range strings.FieldsSeq(text) {
		if line != "" && width(line)+1+width(word) > limit {
			lines, line, limit = append(lines, line), "", rest
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	return append(lines, line)
}

func width(text string) int { return runewidth.StringWidth(text) }

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-width(text), 0))
}

// Clean makes text from a repository safe to print: it stays on one line, and holds no credential, and no command
// for a terminal or a CI runner.
func Clean(text string) string { return printable(confidential.Redact(text)) }

// printable keeps each character one character, so that columns still line up.
func printable(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "##[", "##\uFFFD"), "##vso[", "##vso\uFFFD")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// CleanLines returns a writer that cleans each write as one line.
func CleanLines(w io.Writer) io.Writer { return cleanLines{w} }

type cleanLines struct{ io.Writer }

func (c cleanLines) Write(line []byte) (int, error) {
	_, err := fmt.Fprintln(c.Writer, Clean(strings.TrimSuffix(string(line), "\n")))
	return len(line), err
}
