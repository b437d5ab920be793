package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/model"
)

// MayBeOverridden reports whether a value is a variable's default, in a root that gets its inputs from outside the
// files.
func (r *Root) MayBeOverridden(at model.Span) bool {
	return slices.ContainsFunc(r.looseDefaults, func(span model.Span) bool { return span.Compare(at) == 0 })
}

// looseDefaults returns where a root's defaults are written, if it cannot be applied without more inputs.
// Whatever passes those may pass others. A secret does not count, since it comes from outside anyway.
func (in *instance) looseDefaults() []model.Span {
	var defaults []model.Span
	lacksInput := false
	for _, block := range in.module.blocks {
		if block.Type != "variable" || len(block.Labels) != 1 || in.input(block.Labels[0]) != nil {
			continue
		}
		if written := block.Body.Attributes["default"]; written == nil {
			lacksInput = lacksInput || block.Body.Attributes["sensitive"] == nil
		} else if _, isLiteral := written.Expr.(*hclsyntax.LiteralValueExpr); isLiteral {
			defaults = append(defaults, spanOf(written.Expr.Range()))
		}
	}
	if !lacksInput {
		return nil
	}
	return defaults
}
