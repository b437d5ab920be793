package argo

import (
	"fmt"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// text returns a field's text, holes included.
func text(node *document.Node, key string) string { return node.Get(key).Scalar().Text }

func isTrue(node *document.Node, key string) bool { return node.Get(key).Scalar().True() }

// computed returns a string that is not written as such.
func computed(text string, at model.Span) *document.Node {
	at.Derived = true
	if document.HasHole(text) {
		return document.NewScalar(model.Hole, text, at)
	}
	return document.NewScalar(model.String, text, at)
}

func put(node *document.Node, key string, value *document.Node) { node.Put(model.Literal(key), value) }

// isZero reports whether a setting would leave its Go value empty.
func isZero(node *document.Node) bool {
	switch node.Scalar().Type {
	case model.Map:
		return list.All(node.Fields, func(f document.Field) bool { return isZero(f.Value) })
	case model.Bool:
		return !node.True()
	case model.String:
		return node.Text == ""
	}
	return !node.Filled()
}

// mergePatch applies a merge patch, in which null deletes.
// https://github.com/argoproj/argo-cd/blob/03fd7573ce13/applicationset/controllers/template/patch.go
var mergePatch = document.Merger{Deletes: document.IsNull, KeepsPosition: true}.Merge

// mergeTemplates lays a generator's template over the ApplicationSet's, which fills what it leaves empty.
// https://github.com/argoproj/argo-cd/blob/004ed27a0a12/applicationset/generators/generator_spec_processor.go
var mergeTemplates = document.Merger{
	Unset:         isZero,
	KeepsPosition: true,
	Entry: func(_, top *document.Node, key string) *document.Node {
		if key == "valuesObject" { // Argo CD holds it as one piece of JSON
			return top.Get(key)
		}
		return nil
	},
}.Merge

// flattened returns a map of all the scalars below a node, as strings under dotted names.
func flattened(node *document.Node) *document.Node {
	flat := document.NewMap(node.Span)
	var add func(prefix string, node *document.Node)
	add = func(prefix string, node *document.Node) {
		for _, field := range node.Fields {
			add(prefix+field.Key.Text+".", field.Value)
		}
		for i, item := range node.Items {
			add(prefix+strconv.Itoa(i)+".", item)
		}
		if prefix != "" && !node.Is(model.Map) && !node.Is(model.List) {
			flat.Fields = append(flat.Fields, document.Field{
				Key: model.Literal(prefix[:len(prefix)-1]), Value: printed(node),
			})
		}
	}
	add("", node)
	return flat
}

// printed returns a scalar as Go prints it once it has been through JSON.
func printed(scalar *document.Node) *document.Node {
	value := scalar.Plain()
	if whole, isWhole := value.(int64); isWhole {
		value = float64(whole)
	}
	if _, isText := value.(string); isText {
		return scalar
	}
	return computed(fmt.Sprint(value), scalar.Span)
}
