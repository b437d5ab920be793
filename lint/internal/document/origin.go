package document

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/model"
)

// Origin says where the parts of a string were written.
type Origin struct {
	// Pieces are in the order of their offsets.
	Pieces []Piece
	// Encoded is the value that the string is an encoding of, if it is one.
	Encoded *Node
}

// Piece is a part of a string that was written on one line. It reaches to the next piece.
type Piece struct {
	Offset int
	// Span is where the piece starts if it is Verbatim, and otherwise the expression that gave it.
	Span     model.Span
	Verbatim bool
}

// Verbatim returns the origin of a text that is written as it is, with this indentation, starting on the line of first.
func Verbatim(text string, first model.Span, indent int) *Origin {
	origin, offset := &Origin{}, 0
	first.Column = indent + 1
	for line := range strings.Lines(text) {
		origin.Pieces = append(origin.Pieces, Piece{offset, first, true})
		offset += len(line)
		first.Line++
	}
	return origin
}

// Pieces returns where the parts of a string were written. There is at least one.
func (n *Node) Pieces() []Piece {
	if n.Origin != nil && len(n.Origin.Pieces) > 0 {
		return n.Origin.Pieces
	}
	if n.blockIndent > 0 && n.Text != "" {
		first := n.Span
		first.Line++
		return Verbatim(n.Text, first, n.blockIndent).Pieces
	}
	whole := Piece{Span: n.Span}
	quotes := n.Span.Width - utf8.RuneCountInString(n.Text)
	hasNoEscapes := quotes == 0 || quotes == 2
	if n.Type == model.String && hasNoEscapes {
		whole.Span.Column += quotes / 2
		whole.Verbatim = true
	}
	return []Piece{whole}
}

// characters counts those between two byte offsets of a string.
func (n *Node) characters(start, end int) int { return utf8.RuneCountInString(n.Text[start:end]) }

func locate(pieces []Piece, offset, width int, characters func(start, end int) int) model.Span {
	at := max(sort.Search(len(pieces), func(i int) bool { return pieces[i].Offset > offset })-1, 0)
	piece := pieces[at]
	if !piece.Verbatim {
		piece.Span.Derived = true
		return piece.Span
	}
	piece.Span.Column += characters(min(piece.Offset, offset), offset)
	piece.Span.Width = width
	if at+1 < len(pieces) && offset+width > pieces[at+1].Offset {
		piece.Span.Width, piece.Span.Derived = pieces[at+1].Offset-offset, true
	}
	return piece.Span
}

// Slice returns a part of a string, by byte offsets, with its own position.
func (n *Node) Slice(start, end int) model.Value {
	part := model.Value{Text: n.Text[start:end], Type: model.String}
	if !n.Known() && HasHole(part.Text) {
		part.Type = model.Hole
	}
	part.Span = locate(n.Pieces(), start, n.characters(start, end), n.characters)
	return part
}

// Part returns a part of a string, by byte offsets, that still knows where its own parts were written.
func (n *Node) Part(start, end int) *Node {
	part := n.Copy()
	part.Text = n.Text[start:end]
	if start == 0 && n.Origin != nil && n.Origin.Encoded != nil {
		return part
	}
	if HasHole(n.Text) && !HasHole(part.Text) {
		part.Type = model.String
	}
	pieces := n.Pieces()
	next := sort.Search(len(pieces), func(i int) bool { return pieces[i].Offset > start })
	first := Piece{Span: locate(pieces, start, 0, n.characters), Verbatim: pieces[max(next-1, 0)].Verbatim}
	part.Origin = &Origin{Pieces: []Piece{first}}
	for _, piece := range pieces[next:] {
		if piece.Offset > end {
			break
		}
		piece.Offset -= start
		part.Origin.Pieces = append(part.Origin.Pieces, piece)
	}
	return part
}

// ParseEmbedded parses the YAML inside a string, and gives each value the position at which it was written.
func ParseEmbedded(holder *Node) ([]Document, *Error) {
	switch {
	case !holder.Present():
		return nil, nil
	case holder.Origin != nil && holder.Origin.Encoded != nil:
		return New(holder.Origin.Encoded), nil
	}
	index, pieces := indexText(holder.Text), holder.Pieces()
	move := func(span model.Span) model.Span {
		moved := locate(pieces, index.offset(span.Line, span.Column), span.Width, index.characters)
		// Quotes inside a string may need escapes, so only a block is safe to rewrite.
		moved.Derived = moved.Derived || span.Derived || len(pieces) == 1
		return moved
	}
	var all []Document
	for chunk := range Split([]byte(holder.Text)) {
		docs, failure := chunk.Parse(holder.Span.File)
		if failure != nil {
			failure.Span = move(failure.Span)
			return all, failure
		}
		for _, doc := range docs {
			doc.Root.Relocate(move)
		}
		all = append(all, docs...)
	}
	return all, nil
}
