package jsonnet

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// mostCandidates bounds the search for a text that a generated source repeats without end.
const mostCandidates = 500

// locator turns output into nodes. jsonnet tells no positions, so each value gets that of the likeliest literal with
// its text.
type locator struct {
	// top is the start of the evaluated file.
	top    model.Span
	byText map[string][]*literal
	// keys holds the keys of each object of the sources.
	keys map[int]map[string]*literal
}

func newLocator(top model.Span, all []literal) *locator {
	top.Derived = true
	l := &locator{top: top, byText: map[string][]*literal{}, keys: map[int]map[string]*literal{}}
	for i := range all {
		each := &all[i]
		if len(l.byText[each.Text]) < mostCandidates {
			l.byText[each.Text] = append(l.byText[each.Text], each)
		}
		if each.IsKey {
			if l.keys[each.Object] == nil {
				l.keys[each.Object] = map[string]*literal{}
			}
			l.keys[each.Object][each.Text] = each
		}
	}
	return l
}

// root returns a manifest's nodes. It starts in the top file, which is what names its source.
func (l *locator) root(manifest map[string]any) *document.Node {
	node := l.object(manifest, "", l.top, l.top)
	if node.Span.File != l.top.File {
		node.Span = l.top
	}
	return node
}

func scalarOf(value any) (model.Type, string) {
	switch value := value.(type) {
	case string:
		return model.String, value
	case json.Number:
		return model.Number, value.String()
	case bool:
		return model.Bool, strconv.FormatBool(value)
	}
	return model.Null, ""
}

// node converts the value of a key. near is the name of what holds it, and fallback the place for what no literal gave.
func (l *locator) node(value any, key string, object int, near, fallback model.Span) *document.Node {
	switch value := value.(type) {
	case map[string]any:
		return l.object(value, key, near, fallback)
	case []any:
		list := document.NewList(fallback)
		for _, item := range value {
			list.Items = append(list.Items, l.node(item, key, 0, near, fallback))
		}
		return list
	}
	kind, text := scalarOf(value)
	// A number or a boolean says too little to be found by its text alone.
	found := l.find(text, key, object, false, near)
	if found == nil || kind == model.Null {
		return document.NewScalar(kind, text, fallback)
	}
	hasText := kind == model.String && text != ""
	if hasText || found.Key == key {
		fallback = found.Span
	}
	return document.NewScalar(kind, text, fallback)
}

func (l *locator) object(fields map[string]any, key string, near, fallback model.Span) *document.Node {
	named := fields
	if metadata, isMap := fields["metadata"].(map[string]any); isMap {
		named = metadata
	}
	if name, isText := named["name"].(string); isText {
		if found := l.find(name, "name", 0, false, near); found != nil && found.Span.File == l.top.File {
			near = found.Span
		}
	}
	object := l.likeliestObject(fields, near)
	node := document.NewMap(fallback)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		written := l.keys[object][name]
		if written == nil {
			written = l.find(name, key, 0, true, near)
		}
		keyAt, valueAt := l.top, l.top
		if written != nil {
			keyAt = written.Span
		}
		// A computed name stays in the top file, since a library may make the objects of many.
		isOwnName := keyAt.File == l.top.File && l.keys[object][name] != nil
		if name != "name" || isOwnName {
			valueAt = keyAt
		}
		value := l.node(fields[name], name, object, near, valueAt)
		node.Fields = append(node.Fields, document.Field{
			Key: model.Value{Text: name, Type: model.String, Span: keyAt}, Value: value,
		})
	}
	var starts []model.Span
	for _, written := range l.keys[object] {
		starts = append(starts, written.Span)
	}
	if len(starts) > 0 {
		node.Span = slices.MinFunc(starts, model.Span.Compare)
	}
	return node
}

// likeliestObject returns the object of the sources that has most of a map's scalar entries, or zero.
func (l *locator) likeliestObject(fields map[string]any, near model.Span) int {
	shared := map[int]int{}
	var candidates []*literal
	for name, value := range fields {
		kind, text := scalarOf(value)
		for _, each := range l.byText[text] {
			if kind != model.Null && !each.IsKey && each.Key == name && each.Object != 0 {
				shared[each.Object]++
				candidates = append(candidates, each)
			}
		}
	}
	if len(candidates) == 0 {
		return 0
	}
	return slices.MinFunc(candidates, func(a, b *literal) int {
		return cmp.Or(shared[b.Object]-shared[a.Object], l.nearer(a.Span, b.Span, near))
	}).Object
}

// find returns the likeliest literal with a text, or nil: the one in its object, else one of the same sort, in the top
// file, under its key.
func (l *locator) find(text, key string, object int, isKey bool, near model.Span) *literal {
	candidates := l.byText[text]
	if len(candidates) == 0 {
		return nil
	}
	inObject := func(each *literal) bool { return object != 0 && each.Object == object && each.Key == key }
	return slices.MinFunc(candidates, func(a, b *literal) int {
		return cmp.Or(
			first(inObject(a), inObject(b)), first(a.IsKey == isKey, b.IsKey == isKey),
			first(a.Span.File == l.top.File, b.Span.File == l.top.File), first(a.Key == key, b.Key == key),
			l.nearer(a.Span, b.Span, near),
		)
	})
}

// nearer puts the top file first, and in it what follows a line before what precedes it.
func (l *locator) nearer(a, b, near model.Span) int {
	if a.File != l.top.File || b.File != l.top.File {
		return cmp.Or(first(a.File == l.top.File, b.File == l.top.File), a.Compare(b))
	}
	distance := func(span model.Span) int { return max(span.Line-near.Line, near.Line-span.Line) }
	return cmp.Or(first(a.Line >= near.Line, b.Line >= near.Line), distance(a)-distance(b), a.Compare(b))
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
