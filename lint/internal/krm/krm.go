// Package krm reads the input of a KRM function, and maps positions back to its items and fields.
package krm

import (
	"cmp"
	"errors"
	"fmt"
	"sort"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// ConfigName is the file name that positions in the functionConfig have.
const ConfigName = "functionConfig"

// ResourceList is a function's input. A position in it has the name of the item's source file, if the caller
// (kustomize or kpt) gives one, but its line number counts from the start of the input.
type ResourceList struct {
	Items  []document.Document
	Config *document.Node
	byFile map[string][]document.Document
	// text is the input, and takesField says whether it can be given back as it is.
	text       []byte
	takesField bool
}

// Parse reads a ResourceList.
func Parse(data []byte) (*ResourceList, error) {
	roots, err := document.ParseRoots("<stdin>", data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the input is no ResourceList: %w", err)
	case len(roots) != 1 || roots[0].Str("kind") != "ResourceList":
		return nil, errors.New(`the input is no ResourceList; "taintlint -" checks plain manifests`)
	}
	list, items := &ResourceList{Config: roots[0].Get("functionConfig")}, roots[0].Get("items")
	list.text = document.Decode(data)
	list.takesField = takesField(list.text, roots[0])
	hasOnlyConfig := !items.Present() && list.Config.Present()
	if !items.Is(model.List) && !hasOnlyConfig {
		return nil, errors.New("the ResourceList has no list of items")
	}
	for i, item := range items.List() {
		if !item.Is(model.Map) {
			return nil, fmt.Errorf("item %d of the ResourceList is %s, and no object", i, item.Type)
		}
		item.Rename(cmp.Or(FileOf(item), "<stdin>"))
		list.Items = append(list.Items, document.New(item)...)
	}
	list.byFile = map[string][]document.Document{}
	for _, item := range list.Items {
		list.byFile[item.Root.Span.File] = append(list.byFile[item.Root.Span.File], item)
	}
	if list.Config.Present() {
		start := list.Config.Span.Line - 1
		list.Config.Relocate(func(span model.Span) model.Span {
			span.File, span.Line = ConfigName, span.Line-start
			return span
		})
		if list.Config.Str("kind") == "NodePools" {
			list.Items = append(list.Items, document.New(list.Config)...)
		}
	}
	return list, nil
}

func annotation(item *document.Node, name string) string {
	annotations := item.Get("metadata", "annotations")
	key := "config.kubernetes.io/" + name
	return annotations.Get("internal." + key).Scalar().Or(annotations.Get(key).Scalar()).Text
}

// FileOf returns the file that an item came from, or "". kustomize gives it only with buildMetadata: [originAnnotations].
func FileOf(item *document.Node) string {
	origin, _ := document.ParseRoots("", []byte(annotation(item, "origin"))) // a malformed annotation is ignored
	if len(origin) == 1 && origin[0].Str("path") != "" {
		return origin[0].Str("path")
	}
	return annotation(item, "path")
}

// IndexOf returns an item's index among the documents of its file, or 0 if no annotation gives it.
func IndexOf(item *document.Node) int {
	if annotation(item, "path") == "" {
		return 0
	}
	index, _ := strconv.Atoi(annotation(item, "index"))
	return index
}

// Locate returns the item at a position, and the path of the field there.
func (l *ResourceList) Locate(span model.Span) (item document.Document, field string, found bool) {
	startsBefore := func(at model.Span) bool { return at.File == span.File && at.Compare(span) <= 0 }
	// Lines count from the start of the input, so the items are in their order.
	inFile := l.byFile[span.File]
	if next := sort.Search(len(inFile), func(i int) bool { return !startsBefore(inFile[i].Root.Span) }); next > 0 {
		item, found = inFile[next-1], true
	}
	if span.File == ConfigName {
		item, found = document.New(l.Config)[0], true
	}
	if found {
		item.Root.Walk(func(path string, at model.Span) {
			if at.Line == span.Line && startsBefore(at) {
				field = path
			}
		})
	}
	return item, field, found
}
