package helmfile

import (
	"hash/maphash"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/deploy/helmfile/gotmpl"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// sourceMap finds where the parts of a template's output were written.
type sourceMap struct {
	text  string
	out   gotmpl.Output
	start model.Span
	// lines and outLines hold the offset at which each line starts.
	lines, outLines []int
}

func newSourceMap(text string, out gotmpl.Output, start model.Span) sourceMap {
	return sourceMap{text, out, start, lineStarts(text), lineStarts(out.Text)}
}

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts[:max(len(starts)-1, 1)]
}

func (m sourceMap) span(offset int) model.Span {
	offset = min(offset, len(m.text))
	line := sort.SearchInts(m.lines, offset+1) - 1
	return model.Span{
		File: m.start.File, Line: m.start.Line + line, Column: utf8.RuneCountInString(m.text[m.lines[line]:offset]) + 1,
	}
}

// written returns where a part of the output was written, and the action that printed it, if one did.
func (m sourceMap) written(printed model.Span) (at model.Span, action string) {
	offset := m.outLines[min(max(printed.Line, 1), len(m.outLines))-1]
	for range printed.Column - 1 {
		_, size := utf8.DecodeRuneInString(m.out.Text[offset:])
		offset += size
	}
	pieces := m.out.Pieces
	next := sort.Search(len(pieces), func(i int) bool { return pieces[i].Offset > offset })
	if next == 0 {
		return origin.Derived(m.start), ""
	}
	piece := pieces[next-1]
	if !piece.Verbatim {
		action, _, _ = strings.Cut(m.text[piece.Source:], "}}")
		at = origin.Derived(m.span(piece.Source))
		firstLine, _, _ := strings.Cut(action+"}}", "\n")
		at.Width = utf8.RuneCountInString(firstLine)
		return at, action
	}
	at = m.span(piece.Source + offset - piece.Offset)
	at.Width = printed.Width
	spansPieces := next < len(pieces) && offset+printed.Width > pieces[next].Offset
	at.Derived = printed.Derived || spansPieces
	return at, ""
}

var valuesChain = regexp.MustCompile(`Values\.([\w.]+)`)

// locate moves output to its template, and what an action copied to where it stands in the sources.
// The first source is the values.
func (m sourceMap) locate(root *document.Node, sources []*document.Node) *document.Node {
	var collections collectionIndex
	return root.Map(func(node *document.Node) *document.Node {
		at, action := m.written(node.Span)
		node.Span, node.Origin = at, nil
		for i := range node.Fields {
			field := &node.Fields[i]
			field.Key.Span, _ = m.written(field.Key.Span)
			if field.Earlier != nil {
				earlier := document.Field{Key: field.Earlier.Key, Value: m.locate(field.Earlier.Value, sources)}
				earlier.Key.Span, _ = m.written(earlier.Key.Span)
				field.Earlier = &earlier
			}
		}
		if action == "" {
			return node
		}
		if len(node.Fields)+len(node.Items) == 0 {
			chain := valuesChain.FindStringSubmatch(action)
			if chain != nil && node.Text != "" && sources[0].Str(chain[1]) == node.Text {
				node.Span = origin.Derived(sources[0].At(chain[1]).Span)
			}
			return node
		}
		if collections == nil {
			collections = collectionIndex{}
			for _, source := range sources {
				collections.add(source)
			}
		}
		if source := collections[collectionIndex(nil).add(node)]; source != nil {
			return source
		}
		return node
	})
}

// collectionIndex holds the first map or list with each content, by its digest.
type collectionIndex map[uint64]*document.Node

var digestSeed = maphash.MakeSeed()

// add returns a node's digest, in which the order of keys does not count. A nil index only works that out.
func (index collectionIndex) add(node *document.Node) uint64 {
	if node.Is(model.String) || node.Is(model.Hole) {
		return maphash.String(digestSeed, node.Text)
	}
	if len(node.Entries())+len(node.List()) == 0 {
		return ^maphash.Bytes(digestSeed, render.JSON(node))
	}
	var digest uint64
	for _, item := range node.Items {
		digest = maphash.Comparable(digestSeed, [2]uint64{digest, index.add(item)})
	}
	for _, field := range node.Fields {
		digest += maphash.Comparable(digestSeed, [2]uint64{
			maphash.String(digestSeed, field.Key.Text), index.add(field.Value),
		})
	}
	if index != nil && index[digest] == nil {
		index[digest] = node
	}
	return digest
}

// guess is a block of a template whose condition the files do not tell.
type guess struct {
	first, last model.Span
	// omits is set if the output lacks something that the block may print, and places if it names a scheduling field.
	omits, places bool
}

func (m sourceMap) guesses() (guesses []guess) {
	for _, block := range m.out.Guesses {
		text := m.text[block.Start:min(block.End, len(m.text))]
		guesses = append(guesses, guess{
			m.span(block.Start), m.span(block.End), block.Omits, render.MayPlacePods([]byte(text)),
		})
	}
	return guesses
}

func (g guess) holds(at model.Span) bool {
	return at.File == g.first.File && g.first.Compare(at) <= 0 && at.Compare(g.last) <= 0
}

// touches reports whether the block printed a part of a node.
func (g guess) touches(node *document.Node) bool {
	if node == nil {
		return false
	}
	touchesField := func(field document.Field) bool { return g.holds(field.Key.Span) || g.touches(field.Value) }
	return g.holds(node.Span) || slices.ContainsFunc(node.Items, g.touches) ||
		slices.ContainsFunc(node.Fields, touchesField)
}

// doubt returns what the guess leaves open about some values.
func (g guess) doubt(values ...*document.Node) model.Doubt {
	const why = "the files do not tell this condition: it rests on a program, a secret or an environment variable"
	places := g.places
	isAbsent := func(node *document.Node) bool { return node == nil }
	for _, node := range list.Without(values, isAbsent) {
		node.Walk(func(path string, at model.Span) {
			if g.holds(at) && render.MayPlacePods([]byte(path)) {
				places = true
			}
		})
	}
	if places {
		return render.Unplaced(render.UnknownInput, g.first, why)
	}
	return render.Partial(render.UnknownInput, g.first, why)
}
