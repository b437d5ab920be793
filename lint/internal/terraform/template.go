package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

func (s scope) template(x *hclsyntax.TemplateExpr) value {
	at := spanOf(x.Range())
	// A quoted string keeps its quotes in its span, as one in YAML does.
	if x.IsStringLiteral() && at.Width > 0 {
		part := s.eval(x.Parts[0])
		if !part.Known() {
			return document.NewScalar(model.Hole, part.Text, at)
		}
		return text(part.Text, at)
	}
	parts := document.NewList(at)
	for _, part := range x.Parts {
		if literal, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral && literal.Val.Type() == cty.String {
			parts.Items = append(parts.Items, s.templateText(literal))
		} else {
			parts.Items = append(parts.Items, s.eval(part))
		}
	}
	return s.concatenate(parts, nil, at)
}

// templateText finds each line of a template's text in its file. The parser has trimmed their indentation, and what "~"
// removes.
func (e *evaluator) templateText(literal *hclsyntax.LiteralValueExpr) value {
	result := text(literal.Val.AsString(), spanOf(literal.SrcRange))
	source := e.texts[literal.SrcRange.Filename]
	if stored, found := e.files.texts.Load(literal.SrcRange.Filename); found && source == nil {
		source, _ = stored.([]byte)
	}
	written := strings.SplitAfter(string(literal.SrcRange.SliceBytes(source)), "\n")
	at, offset := result.Span, 0
	result.Origin = &document.Origin{}
	for line := range strings.Lines(result.Text) {
		for len(written) > 1 && strings.TrimSpace(written[0]) == "" && strings.TrimSpace(line) != "" {
			written, at.Line, at.Column = written[1:], at.Line+1, 1
		}
		piece := document.Piece{Offset: offset, Span: at}
		if len(written) > 0 {
			if indent := strings.Index(written[0], strings.TrimRight(line, " \r\n")); indent >= 0 {
				piece.Span.Column, piece.Verbatim = at.Column+indent, true
			}
		}
		result.Origin.Pieces = append(result.Origin.Pieces, piece)
		offset += len(line)
		if len(written) > 1 {
			written, at.Line, at.Column = written[1:], at.Line+1, 1
		}
	}
	return result
}

// concatenate joins the items of a list as text, with a separator unless it is nil. An unknown item leaves a hole in
// the text.
func (e *evaluator) concatenate(list, separator value, at model.Span) value {
	if list.Incomplete() {
		return unknownAs(list)
	}
	at.Derived = true
	result, joined := text("", at), strings.Builder{}
	result.Origin = &document.Origin{}
	for i, item := range list.Items {
		if isFailure(item) || !item.Present() || isCollection(item) {
			return failure(at)
		}
		for _, part := range []value{separator, item} {
			isLeadingSeparator := i == 0 && part == separator
			if part == nil || isLeadingSeparator {
				continue
			}
			e.tick(1 + len(part.Text)/bytesPerStep)
			for _, piece := range part.Pieces() {
				piece.Offset += joined.Len()
				result.Origin.Pieces = append(result.Origin.Pieces, piece)
			}
			joined.WriteString(part.Text)
			if !part.Known() {
				result.Type = model.Hole
			}
		}
	}
	result.Text = joined.String()
	return result
}
