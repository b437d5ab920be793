// Package assist gives an editor its hovers, completions and code actions, and knows no protocol.
// File names are the workspace's. Lines and columns start at 1, and count characters.
// The workspace must be open, and serves one call at a time.
package assist

import (
	"bytes"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
)

// offsetOf returns the byte offset of a position. A column past the end of its line stands for that end.
func offsetOf(text []byte, line, column int) (offset int, found bool) {
	rest := bytes.TrimPrefix(text, []byte("\uFEFF"))
	offset = len(text) - len(rest)
	for written := range document.Lines(rest) {
		if line--; line != 0 {
			offset += len(written)
			continue
		}
		for written = bytes.TrimRight(written, "\r\n"); column > 1 && len(written) > 0; column-- {
			_, size := utf8.DecodeRune(written)
			written, offset = written[size:], offset+size
		}
		return offset, true
	}
	return 0, false
}

// groups collects distinct names under keys, and keeps the order of both. The zero groups is ready for use.
type groups struct {
	keys  []string
	names map[string][]string
	seen  map[[2]string]bool
}

func (g *groups) add(key, name string) {
	if g.names == nil {
		g.names, g.seen = map[string][]string{}, map[[2]string]bool{}
	}
	if g.names[key] == nil {
		g.keys = append(g.keys, key)
	}
	if pair := [2]string{key, name}; !g.seen[pair] {
		g.seen[pair], g.names[key] = true, append(g.names[key], name)
	}
}

// mostNames bounds a list within a line.
const mostNames = 5

func firstFew(names []string, format func(string) string) string {
	return english.FirstFew(list.Map(names, format), mostNames)
}
