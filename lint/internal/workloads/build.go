package workloads

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// These build a pod's spec out of an application's settings. What is absent or empty is left out.

func hasContent(value *document.Node) bool {
	isEmptyText := value.Is(model.String) && value.Text == ""
	isSet := value.Filled() && !isEmptyText
	return isSet || value.Incomplete()
}

func put(into *document.Node, key string, value *document.Node) {
	if hasContent(value) {
		into.Put(model.Value{Text: key, Type: model.String, Span: value.Span}, value)
	}
}

func nestedUnder(key string, value *document.Node) *document.Node {
	node := document.NewMap(value.Scalar().Span)
	put(node, key, value)
	return node
}

func listOf(items ...*document.Node) *document.Node {
	items = list.Filter(items, hasContent)
	if len(items) == 0 {
		return nil
	}
	return document.NewList(items[0].Span, items...)
}

// containerOf returns a container with the requests and limits that some settings have under four keys.
func containerOf(from *document.Node, cpu, memory, cpuLimit, memoryLimit string) *document.Node {
	asked, limits := nestedUnder("cpu", from.Get(cpu)), nestedUnder("cpu", from.Get(cpuLimit))
	put(asked, "memory", from.Get(memory))
	put(limits, "memory", from.Get(memoryLimit))
	resources := nestedUnder("requests", asked)
	put(resources, "limits", limits)
	return nestedUnder("resources", resources)
}
