// Package confidential tells which text of a file no output may show: Secrets, tfvars files, what Terraform calls
// sensitive, and the credentials in URLs and commands. A file is examined only when its text is about to be printed.
package confidential

import (
	"bytes"
	"slices"
	"sort"
	"unicode/utf8"
)

// Hidden stands for each confidential character in a masked line.
const Hidden = '\x00'

// Omitted is printed in place of confidential text.
const Omitted = "***"

// extent is a range of bytes.
type extent struct{ start, end int }

// Text is a file with its confidential parts. A nil Text has none.
type Text struct {
	data       []byte
	lineStarts []int
	// parts are in order, and do not overlap.
	parts []extent
	// secrets are the parts that are not only a credential in other text.
	secrets []extent
}

func newText(data []byte, secrets []extent) *Text {
	parts := merged(append(credentialsIn(string(data), secretVariable), secrets...))
	if len(parts) == 0 {
		return nil
	}
	return &Text{data: data, lineStarts: lineStarts(data), parts: parts, secrets: merged(secrets)}
}

// HasSecrets reports whether the file holds more that is confidential than credentials in URLs and commands.
func (t *Text) HasSecrets() bool { return t != nil && len(t.secrets) > 0 }

func lineStarts(data []byte) []int {
	starts := []int{0}
	for line := range bytes.Lines(data) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

func (t *Text) hides(offset int) bool {
	next := sort.Search(len(t.parts), func(i int) bool { return t.parts[i].end > offset })
	return next < len(t.parts) && t.parts[next].start <= offset
}

// Columns returns, for each character of a line, whether it is confidential. It is nil if none is.
// Indentation never is.
func (t *Text) Columns(number int) []bool {
	if t == nil || number < 1 || number >= len(t.lineStarts) {
		return nil
	}
	start := t.lineStarts[number-1]
	line := bytes.TrimRight(t.data[start:t.lineStarts[number]], "\r\n")
	indent := len(line) - len(bytes.TrimLeft(line, " \t"))
	columns := make([]bool, 0, utf8.RuneCount(line))
	for offset := range string(line) {
		columns = append(columns, offset >= indent && t.hides(start+offset))
	}
	if !slices.Contains(columns, true) {
		return nil
	}
	return columns
}

// holds reports whether the text at a position is confidential.
func (t *Text) holds(line, column int) bool {
	columns := t.Columns(line)
	return columns != nil && columns[min(max(column, 1), len(columns))-1]
}

// Mask returns a copy of a line's characters with the confidential ones Hidden.
func (t *Text) Mask(number int, line []rune) []rune {
	columns := t.Columns(number)
	if columns == nil {
		return line
	}
	masked := slices.Clone(line)
	for i := range min(len(columns), len(masked)) {
		if columns[i] {
			masked[i] = Hidden
		}
	}
	return masked
}

// Collapse writes each run of Hidden characters as Omitted, which does not tell its length.
func Collapse(masked []rune) string {
	var shown []rune
	for i, r := range masked {
		if r != Hidden {
			shown = append(shown, r)
		} else if i == 0 || masked[i-1] != Hidden {
			shown = append(shown, []rune(Omitted)...)
		}
	}
	return string(shown)
}
