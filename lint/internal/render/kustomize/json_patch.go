package kustomize

import (
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/model"
)

// operation is one entry of a JSON patch.
type operation struct {
	op         string
	path, from []string
	// at is the position of its path.
	at    model.Span
	value *document.Node
}

func operationsOf(patch *document.Node) (operations []operation) {
	for _, entry := range patch.Items {
		pointer := entry.Get("path").Scalar()
		operations = append(operations, operation{
			op:   entry.Str("op"),
			path: document.PointerPath(pointer.Text),
			from: document.PointerPath(entry.Str("from")),
			at:   pointer.Span, value: entry.Get("value"),
		})
	}
	return operations
}

func (o operation) setsValue() bool {
	writes := o.op == "add" || o.op == "replace"
	return writes && o.value != nil
}

// labelMaps are the fields whose keys the author chooses, so that a number there is no index.
var labelMaps = []string{"nodeSelector", "labels", "matchLabels", "annotations"}

func isIndex(path []string, i int) bool {
	if i > 0 && slices.Contains(labelMaps, path[i-1]) {
		return false
	}
	_, err := strconv.Atoi(path[i])
	return err == nil || path[i] == "-"
}

// sparse returns an object that holds nothing but a value at the operation's path. Each list and map on the way is
// Partial, since the patched object has the rest.
func (o operation) sparse(value *document.Node) *document.Node {
	at := origin.Derived(o.at)
	for i, step := range slices.Backward(o.path) {
		if isIndex(o.path, i) {
			value = document.NewList(at, value)
		} else {
			key := model.Value{Text: step, Type: model.String, Span: at}
			value = document.NewMap(at, document.Field{Key: key, Value: value})
		}
		value.Partial = true
	}
	return value
}

// lastingParts returns what is sure to stay of each value that a JSON patch sets, whatever object it meets.
// A patch may add an empty entry and then fill it, or change what it has just added.
func lastingParts(operations []operation) (parts []*document.Node) {
	for i, first := range operations {
		if !first.setsValue() {
			continue
		}
		value := first.value
		for _, later := range operations[i+1:] {
			if rest, reaches := first.leadsTo(later.path); reaches && later.changes(rest) {
				value = edited(value, rest)
			}
			if rest, reaches := first.leadsTo(later.from); reaches && later.op == "move" {
				value = edited(value, rest)
			}
		}
		if value != nil {
			parts = append(parts, first.sparse(value))
		}
	}
	return parts
}

// changes reports whether the operation changes a value, given the steps from that value to its path.
func (o operation) changes(rest []string) bool {
	isAtItem := len(rest) == 0 && len(o.path) > 0 && isIndex(o.path, len(o.path)-1)
	insertsBeside := isAtItem && o.op != "replace" && o.op != "remove"
	return o.op != "test" && !insertsBeside
}

// leadsTo returns the steps from the operation's value to a path that may lie in it. An appended item may have any
// index.
func (o operation) leadsTo(path []string) (rest []string, reaches bool) {
	if len(path) < len(o.path) {
		return nil, false
	}
	for i, step := range o.path {
		mayBeAppended := step == "-" && isIndex(path, i)
		if step != path[i] && !mayBeAppended {
			return nil, false
		}
	}
	return path[len(o.path):], true
}

// edited returns a value without what is at some steps, and Partial on the way there. It is nil if nothing is left.
func edited(value *document.Node, steps []string) *document.Node {
	if value == nil || len(steps) == 0 {
		return nil
	}
	value = value.Copy()
	value.Partial = true
	if field := value.Field(steps[0]); field != nil {
		field.Value = edited(field.Value, steps[1:])
	}
	if index, err := strconv.Atoi(steps[0]); err == nil && index >= 0 && index < len(value.Items) {
		value.Items[index] = edited(value.Items[index], steps[1:])
	}
	value.Fields = slices.DeleteFunc(value.Fields, func(field document.Field) bool { return field.Value == nil })
	value.Items = slices.DeleteFunc(value.Items, func(item *document.Node) bool { return item == nil })
	return value
}
