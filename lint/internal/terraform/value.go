package terraform

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// value is the result of an expression. Unlike a cty.Value it knows where each part was written, and why a part is
// unknown:
//
//   - A hole's text holds its cause, such as ${var.stage}, and any known text around it.
//   - A Partial list or map may hold more, and its text holds the cause.
//   - A Partial hole is an evaluation error. Only try() and can() treat it differently from other holes.
type value = *document.Node

var unsafeInHole = regexp.MustCompile(`[^\w.()/-]+`)

func hole(cause string, at model.Span) value {
	return document.NewScalar(model.Hole, "${"+sanitize(cause)+"}", at)
}

// sanitize keeps a cause from breaking the YAML or the taint string that it may end up in.
func sanitize(cause string) string { return unsafeInHole.ReplaceAllString(cause, "_") }

func failure(at model.Span) value { return failureOf("error", at) }

func failureOf(cause string, at model.Span) value {
	failed := hole(cause, at)
	failed.Partial = true
	return failed
}

func isFailure(v value) bool { return v.Is(model.Hole) && v.Partial }

var firstHole = regexp.MustCompile(`\$\{[^}]*\}`)

// unknownAs returns a hole with the cause of v, which is a hole or Partial.
func unknownAs(v value) value {
	unknown := document.NewScalar(model.Hole, firstHole.FindString(v.Text), v.Span)
	switch unknown.Text {
	case "":
		return hole("unknown", v.Span)
	case workspaceHole:
		unknown = hole(fromWorkspace, v.Span)
	}
	unknown.Partial, unknown.Span.Derived = isFailure(v), true
	return unknown
}

// mayHoldMore marks a collection as Partial, if the cause is incomplete.
func mayHoldMore(collection, cause value) {
	if cause.Incomplete() && !collection.Partial {
		collection.Partial, collection.Text = true, unknownAs(cause).Text
	}
}

func text(s string, at model.Span) value {
	if document.IsCiphertext(s) {
		return document.NewScalar(model.Hole, document.Encrypted, at)
	}
	return document.NewScalar(model.String, s, at)
}

func null(at model.Span) value { return document.NewScalar(model.Null, "", at) }

func boolean(b bool, at model.Span) value {
	return document.NewScalar(model.Bool, strconv.FormatBool(b), at)
}

func number(n int, at model.Span) value { return document.NewScalar(model.Number, strconv.Itoa(n), at) }

func entry(key string, v value) document.Field {
	return document.Field{Key: model.Literal(key), Value: v}
}

func isCollection(v value) bool { return v.Is(model.List) || v.Is(model.Map) }

func asText(v value) value {
	if v.Is(model.Bool) || v.Is(model.Number) {
		return text(v.Text, v.Span)
	}
	return v
}

func sortedFields(v value) []document.Field {
	return slices.SortedFunc(slices.Values(v.Fields), func(a, b document.Field) int {
		return strings.Compare(a.Key.Text, b.Key.Text)
	})
}

// find returns the first part of a value, or the value itself, for which a test holds.
func (e *evaluator) find(v value, holds func(value) bool) value {
	e.tick(1)
	if holds(v) {
		return v
	}
	for _, item := range v.Items {
		if found := e.find(item, holds); found != nil {
			return found
		}
	}
	for _, field := range v.Fields {
		if found := e.find(field.Value, holds); found != nil {
			return found
		}
	}
	return nil
}

func (e *evaluator) unknownIn(values ...value) value {
	if found := e.find(document.NewList(model.Span{}, values...), value.Incomplete); found != nil {
		return unknownAs(found)
	}
	return nil
}

// toCty converts a value that is wholly known.
func toCty(v value) cty.Value {
	switch v.Type {
	case model.Map:
		fields := map[string]cty.Value{}
		for _, field := range v.Fields {
			fields[field.Key.Text] = toCty(field.Value)
		}
		return cty.ObjectVal(fields)
	case model.List:
		return cty.TupleVal(list.Map(v.Items, toCty))
	case model.Bool:
		return cty.BoolVal(v.True())
	case model.Null:
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if parsed, err := cty.ParseNumberVal(v.Text); err == nil && v.Type == model.Number {
		return parsed
	}
	return cty.StringVal(v.Text)
}

// fromCty converts a value. place gives the position of a scalar with some text.
func (e *evaluator) fromCty(v cty.Value, place func(text string) model.Span) value {
	e.tick(1)
	at := place("")
	switch t := v.Type(); {
	case !v.IsKnown():
		return hole("unknown", at)
	case v.IsNull():
		return null(at)
	case t == cty.String:
		e.tick(len(v.AsString()) / bytesPerStep)
		return text(v.AsString(), place(v.AsString()))
	case t == cty.Bool:
		return boolean(v.True(), at)
	case t == cty.Number:
		return document.NewScalar(model.Number, v.AsBigFloat().Text('f', -1), at)
	case t.IsMapType() || t.IsObjectType():
		result := document.NewMap(at)
		for key, item := range v.Elements() {
			result.Fields = append(result.Fields, document.Field{
				Key: e.fromCty(key, place).Value, Value: e.fromCty(item, place),
			})
		}
		return result
	}
	result := document.NewList(at)
	for _, item := range v.Elements() {
		result.Items = append(result.Items, e.fromCty(item, place))
	}
	e.sets[result] = v.Type().IsSetType()
	return result
}

func (e *evaluator) equal(a, b value) bool {
	return e.unknownIn(a, b) == nil && toCty(a).RawEquals(toCty(b))
}

// either returns the parts that a and b share, for a conditional whose condition (cause) is unknown.
func (e *evaluator) either(a, b, cause value) value {
	if e.equal(a, b) {
		return a
	}
	if a.Type != b.Type || !isCollection(a) {
		return unknownAs(cause)
	}
	shared := document.NewScalar(a.Type, "", a.Span)
	for _, item := range a.Items {
		if slices.ContainsFunc(b.Items, func(other value) bool { return e.equal(item, other) }) {
			shared.Items = append(shared.Items, item)
		}
	}
	for _, field := range a.Fields {
		if other := e.field(b, field.Key.Text); other != nil {
			e.put(shared, field.Key, e.either(field.Value, other.Value, cause))
		}
	}
	if a.Is(model.List) || a.Partial || b.Partial || len(shared.Fields) < max(len(a.Fields), len(b.Fields)) {
		mayHoldMore(shared, cause)
	}
	return shared
}

// forReaders converts a value to the form that other packages expect: a Partial list ends in a hole, and only maps stay
// Partial.
func (e *evaluator) forReaders(v value) value {
	return v.Map(func(part value) value {
		e.tick(1)
		if part.Is(model.List) && part.Partial {
			part.Items = append(part.Items, unknownAs(part))
			part.Text = ""
		}
		part.Partial = part.Partial && part.Is(model.Map)
		return part
	})
}
