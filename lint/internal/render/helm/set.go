package helm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// SetMode is one of Helm's flags that set a value.
type SetMode uint8

// The modes: --set, --set-string, --set-literal and --set-json.
const (
	SetTyped SetMode = iota
	SetString
	SetLiteral
	SetJSON
)

var setParsers = map[SetMode]func(string, map[string]any) error{
	SetTyped: strvals.ParseInto, SetString: strvals.ParseIntoString, SetLiteral: strvals.ParseLiteralInto,
	SetJSON: strvals.ParseJSON,
}

// Set does what Helm's flag does with "name=value" to the values added so far. Helm reads the commas, braces and
// backslashes of a text, so the caller escapes them where its tool does. A list is written {a,b}, and null as no text.
func (r *Release) Set(name model.Value, value *document.Node, mode SetMode) {
	if !name.Known() {
		r.Doubt(name.Span, "the files do not tell which value is set here")
		return
	}
	a := assignment{name: name, value: value, holes: map[string]*document.Node{}}
	argument := name.Text + "=" + a.text(value, mode)
	below := merged(r.inputs.Layers)
	after, _ := below.Plain().(map[string]any)
	touched := map[string]any{}
	if setParsers[mode](argument, touched) != nil { // its error may quote a secret
		r.refuse(name.Span, "Helm cannot parse the setting of "+name.Text,
			model.Advice(`escape each comma of the value as \, and close each bracket and brace`))
		return
	}
	if setParsers[mode](argument, after) != nil {
		r.Lacks(name.Span, name.Text+" leads through a value of another type")
		return
	}
	if mode == SetTyped {
		r.inputs.typed = append(r.inputs.typed, argument)
	}
	if mode == SetJSON { // it replaces a map, where a layer would merge with it
		r.inputs.Layers = slices.Clone(r.inputs.Layers)
		for i, layer := range r.inputs.Layers {
			r.inputs.Layers[i] = within(layer, after)
		}
	}
	r.inputs.Layers = append(r.inputs.Layers, a.node(after, touched, below, false))
	if value != nil && hasHole(value) {
		r.Doubt(value.Span, "a part of its values is not known until they are applied")
	}
}

// Apart runs add as if there were no values yet, and lays what it adds over those that there are.
func (r *Release) Apart(add func()) {
	below := r.inputs.Layers
	r.inputs.Layers = nil
	add()
	r.inputs.Layers = slices.Concat(below, r.inputs.Layers)
}

// restoreIntegers gives back their type to the numbers of --set.
// Those of a values file are floats, and print otherwise.
func restoreIntegers(values map[string]any, arguments []string) {
	for _, argument := range arguments {
		if set, err := strvals.Parse(argument); err == nil {
			withIntegers(values, set)
		}
	}
}

func withIntegers(value, set any) any {
	switch set := set.(type) {
	case int64:
		if value == float64(set) {
			return set
		}
	case map[string]any:
		fields, _ := value.(map[string]any)
		for key, field := range fields {
			fields[key] = withIntegers(field, set[key])
		}
	case []any:
		items, _ := value.([]any)
		for i := range min(len(items), len(set)) {
			items[i] = withIntegers(items[i], set[i])
		}
	}
	return value
}

// within returns a layer without the keys that some data lacks.
func within(layer *document.Node, data any) *document.Node {
	fields, isMap := data.(map[string]any)
	if !isMap || !layer.Is(model.Map) {
		return layer
	}
	kept := document.NewMap(layer.Span)
	for _, field := range layer.Fields {
		if below, found := fields[field.Key.Text]; found {
			kept.Put(field.Key, within(field.Value, below))
		}
	}
	return kept
}

// assignment gives positions to what strvals makes of one argument.
type assignment struct {
	name  model.Value
	value *document.Node
	// holes holds the parts that are not known, by the words that stand in for them.
	holes map[string]*document.Node
}

func (a assignment) text(value *document.Node, mode SetMode) string {
	switch {
	case value.Is(model.Hole):
		word := fmt.Sprintf("taintlint-hole-%d", len(a.holes))
		a.holes[word] = value
		if mode == SetJSON {
			return `"` + word + `"`
		}
		return word
	case !value.Present():
		return ""
	case value.Is(model.Map), mode == SetJSON && value.Is(model.List):
		return string(render.JSON(value))
	case value.Is(model.List):
		items := list.Map(value.Items, func(item *document.Node) string { return a.text(item, mode) })
		return "{" + strings.Join(items, ",") + "}"
	}
	return value.Text
}

// node returns the part of the data that was touched. A list replaces the one below, so all that is in one is kept.
func (a assignment) node(data, touched any, below *document.Node, inList bool) *document.Node {
	at := origin.Derived(a.name.Span)
	switch data := data.(type) {
	case map[string]any:
		result := document.NewMap(at)
		changes, _ := touched.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			change, changed := changes[key]
			if earlier := below.Field(key); changed || earlier == nil {
				result.Put(model.Value{Text: key, Type: model.String, Span: at},
					a.node(data[key], change, below.Get(key), inList))
			} else if inList {
				result.Put(earlier.Key, earlier.Value)
			}
		}
		return result
	case []any:
		result := document.NewList(at)
		changes, _ := touched.([]any)
		for i, item := range data {
			var change any
			var earlier *document.Node
			if i < len(changes) {
				change = changes[i]
			}
			if i < len(below.List()) {
				earlier = below.Items[i]
			}
			if change != nil || item == nil || earlier == nil {
				earlier = a.node(item, change, earlier, true)
			}
			result.Items = append(result.Items, earlier)
		}
		return result
	}
	return a.scalar(data)
}

func (a assignment) scalar(data any) *document.Node {
	kind, text := model.Number, fmt.Sprint(data)
	switch data.(type) {
	case nil:
		kind, text = model.Null, ""
	case bool:
		kind = model.Bool
	case string:
		kind = model.String
	}
	if hole := a.holes[text]; hole != nil {
		return hole
	}
	at := origin.Derived(a.value.Scalar().Or(a.name).Span)
	for _, written := range append(slices.Clip(a.value.List()), a.value) {
		if written.Is(kind) && written.Text == text {
			return written
		}
	}
	return document.NewScalar(kind, text, at)
}
