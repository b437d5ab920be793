package document

import (
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// Walk calls visit with the position of every key and value, and its path, such as "spec.tolerations[0].key".
func (n *Node) Walk(visit func(path string, at model.Span)) { n.walk("", visit) }

func (n *Node) walk(path string, visit func(string, model.Span)) {
	visit(path, n.Span)
	for i, item := range n.Items {
		item.walk(path+"["+strconv.Itoa(i)+"]", visit)
	}
	for _, field := range n.Fields {
		below := strings.TrimPrefix(path+"."+field.Key.Text, ".")
		visit(below, field.Key.Span)
		field.Value.walk(below, visit)
	}
}

// Relocate moves every position in a tree.
func (n *Node) Relocate(move func(model.Span) model.Span) {
	n.Span = move(n.Span)
	for _, item := range n.Items {
		item.Relocate(move)
	}
	for i := range n.Fields {
		for field := &n.Fields[i]; field != nil; field = field.Earlier {
			field.Key.Span = move(field.Key.Span)
			field.Value.Relocate(move)
		}
	}
}

// Rename sets the file name of every position in a tree.
func (n *Node) Rename(file string) {
	n.Relocate(func(span model.Span) model.Span {
		span.File = file
		return span
	})
}
