package terraform

import (
	"maps"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// scope is where an expression is evaluated: a module, and the names that loops have bound.
type scope struct {
	*instance
	names map[string]value
	// item is the current element of a splat expression.
	item value
}

func (s scope) with(name string, v value) scope {
	names := map[string]value{}
	maps.Copy(names, s.names)
	names[name] = v
	s.names = names
	return s
}

func spanOf(r hcl.Range) model.Span {
	span := model.Span{File: r.Filename, Line: r.Start.Line, Column: r.Start.Column}
	if r.End.Line == r.Start.Line {
		span.Width = r.End.Column - r.Start.Column
	}
	return span
}

func computedAt(r hcl.Range) model.Span {
	span := spanOf(r)
	span.Derived = true
	return span
}

func (s scope) eval(expression hclsyntax.Expression) value {
	s.tick(1)
	at := spanOf(expression.Range())
	switch x := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return s.fromCty(x.Val, func(string) model.Span { return at })
	case *hclsyntax.ParenthesesExpr:
		return s.eval(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.eval(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return s.template(x)
	case *hclsyntax.TemplateJoinExpr:
		return s.concatenate(s.eval(x.Tuple), nil, at)
	case *hclsyntax.TupleConsExpr:
		return document.NewList(at, s.evalAll(x.Exprs)...)
	case *hclsyntax.ObjectConsExpr:
		return s.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return text(name, at)
		}
		return s.eval(x.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return s.traverse(s.reference(x.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.eval(x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		return s.index(s.eval(x.Collection), s.eval(x.Key), at)
	case *hclsyntax.SplatExpr:
		return s.splat(x)
	case *hclsyntax.AnonSymbolExpr:
		return s.item
	case *hclsyntax.ConditionalExpr:
		return s.conditional(x)
	case *hclsyntax.ForExpr:
		return s.loop(x)
	case *hclsyntax.UnaryOpExpr:
		return s.apply(x.Op.Impl, computedAt(x.Range()), s.eval(x.Val))
	case *hclsyntax.BinaryOpExpr:
		return s.operate(x)
	case *hclsyntax.FunctionCallExpr:
		return s.call(x)
	}
	return hole("unknown", at)
}

func (s scope) evalAll(expressions []hclsyntax.Expression) []value {
	return list.Map(expressions, s.eval)
}

func (s scope) object(x *hclsyntax.ObjectConsExpr) value {
	result := document.NewMap(spanOf(x.Range()))
	for _, item := range x.Items {
		if key := asText(s.eval(item.KeyExpr)); key.Known() {
			s.put(result, key.Value, s.eval(item.ValueExpr))
		} else {
			mayHoldMore(result, key)
		}
	}
	return result
}

func (s scope) traverse(v value, steps hcl.Traversal) value {
	for _, step := range steps {
		at := spanOf(step.SourceRange())
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = s.index(v, text(step.Name, at), at)
		case hcl.TraverseIndex:
			v = s.index(v, s.fromCty(step.Key, func(string) model.Span { return at }), at)
		}
	}
	return v
}

func (e *evaluator) index(collection, key value, at model.Span) value {
	switch {
	case !collection.Known():
		return unknownAs(collection)
	case isWorkspace(key):
		return e.workspaces.index(collection, key, at)
	case !key.Known():
		return unknownAs(key)
	case e.lazy[collection] != nil:
		return e.lazy[collection](key.Text, at)
	}
	if field := e.field(collection, key.Text); field != nil {
		e.readKeys[field.Key.Span] = true
		return field.Value
	}
	if collection.Partial {
		unknown := unknownAs(collection)
		unknown.Span = at
		return unknown
	}
	if i, err := strconv.Atoi(key.Text); err == nil && 0 <= i && i < len(collection.Items) {
		return collection.Items[i]
	}
	return failure(at)
}

func (s scope) splat(x *hclsyntax.SplatExpr) value {
	source, result := s.eval(x.Source), document.NewList(spanOf(x.Range()))
	items := source.Items
	switch {
	case !source.Known():
		return source
	case source.Is(model.List):
		mayHoldMore(result, source)
	case source.Present():
		items = []value{source}
	}
	for _, item := range items {
		s.item = item
		result.Items = append(result.Items, s.eval(x.Each))
	}
	return result
}

func (s scope) conditional(x *hclsyntax.ConditionalExpr) value {
	switch condition := s.eval(x.Condition); {
	case isFailure(condition):
		return condition
	case !condition.Known():
		return s.workspaces.withFallback(func() value {
			return s.either(s.eval(x.TrueResult), s.eval(x.FalseResult), condition)
		})
	case condition.True():
		return s.eval(x.TrueResult)
	}
	return s.eval(x.FalseResult)
}

func (s scope) operate(x *hclsyntax.BinaryOpExpr) value {
	at, left, right := computedAt(x.Range()), s.eval(x.LHS), s.eval(x.RHS)
	// One side can decide the result even if the other is not fully known.
	for _, sides := range [][2]value{{left, right}, {right, left}} {
		side, other := sides[0], sides[1]
		decidesOr := x.Op == hclsyntax.OpLogicalOr && side.Scalar().True()
		decidesAnd := x.Op == hclsyntax.OpLogicalAnd && !side.Scalar().True()
		decides := decidesOr || decidesAnd
		compares := x.Op == hclsyntax.OpEqual || x.Op == hclsyntax.OpNotEqual
		switch {
		case side.Is(model.Bool) && decides:
			return side
		case compares && isWorkspace(side) && s.workspaces.differsFrom(other):
			return boolean(x.Op == hclsyntax.OpNotEqual, at)
		case side.Is(model.Null) && other.Known() && compares:
			return boolean(other.Is(model.Null) == (x.Op == hclsyntax.OpEqual), at)
		}
	}
	return s.apply(x.Op.Impl, at, left, right)
}

// element is one step of a loop.
type element struct{ key, value value }

func (e *evaluator) elements(collection value) []element {
	var elements []element
	for i, item := range collection.Items {
		key := number(i, item.Span)
		if e.sets[collection] {
			key = item
		} else if collection.Partial {
			key = unknownAs(collection)
		}
		elements = append(elements, element{key, item})
	}
	for _, field := range sortedFields(collection) {
		elements = append(elements, element{&document.Node{Value: field.Key}, field.Value})
	}
	return elements
}

func (s scope) loop(x *hclsyntax.ForExpr) value {
	collection, result := s.eval(x.CollExpr), document.NewList(spanOf(x.Range()))
	switch {
	case !collection.Known():
		return collection
	case !isCollection(collection):
		return failure(result.Span)
	case x.KeyExpr != nil:
		result.Type = model.Map
	}
	mayHoldMore(result, collection)
	for _, each := range s.elements(collection) {
		inner := s.with(x.KeyVar, each.key).with(x.ValVar, each.value)
		if x.CondExpr != nil {
			condition := inner.eval(x.CondExpr)
			mayHoldMore(result, condition)
			if !condition.True() {
				continue
			}
		}
		item := inner.eval(x.ValExpr)
		if x.KeyExpr == nil {
			result.Items = append(result.Items, item)
			continue
		}
		key := asText(inner.eval(x.KeyExpr))
		mayHoldMore(result, key)
		switch group := s.field(result, key.Text); {
		case !key.Known():
		case !x.Group:
			s.put(result, key.Value, item)
		case group == nil:
			s.put(result, key.Value, document.NewList(item.Span, item))
		default:
			group.Value.Items = append(group.Value.Items, item)
		}
	}
	return result
}
