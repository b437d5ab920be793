package render

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// aligner gives a rendered tree the positions of the written trees that it was made from.
type aligner struct {
	// given are values that may have filled a hole.
	given []*document.Node
}

func derived(span model.Span) model.Span {
	span.Derived = true
	return span
}

// align takes the candidates in order of precedence. What none of them has gets the position of what holds it.
func (a aligner) align(node *document.Node, candidates []*document.Node, holder model.Span) {
	if !node.Is(model.Map) && !node.Is(model.List) {
		a.alignScalar(node, candidates, holder)
		return
	}
	if node.Span = derived(holder); len(candidates) > 0 {
		node.Span = candidates[0].Span
	}
	for i := range node.Fields {
		field := &node.Fields[i]
		var values []*document.Node
		field.Key.Span = derived(node.Span)
		for _, candidate := range candidates {
			if written := candidate.Field(field.Key.Text); written != nil {
				if values = append(values, written.Value); len(values) == 1 {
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
	if node.Span = derived(holder); len(candidates) == 0 {
		return
	}
	node.Span = derived(candidates[0].Span)
	if at := slices.IndexFunc(a.given, same); at >= 0 && !candidates[0].Known() {
		node.Span = derived(a.given[at].Span)
	}
}

// likeItems returns the written items that a rendered one may come from: the most alike, after any patch of its single fields.
func likeItems(item *document.Node, lists []*document.Node) []*document.Node {
	var items []*document.Node
	for _, list := range lists {
		items = append(items, list.Items...)
	}
	if len(items) > 256 {
		items = items[:256]
	}
	scores := make(map[*document.Node]int, len(items))
	for _, each := range items {
		scores[each] = likeness(item, each)
	}
	slices.SortStableFunc(items, func(a, b *document.Node) int { return cmp.Compare(scores[b], scores[a]) })
	if len(items) > 0 && scores[items[0]] < 0 && !item.Is(model.Map) {
		return nil
	}
	// The best comes first, so equal items of a rendered list all point at the first that was written.
	return items[:min(len(items), 4)]
}

// likeness counts the scalars of a written tree that a rendered one has too, less those in which they differ.
func likeness(rendered, written *document.Node) int {
	score := 0
	switch {
	case rendered == nil:
		return -1
	case written.Is(model.Map):
		for _, field := range written.Fields {
			score += likeness(rendered.Get(field.Key.Text), field.Value)
		}
	case written.Is(model.List):
		for i, item := range written.Items[:min(len(written.Items), len(rendered.Items))] {
			score += likeness(rendered.Items[i], item)
		}
	case rendered.Text == written.Text:
		return 2
	case written.Known():
		return -1
	}
	return score
}

// schedulingIn returns the first key of a tree that decides where pods run.
func schedulingIn(node *document.Node) (model.Span, bool) {
	for _, field := range node.Fields {
		if _, schedules := workloads.SchedulingField(field.Key.Text); schedules {
			return field.Key.Span, true
		}
		if at, found := schedulingIn(field.Value); found {
			return at, true
		}
	}
	return model.Span{}, false
}

// replacedIn finds the tolerations of a lower layer that a list in a higher one dropped. The layers are lowest first.
func replacedIn(final *document.Node, layers []*document.Node) []Loss {
	var losses []Loss
	if len(layers) < 2 {
		return nil
	}
	for _, field := range final.Entries() {
		var below []*document.Node
		var loss Loss
		for _, layer := range layers {
			written := layer.Field(field.Key.Text)
			if written == nil {
				continue
			}
			if workloads.HoldsTolerations(field.Key.Text) && written.Value.Is(model.List) && !written.Value.Partial && len(loss.Tolerations) == 0 {
				loss = Loss{model.Loss{Span: written.Key.Span, Field: field.Key.Text}, dropped(below, written.Value, field.Value)}
			}
			below = append(below, written.Value)
		}
		if len(loss.Tolerations) > 0 {
			losses = append(losses, loss)
		}
		losses = append(losses, replacedIn(field.Value, below)...)
	}
	return losses
}

// dropped returns the items of some lists whose key is in neither of the kept lists. One whose key stays was changed on purpose.
func dropped(lists []*document.Node, kept ...*document.Node) []*document.Node {
	var lost []*document.Node
	for _, list := range lists {
		for _, item := range list.Items {
			stays := func(other *document.Node) bool {
				return other.Str("key") == item.Str("key") || other.Str("key") == "" && !other.Get("effect").Present()
			}
			if item.Get("key").Present() && !slices.ContainsFunc(kept, func(k *document.Node) bool { return k.Incomplete() || slices.ContainsFunc(k.Items, stays) }) {
				lost = append(lost, item)
			}
		}
	}
	return lost
}
