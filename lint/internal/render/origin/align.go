// Package origin finds where the parts of a rendered tree were written, since no engine tells.
package origin

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// aligner gives a rendered tree the positions of the written trees that it was made from.
type aligner struct {
	// given are values that may have filled a hole.
	given []*document.Node
}

// Align moves a rendered tree to the positions of its layers, the last applied first.
// given are values that may have filled a hole.
func Align(rendered *document.Node, layers, given []*document.Node, fallback model.Span) {
	aligner{given}.align(rendered, layers, fallback)
}

// Derived marks a position as that of computed text, which no fix may edit.
func Derived(span model.Span) model.Span {
	span.Derived = true
	return span
}

// align takes the candidates in order of precedence. What none of them has gets the position of what holds it.
func (a aligner) align(node *document.Node, candidates []*document.Node, holder model.Span) {
	if !node.Is(model.Map) && !node.Is(model.List) {
		a.alignScalar(node, candidates, holder)
		return
	}
	node.Span = Derived(holder)
	if len(candidates) > 0 {
		node.Span = candidates[0].Span
	}
	for i := range node.Fields {
		field := &node.Fields[i]
		var values []*document.Node
		field.Key.Span = Derived(node.Span)
		for _, candidate := range candidates {
			if written := candidate.Field(field.Key.Text); written != nil {
				values = append(values, written.Value)
				if len(values) == 1 {
					field.Key.Span = written.Key.Span
				}
			}
		}
		a.align(field.Value, values, field.Key.Span)
	}
	for _, item := range node.Items {
		a.align(item, likeItems(item, candidates), node.Span)
	}
}

func (a aligner) alignScalar(node *document.Node, candidates []*document.Node, holder model.Span) {
	same := func(other *document.Node) bool { return other.Text == node.Text }
	if at := slices.IndexFunc(candidates, same); at >= 0 {
		kind := node.Type
		*node = *candidates[at].Copy() // a block of text keeps the positions of its lines
		node.Type, node.Fields, node.Items = kind, nil, nil
		return
	}
	node.Span = Derived(holder)
	if len(candidates) == 0 {
		return
	}
	node.Span = Derived(candidates[0].Span)
	if at := slices.IndexFunc(a.given, same); at >= 0 && !candidates[0].Known() {
		node.Span = Derived(a.given[at].Span)
	}
}

// likeItems returns the written items that a rendered one may come from: the most alike, after any patch of its single
// fields.
func likeItems(item *document.Node, lists []*document.Node) []*document.Node {
	items := list.FlatMap(lists, func(each *document.Node) []*document.Node { return each.Items })
	if len(items) > 256 {
		items = items[:256]
	}
	scores := make(map[*document.Node]int, len(items))
	for _, each := range items {
		scores[each] = Likeness(item, each)
	}
	slices.SortStableFunc(items, func(a, b *document.Node) int { return cmp.Compare(scores[b], scores[a]) })
	if len(items) > 0 && scores[items[0]] < 0 && !item.Is(model.Map) {
		return nil
	}
	// The best comes first, so equal items of a rendered list all point at the first that was written.
	return items[:min(len(items), 4)]
}

// Likeness counts the scalars of a written tree that a rendered one has too, less those in which they differ.
func Likeness(rendered, written *document.Node) int {
	score := 0
	switch {
	case rendered == nil:
		return -1
	case written.Is(model.Map):
		for _, field := range written.Fields {
			score += Likeness(rendered.Get(field.Key.Text), field.Value)
		}
	case written.Is(model.List):
		for i, item := range written.Items[:min(len(written.Items), len(rendered.Items))] {
			score += Likeness(rendered.Items[i], item)
		}
	case rendered.Text == written.Text:
		return 2
	case written.Known():
		return -1
	}
	return score
}
