package document

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// NewScalar returns a scalar node for a computed value.
func NewScalar(t model.Type, text string, at model.Span) *Node {
	return &Node{Value: model.Value{Text: text, Type: t, Span: at}}
}

// NewList returns a list of items.
func NewList(at model.Span, items ...*Node) *Node {
	return &Node{Value: model.Value{Type: model.List, Span: at}, Items: items}
}

// NewMap returns a map of fields.
func NewMap(at model.Span, fields ...Field) *Node {
	return &Node{Value: model.Value{Type: model.Map, Span: at}, Fields: fields}
}

// MapOf returns a map with one key, placed where its value is.
func MapOf(key string, value *Node) *Node {
	return NewMap(value.Span, Field{Key: model.Value{Text: key, Type: model.String, Span: value.Span}, Value: value})
}

// Put sets a map's entry.
func (n *Node) Put(key model.Value, value *Node) {
	if field := n.Field(key.Text); field != nil {
		*field = Field{Key: key, Value: value}
	} else {
		n.Fields = append(n.Fields, Field{Key: key, Value: value})
	}
}

// Copy returns a node whose own entries and items can be changed. What lies below them is shared.
func (n *Node) Copy() *Node {
	copied := *n
	copied.Fields, copied.Items = slices.Clone(n.Fields), slices.Clone(n.Items)
	return &copied
}

// AsKustomizeType returns a value as kustomize passes it on: YAML 1.1 booleans such as yes and on become strings.
func AsKustomizeType(value model.Value) model.Value {
	if value.Type == model.Bool && !strings.EqualFold(value.Text, "true") && !strings.EqualFold(value.Text, "false") {
		value.Type = model.String
	}
	return value
}

// AsKustomizeTypes applies AsKustomizeType to a copy of a document.
func AsKustomizeTypes(doc Document) Document {
	doc.Root = doc.Root.Map(func(node *Node) *Node {
		node.Value = AsKustomizeType(node.Value)
		return node
	})
	return doc
}

// ReplaceScalars returns a tree with what replace returns for each scalar, which it must not change.
// The result shares every part in which nothing was replaced.
func (n *Node) ReplaceScalars(replace func(*Node) *Node) *Node {
	if n == nil {
		return nil
	}
	if n.Type != model.Map && n.Type != model.List {
		return replace(n)
	}
	result := n
	copied := func() *Node {
		if result == n {
			result = n.Copy()
		}
		return result
	}
	for i, item := range n.Items {
		if replaced := item.ReplaceScalars(replace); replaced != item {
			copied().Items[i] = replaced
		}
	}
	for i := range n.Fields {
		if replaced := n.Fields[i].Value.ReplaceScalars(replace); replaced != n.Fields[i].Value {
			copied().Fields[i].Value = replaced
		}
	}
	return result
}

// Map returns a copy of a tree with each node replaced by what change returns for it, children first.
func (n *Node) Map(change func(copied *Node) *Node) *Node {
	if n == nil {
		return nil
	}
	copied := n.Copy()
	for i, item := range n.Items {
		copied.Items[i] = item.Map(change)
	}
	for i, field := range n.Fields {
		copied.Fields[i].Value = field.Value.Map(change)
	}
	return change(copied)
}
