package lsp

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// text converts positions in one file. The protocol counts UTF-16 units from 0, and a span counts characters from 1.
type text struct {
	// data is UTF-8 without a byte order mark.
	data []byte
	// marked is set when the editor's text starts with a byte order mark, which it then counts. Most editors strip it.
	marked bool
	starts []int
}

func newText(data []byte) *text {
	t, start := &text{}, 0
	t.data, t.marked = bytes.CutPrefix(data, []byte("\ufeff"))
	for line := range document.Lines(t.data) {
		t.starts = append(t.starts, start)
		start += len(line)
	}
	return t
}

// line returns a line without its ending, and where it starts. One that is out of range is the nearest.
func (t *text) line(index int) (line []byte, start int) {
	index = max(min(index, len(t.starts)-1), 0)
	start, end := t.starts[index], len(t.data)
	if index+1 < len(t.starts) {
		end = t.starts[index+1]
	}
	return bytes.TrimRight(t.data[start:end], "\r\n"), start
}

func (t *text) position(offset int) protocol.Position {
	index, exact := slices.BinarySearch(t.starts, offset)
	if !exact {
		index--
	}
	units := t.unitsBefore(index)
	for _, r := range string(t.data[t.starts[index]:offset]) {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(index), Character: uint32(units)} //nolint:gosec // no file is that large
}

func (t *text) unitsBefore(index int) int {
	if index == 0 && t.marked {
		return 1
	}
	return 0
}

func (t *text) between(start, end int) protocol.Range {
	return protocol.Range{Start: t.position(start), End: t.position(end)}
}

// rangeOf takes a span without a width for the rest of its line.
func (t *text) rangeOf(span model.Span) protocol.Range {
	end := math.MaxInt
	if span.Width > 0 {
		end = span.Column + span.Width
	}
	return t.between(t.offset(span.Line, span.Column), t.offset(span.Line, end))
}

// offset takes a line and a column as a span counts them, and stops at the line's end.
func (t *text) offset(line, column int) int {
	written, offset := t.line(line - 1)
	for ; column > 1 && len(written) > 0; column-- {
		_, size := utf8.DecodeRune(written)
		written, offset = written[size:], offset+size
	}
	return offset
}

// place returns a position's line and column as a span counts them.
func (t *text) place(at protocol.Position) (line, column int) {
	index := int(at.Line)
	written, _ := t.line(index)
	units := t.unitsBefore(index)
	for _, r := range string(written) {
		if units >= int(at.Character) {
			break
		}
		units += utf16.RuneLen(r)
		column++
	}
	return index + 1, column + 1
}
