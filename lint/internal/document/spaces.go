package document

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/model"
)

// oddSpaces look like a space, or like nothing, but are letters to YAML. They come with text that is copied from a web
// page or a chat.
const (
	visibleSpaces   = "\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000"
	invisibleSpaces = "\u200B\u2060"
	oddSpaces       = visibleSpaces + invisibleSpaces
)

// upToOddSpace matches a line up to an odd space that is in its indentation, beside its key's colon, or beside its
// kind.
var upToOddSpace = regexp.MustCompile(`^[ -]*(?:[\w./-]+:?|(?:kind|apiVersion): +[\w./-]*)??([` + oddSpaces + `])`)

func (c Chunk) hasOddSpace() bool {
	// Looking for their first bytes is many times faster than decoding the text.
	for _, first := range []byte{0xC2, 0xE1, 0xE2, 0xE3} {
		if bytes.IndexByte(c.Text, first) >= 0 {
			return bytes.ContainsAny(c.Text, oddSpaces)
		}
	}
	return false
}

// AsItLooks returns the chunk with plain spaces in place of their look-alikes.
func (c Chunk) AsItLooks() Chunk {
	if !c.hasOddSpace() {
		return c
	}
	c.Text = bytes.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case strings.ContainsRune(visibleSpaces, r):
			return ' '
		case strings.ContainsRune(invisibleSpaces, r):
			return -1
		}
		return r
	}, c.Text)
	return c
}

// OddSpace returns the first look-alike of a space that gives the document another structure than it seems to have, or
// nil.
// One in a comment, a quoted string or a block of text does no harm.
func (c Chunk) OddSpace(file string) *Error {
	suspects := c.oddSpacesByLine(file)
	if len(suspects) == 0 {
		return nil
	}
	if roots, parses := c.syntaxTrees(); parses {
		return firstInStructure(roots, suspects, true)
	}
	if _, parses := c.AsItLooks().syntaxTrees(); !parses {
		return nil // something else is wrong too
	}
	var first *Error
	for _, suspect := range suspects {
		if first == nil || suspect.Span.Line < first.Span.Line {
			first = suspect
		}
	}
	return first
}

// syntaxTrees parses the text, if need be with its template code masked.
func (c Chunk) syntaxTrees() (roots []*yaml.Node, parses bool) {
	masked := maskHoles(c.Text)
	roots, err := decodeAll(c.Text)
	if err != nil && masked.hasHoles {
		roots, err = decodeAll(masked.inline)
	}
	if err != nil && len(masked.codeLines) > 0 {
		roots, err = decodeAll(masked.withoutCode)
	}
	return roots, err == nil
}

// oddSpacesByLine counts lines from the chunk's start, as the parser does.
func (c Chunk) oddSpacesByLine(file string) map[int]*Error {
	if !c.hasOddSpace() {
		return nil
	}
	suspects, number := map[int]*Error{}, 0
	for line := range bytes.Lines(c.Text) {
		number++
		match := upToOddSpace.FindSubmatchIndex(line)
		if match == nil {
			continue
		}
		space, _ := utf8.DecodeRune(line[match[2]:])
		suspects[number] = &Error{
			Span: model.Span{File: file, Line: c.Line + number, Column: match[2] + 1, Width: 1},
			Reason: fmt.Sprintf("%U (%s) is used as a space, but YAML takes it for a letter",
				space, strings.ToLower(runenames.Name(space))),
			Help: "replace each one in the file with a plain space",
		}
	}
	return suspects
}

// firstInStructure returns the first suspect that became part of a key, of the value beside it, or of a word that seems
// to be a key or an item.
func firstInStructure(nodes []*yaml.Node, suspects map[int]*Error, inList bool) *Error {
	for i, node := range nodes {
		found := firstInStructure(node.Content, suspects, node.Kind == yaml.SequenceNode)
		suspect := suspects[node.Line]
		isPlain := node.Kind == yaml.ScalarNode && node.Style == 0
		isReached := suspect != nil && node.Column <= suspect.Span.Column
		if isPlain && isReached && strings.ContainsAny(node.Value, oddSpaces) {
			isKey := !inList && i%2 == 0
			besideKey := !inList && !isKey && nodes[i-1].Line == node.Line
			if isKey || besideKey || seemsStructured.Match(Chunk{Text: []byte(node.Value)}.AsItLooks().Text) {
				found = cmp.Or(found, suspect)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

var seemsStructured = regexp.MustCompile(`^ *(?:-|[\w./-]+:)(?: |$)`)
