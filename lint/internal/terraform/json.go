package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// labelCounts holds the top-level blocks, with how many labels each has.
var labelCounts = map[string]int{"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "locals": 0}

// parseJSON converts a JSON file to the native syntax tree. Without a provider's schema, nested blocks
// stay attributes, unless they hold a dynamic block.
func parseJSON(name string, data []byte) (*hclsyntax.Body, *document.Error) {
	docs, failure := document.Chunk{Text: data}.Parse(name)
	if failure != nil || len(docs) == 0 {
		return &hclsyntax.Body{}, failure
	}
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, field := range docs[0].Root.Fields {
		if count, isBlock := labelCounts[field.Key.Text]; isBlock && IsFile(name) {
			body.Blocks = append(body.Blocks, jsonBlocks(field.Key, nil, count, field.Value)...)
		} else {
			body.Attributes[field.Key.Text] = jsonAttribute(field)
		}
	}
	return body, nil
}

func rangeOf(span model.Span) hcl.Range {
	return hcl.Range{
		Filename: span.File, Start: hcl.Pos{Line: span.Line, Column: span.Column},
		End: hcl.Pos{Line: span.Line, Column: span.Column + span.Width},
	}
}

func jsonBlocks(kind model.Value, labels []string, missing int, node *document.Node) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, item := range node.Items {
		blocks = append(blocks, jsonBlocks(kind, labels, missing, item)...)
	}
	if missing > 0 {
		for _, field := range node.Fields {
			kind.Span = field.Key.Span
			inner := append(slices.Clip(labels), field.Key.Text)
			blocks = append(blocks, jsonBlocks(kind, inner, missing-1, field.Value)...)
		}
		return blocks
	}
	if !node.Is(model.Map) {
		return blocks
	}
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, field := range node.Fields {
		switch key := field.Key.Text; {
		case key == "//":
		case key == "dynamic":
			body.Blocks = append(body.Blocks, jsonBlocks(field.Key, nil, 1, field.Value)...)
		case key == "content" && kind.Text == "dynamic", holdsDynamic(field.Value):
			body.Blocks = append(body.Blocks, jsonBlocks(field.Key, nil, 0, field.Value)...)
		case key == "type" && kind.Text == "variable", key == "iterator":
			if nesting([]byte(field.Value.Text)) > maxNesting {
				continue
			}
			parsed, problems := hclsyntax.ParseExpression([]byte(field.Value.Text), kind.Span.File,
				rangeOf(field.Value.Span).Start)
			if !problems.HasErrors() {
				body.Attributes[key] = &hclsyntax.Attribute{Name: key, Expr: parsed}
			}
		default:
			body.Attributes[key] = jsonAttribute(field)
		}
	}
	return append(blocks, &hclsyntax.Block{Type: kind.Text, Labels: labels, Body: body, TypeRange: rangeOf(kind.Span)})
}

func holdsDynamic(node *document.Node) bool {
	inField := func(field document.Field) bool { return holdsDynamic(field.Value) }
	return isCollection(node.Get("dynamic")) ||
		slices.ContainsFunc(node.Items, holdsDynamic) || slices.ContainsFunc(node.Fields, inField)
}

func jsonAttribute(field document.Field) *hclsyntax.Attribute {
	return &hclsyntax.Attribute{
		Name: field.Key.Text, Expr: jsonExpression(field.Value), NameRange: rangeOf(field.Key.Span),
	}
}

func jsonExpression(node *document.Node) hclsyntax.Expression {
	at := rangeOf(node.Span)
	switch node.Type {
	case model.List:
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at}
		for _, item := range node.Items {
			tuple.Exprs = append(tuple.Exprs, jsonExpression(item))
		}
		return tuple
	case model.Map:
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		for _, field := range node.Fields {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr: jsonExpression(&document.Node{Value: field.Key}), ValueExpr: jsonExpression(field.Value),
			})
		}
		return object
	case model.Hole:
		if nesting([]byte(node.Text)) > maxNesting {
			break
		}
		start := hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1}
		template, problems := hclsyntax.ParseTemplate([]byte(node.Text), at.Filename, start)
		if !problems.HasErrors() {
			return template
		}
	}
	literal := &hclsyntax.LiteralValueExpr{Val: toCty(node), SrcRange: at}
	if node.Is(model.String) {
		return &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{literal}, SrcRange: at}
	}
	return literal
}
