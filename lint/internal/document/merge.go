package document

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// Merger lays one tree over another, and keeps positions. The zero Merger merges maps at every depth, and lets anything
// else replace, null too. Its fields are the ways in which tools differ from that.
type Merger struct {
	// Unset reports whether a value leaves what is below it as it is.
	Unset func(*Node) bool
	// AddsUnsetKeys adds the key of an unset value to a map that lacks it.
	AddsUnsetKeys bool
	// Deletes reports whether a value removes its key.
	Deletes func(*Node) bool
	// Lists lays a list over a value, which may be absent or no list.
	Lists func(base, top *Node) *Node
	// Entry gives the value of a key that has a rule of its own, and nil for any other. base and top are the maps.
	Entry func(base, top *Node, key string) *Node
	// KeepsPosition leaves a merged map where the base is written.
	KeepsPosition bool
}

// IsNull reports whether a node is null or absent.
func IsNull(node *Node) bool { return !node.Present() }

// Merge returns top laid over base, or nil if top deletes it. Either may be absent. Neither is changed, and the result
// may share nodes with both.
func (m Merger) Merge(base, top *Node) *Node {
	switch {
	case top == nil || m.isUnset(top):
		return cmp.Or(base, top)
	case base == top && m.onlyReplaces():
		return top
	case m.Deletes != nil && m.Deletes(top):
		return nil
	case m.Lists != nil && top.Is(model.List):
		return m.Lists(base, top)
	case !top.Is(model.Map):
		return top
	case base.Is(model.Map) || base.Is(model.Hole):
		return m.mergeMaps(base, top)
	case m.Deletes != nil: // its deletions have nothing to remove, and must not stay
		empty := *top
		empty.Fields = nil
		return m.mergeMaps(&empty, top)
	}
	return top
}

// onlyReplaces reports whether a tree that is laid over itself stays as it is.
func (m Merger) onlyReplaces() bool { return m.Deletes == nil && m.Lists == nil && m.Entry == nil }

func (m Merger) isUnset(node *Node) bool { return m.Unset != nil && m.Unset(node) }

// mergeMaps takes a hole in the place of base for a map whose entries are not known.
func (m Merger) mergeMaps(base, top *Node) *Node {
	merged := base.Copy()
	merged.Type, merged.Partial = model.Map, base.Incomplete() || top.Incomplete()
	merged.Open = base.Open || top.Open
	if !m.KeepsPosition || !base.Is(model.Map) {
		merged.Span = top.Span
	}
	if top.Incomplete() {
		merged.Text = top.Text
	}
	for _, field := range top.Fields {
		m.mergeEntry(merged, base, top, field)
	}
	return merged
}

func (m Merger) mergeEntry(merged, base, top *Node, field Field) {
	key := field.Key.Text
	var value *Node
	if m.Entry != nil {
		value = m.Entry(base, top, key)
	}
	if value == nil {
		if m.isUnset(field.Value) && !m.AddsUnsetKeys {
			return
		}
		value = m.Merge(merged.Get(key), field.Value)
	}
	field.Value = value
	switch at := slices.IndexFunc(merged.Fields, func(f Field) bool { return f.Key.Text == key }); {
	case value != nil && at >= 0:
		merged.Fields[at] = field
	case value != nil:
		merged.Fields = append(merged.Fields, field)
	case at >= 0:
		merged.Fields = slices.Delete(merged.Fields, at, at+1)
	}
}

// Overlay returns the entries of base, replaced whole by those of top that are not null. Either may be absent.
func Overlay(base, top *Node) *Node {
	if !base.Present() || top.Is(model.Hole) {
		return top
	}
	if !top.Present() {
		top = NewMap(base.Span)
	}
	replace := func(_, top *Node, key string) *Node {
		if value := top.Get(key); value.Present() {
			return value
		}
		return nil
	}
	return Merger{Unset: IsNull, Entry: replace}.mergeMaps(base, top)
}
