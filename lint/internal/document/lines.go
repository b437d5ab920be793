package document

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A line ends at LF, CRLF or CR, as it does in an editor. Decode turns a lone CR into LF, so whatever reads a decoded
// text counts only LF. Lines and LineEnd are for the code that edits a text as it is stored.

// Lines yields each line of a text with its line end. The last has none, and may be empty.
func Lines(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := text; ; {
			end := bytes.IndexAny(rest, "\r\n")
			if end < 0 {
				yield(rest)
				return
			}
			if bytes.HasPrefix(rest[end:], []byte("\r\n")) {
				end++
			}
			if !yield(rest[:end+1]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// LineEnd returns what ends the first line of a file, or LF if it has only one.
func LineEnd(data []byte) string {
	for line := range Lines(asUTF8(data)) {
		if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
			return string(line[end:])
		}
	}
	return "\n"
}

// WithLineFeeds returns a text with LF for each lone CR. No offset moves.
func WithLineFeeds(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	result := make([]byte, 0, len(text))
	for line := range Lines(text) {
		result = append(result, line...)
		if bytes.HasSuffix(line, []byte("\r")) {
			result[len(result)-1] = '\n'
		}
	}
	return result
}

// parserLine is where a line starts that YAML's parser counts. YAML 1.1 also breaks lines at NEL, LS and PS.
type parserLine struct{ line, charactersBefore int }

// parserLines is nil for a text whose lines the parser counts as we do.
type parserLines []parserLine

func parserLinesOf(text []byte) parserLines {
	if !(Chunk{Text: text}).Mentions("\u0085", "\u2028", "\u2029") {
		return nil
	}
	var starts parserLines
	number := 0
	for line := range Lines(text) {
		number++
		starts = append(starts, parserLine{number, 0})
		for count := 1; len(line) > 0; count++ {
			character, size := utf8.DecodeRune(line)
			if character == '\u0085' || character == '\u2028' || character == '\u2029' {
				starts = append(starts, parserLine{number, count})
			}
			line = line[size:]
		}
	}
	return starts
}

// position turns a position of the parser into ours.
func (p parserLines) position(line, column int) (int, int) {
	if p == nil || line < 1 {
		return line, column
	}
	start := p[min(line, len(p))-1]
	return start.line, start.charactersBefore + column
}

func (p parserLines) relocate(nodes []*yaml.Node) {
	if p == nil {
		return
	}
	for _, node := range nodes {
		node.Line, node.Column = p.position(node.Line, node.Column)
		p.relocate(node.Content)
	}
}
