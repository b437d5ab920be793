package terraform

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// conform converts a value to a variable's type, and fills in the defaults of optional().
// hcl's typeexpr would do so too, but forgets where a default is written.
func (s scope) conform(v value, constraint hclsyntax.Expression) value {
	s.tick(1)
	if !v.Present() || !v.Known() {
		return v
	}
	switch hcl.ExprAsKeyword(constraint) {
	case "string":
		return asText(v)
	case "number":
		return s.apply(stockFunctions["tonumber"], v.Span, v)
	case "bool":
		return boolean(v.True(), v.Span)
	}
	kind, isCall := constraint.(*hclsyntax.FunctionCallExpr)
	if !isCall || len(kind.Args) == 0 || kind.Name == "tuple" {
		return v
	}
	if attributes, isObject := kind.Args[0].(*hclsyntax.ObjectConsExpr); isObject && v.Is(model.Map) {
		return s.conformObject(v, attributes)
	}
	result := v.Copy()
	for i, item := range v.Items {
		result.Items[i] = s.conform(item, kind.Args[0])
	}
	for i, field := range v.Fields {
		result.Fields[i].Value = s.conform(field.Value, kind.Args[0])
	}
	if kind.Name == "set" {
		return s.toSet(result)
	}
	return result
}

func (s scope) conformObject(v value, attributes *hclsyntax.ObjectConsExpr) value {
	result := document.NewMap(v.Span)
	for _, attribute := range attributes.Items {
		key, constraint := s.eval(attribute.KeyExpr), attribute.ValueExpr
		given := null(v.Span)
		if field := v.Field(key.Text); field != nil {
			key.Value, given = field.Key, field.Value
		} else if v.Partial {
			given = unknownAs(v)
		}
		if optional, isCall := constraint.(*hclsyntax.FunctionCallExpr); isCall && optional.Name == "optional" &&
			len(optional.Args) > 0 {
			constraint = optional.Args[0]
			if !given.Present() && len(optional.Args) > 1 {
				given = s.eval(optional.Args[1])
			}
		}
		result.Put(key.Value, s.conform(given, constraint))
	}
	return result
}
