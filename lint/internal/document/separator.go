package document

import (
	"slices"
)

// objectsIn returns the objects at the root of a parsed document. Where a "---" was forgotten there are several.
func objectsIn(root *Node) []Document {
	parts := unseparated(root)
	if parts == nil {
		return New(root)
	}
	var docs []Document
	for _, part := range parts {
		objects := New(part)
		if len(docs) > 0 && len(objects) > 0 {
			earlier := docs[len(docs)-1]
			objects[0].Overwrites = &earlier
		}
		docs = append(docs, objects...)
	}
	return docs
}

// unseparated cuts a map with several kinds wherever its keys start again. It returns nil unless that gives objects.
func unseparated(root *Node) (parts []*Node) {
	if kind := root.Field("kind"); kind == nil || kind.Earlier == nil {
		return nil
	}
	var written []Field
	for _, last := range root.Fields {
		for field := &last; field != nil; field = field.Earlier {
			written = append(written, Field{Key: field.Key, Value: field.Value})
		}
	}
	slices.SortStableFunc(written, func(a, b Field) int { return a.Key.Span.Compare(b.Key.Span) })
	var seen map[string]bool
	for _, field := range written {
		if parts == nil || seen[field.Key.Text] {
			parts, seen = append(parts, NewMap(field.Key.Span)), map[string]bool{}
		}
		part := parts[len(parts)-1]
		part.Fields, seen[field.Key.Text] = append(part.Fields, field), true
	}
	if slices.ContainsFunc(parts, isNoObject) {
		return nil
	}
	return parts
}

// isNoObject holds for what a key that is merely repeated leaves on one side of it.
func isNoObject(part *Node) bool {
	return part.Str("kind") == "" || !slices.ContainsFunc(part.Fields, func(field Field) bool {
		return field.Key.Text != "kind" && field.Key.Text != "apiVersion"
	})
}
