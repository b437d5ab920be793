// Package document turns YAML and JSON into trees that know where each field was written,
// with scalars typed as kubectl types them.
//
// Split cuts a file at its "---" lines into chunks, so that one broken document hides no other. A chunk in plain block
// style goes to a small parser (simple.go), and any other to the YAML library. Both give the library's nodes, which are
// converted to a Node: aliases and merge keys are expanded, and a repeated key keeps its earlier value beside it.
//
// A chunk that does not parse may be a template. Its expressions are then masked in place and become holes, which are
// values that are not known (holes.go). If that is not enough, its lines of code are left out, and what they enclose is
// marked as conditional (template.go). Lines and columns never move.
//
// A nil Node is an absent field, and reading from it is safe, so a reader need not check each step of a path.
package document

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Node is a scalar, a list or a map. Its methods take a nil Node for an absent one.
type Node struct {
	model.Value
	Fields []Field
	Items  []*Node
	// Partial is set on a list or map whose entries are not certain, because a template may add or omit some.
	Partial bool
	// Open is set on a partial list or map of a template that may get entries which are not written in it.
	Open bool
	// Conditional is set on all that a template's condition or loop holds, unless that holds the whole document.
	Conditional bool
	// Origin is set on a string that was put together from several places.
	Origin *Origin
	// blockIndent is the indentation of a literal block scalar's lines.
	blockIndent int
}

// Field is one entry of a map.
type Field struct {
	Key   model.Value
	Value *Node
	// Earlier is the entry with the same key that this one overrides.
	Earlier *Field
}

// Field returns a map's entry, or nil.
func (n *Node) Field(key string) *Field {
	for i := range n.Entries() {
		if n.Fields[i].Key.Text == key {
			return &n.Fields[i]
		}
	}
	return nil
}

// Get follows keys through maps. If it meets a hole (a value that is not known), it returns the hole.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n.Is(model.Hole) {
			return n
		}
		field := n.Field(key)
		if field == nil {
			return nil
		}
		n = field.Value
	}
	return n
}

// At follows a dotted path. On the way it steps into a list of one item, which is how
// Terraform and its wrappers write a single block.
func (n *Node) At(path string) *Node {
	if path == "" {
		return n
	}
	for key := range strings.SplitSeq(path, ".") {
		if len(n.List()) == 1 {
			n = n.Items[0]
		}
		n = n.Get(key)
	}
	return n
}

// Scalar returns the node's value, which is absent for a nil node.
func (n *Node) Scalar() model.Value {
	if n == nil {
		return model.Value{}
	}
	return n.Value
}

// Str returns the text at a dotted path, or "" if it is absent or a hole.
func (n *Node) Str(path string) string {
	if value := n.At(path).Scalar(); value.Known() {
		return value.Text
	}
	return ""
}

// Is reports whether the node has this type.
func (n *Node) Is(t model.Type) bool { return n.Scalar().Type == t }

// Present reports whether the node is there and not null.
func (n *Node) Present() bool { return n.Scalar().Set() }

// Filled reports whether the node is present and is no empty list or map.
func (n *Node) Filled() bool {
	if n.Is(model.List) || n.Is(model.Map) {
		return len(n.Items)+len(n.Fields) > 0
	}
	return n.Present()
}

// Incomplete reports whether the node is a hole, or a collection that may hold more.
func (n *Node) Incomplete() bool {
	if n == nil {
		return false
	}
	return n.Partial || n.Type == model.Hole
}

// List returns a list's items.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Entries returns a map's fields.
func (n *Node) Entries() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

// Texts returns the text of each item of a list, holes included.
func (n *Node) Texts() []string {
	return list.Map(n.List(), func(item *Node) string { return item.Text })
}

// Strings returns a map's entries as text, or nil if it has none.
func (n *Node) Strings() map[string]string {
	if len(n.Entries()) == 0 {
		return nil
	}
	texts := make(map[string]string, len(n.Fields))
	for _, field := range n.Fields {
		texts[field.Key.Text] = field.Value.Text
	}
	return texts
}

// Plain returns the node as JSON-like data.
func (n *Node) Plain() any {
	switch n.Scalar().Type {
	case model.Map:
		fields := make(map[string]any, len(n.Fields))
		for _, field := range n.Fields {
			fields[field.Key.Text] = field.Value.Plain()
		}
		return fields
	case model.List:
		return list.Map(n.Items, (*Node).Plain)
	case model.Bool:
		return n.True()
	case model.Number:
		return plainNumber(n.Value)
	case model.String, model.Hole:
		return n.Text
	default:
		return nil
	}
}

// Without returns a copy of a map that lacks some keys.
func (n *Node) Without(keys ...string) *Node {
	rest := n.Copy()
	rest.Fields = slices.DeleteFunc(rest.Fields, func(f Field) bool { return slices.Contains(keys, f.Key.Text) })
	return rest
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// PointerKey returns the key that one step of a JSON pointer (RFC 6901) stands for.
func PointerKey(step string) string { return pointerEscapes.Replace(step) }

// PointerPath splits a JSON pointer into keys. The empty one is the whole object.
func PointerPath(pointer string) []string {
	if pointer == "" {
		return nil
	}
	steps := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, step := range steps {
		steps[i] = PointerKey(step)
	}
	return steps
}

// Requirement reads a map of key, operator and values, as pods and pools both write it.
func (n *Node) Requirement() model.Requirement {
	requirement := model.Requirement{Key: n.Get("key").Scalar(), Operator: n.Get("operator").Scalar(), Span: n.Span}
	values := n.Get("values")
	for _, value := range values.List() {
		requirement.Values = append(requirement.Values, value.Value)
	}
	isWholeList := values.Is(model.List) && !values.Incomplete()
	if values.Present() && !isWholeList {
		hole := model.Value{Text: values.Text, Type: model.Hole, Span: values.Span}
		requirement.Values = append(requirement.Values, hole)
	}
	if requirement.Key.Set() {
		requirement.Span = requirement.Key.Span
	}
	return requirement
}
