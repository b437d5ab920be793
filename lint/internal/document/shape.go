package document

import (
	"reflect"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// Shapes checks that nodes have the expected types and keys, and records each mismatch as an oddity.
type Shapes struct {
	Section  model.Section
	Oddities *[]model.Oddity
}

// Record adds an oddity to the section.
func (s Shapes) Record(oddity model.Oddity) {
	oddity.Section = s.Section
	*s.Oddities = append(*s.Oddities, oddity)
}

// Expect reports whether a node has the wanted type, and records it if it has another. An absent node or a hole is not
// recorded.
func (s Shapes) Expect(node *Node, field string, want model.Type) bool {
	if node.Present() && node.Known() && node.Type != want {
		s.Record(model.Oddity{Kind: model.WrongShape, Field: field, Found: node.Value, Want: want.String()})
	}
	return node.Is(want)
}

// List returns the items of a node that should be a list.
func (s Shapes) List(node *Node, field string) []*Node {
	s.Expect(node, field, model.List)
	return node.List()
}

// Struct reports whether a node is a map, and records its duplicate keys and those that are not allowed.
func (s Shapes) Struct(node *Node, field string, allowed ...string) bool {
	var unknown []model.Value
	for _, entry := range node.Entries() {
		isPatchDirective := strings.HasPrefix(entry.Key.Text, "$")
		if entry.Key.Known() && !isPatchDirective && !slices.Contains(allowed, entry.Key.Text) {
			unknown = append(unknown, entry.Key)
		}
		s.Once(&entry)
	}
	if len(unknown) > 3 { // probably a whole map in the wrong place, so report it once
		unknown = unknown[:1]
	}
	for _, key := range unknown {
		s.Record(model.Oddity{Kind: model.UnknownField, Field: field, Found: key, Allowed: allowed})
	}
	return s.Expect(node, field, model.Map)
}

// Once records a duplicate key.
func (s Shapes) Once(field *Field) {
	if field == nil || field.Earlier == nil {
		return
	}
	oddity := model.Oddity{Kind: model.Duplicate, Field: field.Key.Text, Found: field.Key, Earlier: field.Earlier.Key.Span}
	if field.Earlier.Earlier == nil && reflect.DeepEqual(field.Value.Plain(), field.Earlier.Value.Plain()) {
		oddity.Doubts = []model.Doubt{{Kind: model.DoubtIntended, Why: "both say the same", Allows: model.Note}}
	}
	s.Record(oddity)
}
