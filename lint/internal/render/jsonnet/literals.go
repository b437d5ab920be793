package jsonnet

import (
	"strconv"
	"unicode/utf8"

	"github.com/google/go-jsonnet/ast"
	"github.com/google/go-jsonnet/toolutils"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// longestLiteral is more than any name, label or taint may have.
const longestLiteral = 320

// literal is a scalar or a field's name, as a source has it.
type literal struct {
	Text  string
	Span  model.Span
	IsKey bool
	// Key is the field whose value it is, or a part of.
	Key string
	// Object numbers the object of which it is a key or a whole value. It is zero for any other.
	Object int
}

// literals are those of a file and its imports.
type literals struct {
	All     []literal
	Objects int
}

func (l *literals) collect(file string, node ast.Node, key string, object int) {
	add := func(text string) { l.add(file, literal{Text: text, Key: key, Object: object}, *node.Loc()) }
	switch node := node.(type) {
	case nil, *ast.Import, *ast.ImportStr, *ast.ImportBin:
	case *ast.LiteralString:
		add(node.Value)
	case *ast.LiteralNumber:
		add(node.OriginalString)
	case *ast.LiteralBoolean:
		add(strconv.FormatBool(node.Value))
	case *ast.Index: // the name in a.b is a string too
		l.collect(file, node.Target, key, 0)
	case *ast.DesugaredObject:
		l.collectObject(file, node)
	default:
		for _, child := range toolutils.Children(node) {
			l.collect(file, child, key, 0)
		}
	}
}

func (l *literals) collectObject(file string, node *ast.DesugaredObject) {
	l.Objects++
	object := l.Objects
	for _, local := range node.Locals {
		l.collect(file, local.Body, "", 0)
	}
	for _, field := range node.Fields {
		name, isPlain := field.Name.(*ast.LiteralString)
		if !isPlain {
			l.collect(file, field.Name, "", 0)
			l.collect(file, field.Body, "", 0)
			continue
		}
		at := *name.Loc()
		if !at.IsSet() { // a name without quotes
			at = field.LocRange
			at.End = ast.Location{Line: at.Begin.Line, Column: at.Begin.Column + len(name.Value)}
		}
		l.add(file, literal{Text: name.Value, IsKey: true, Object: object}, at)
		l.collect(file, field.Body, name.Value, object)
	}
}

// collectData is collect for imported YAML or JSON.
func (l *literals) collectData(node *document.Node, key string, object int) {
	add := func(value model.Value, found literal) {
		found.Text, found.Span = value.Text, value.Span
		found.Span.Derived = true
		l.All = append(l.All, found)
	}
	switch {
	case node.Is(model.Map):
		l.Objects++
		own := l.Objects
		for _, field := range node.Fields {
			add(field.Key, literal{IsKey: true, Object: own})
			l.collectData(field.Value, field.Key.Text, own)
		}
	case node.Is(model.List):
		for _, item := range node.Items {
			l.collectData(item, key, 0)
		}
	case node.Present():
		add(node.Value, literal{Key: key, Object: object})
	}
}

// add turns the parser's columns, which count bytes, into characters.
func (l *literals) add(file string, found literal, at ast.LocationRange) {
	if !at.IsSet() || at.File == nil || at.Begin.Line != at.End.Line || at.Begin.Line > len(at.File.Lines) ||
		len(found.Text) > longestLiteral {
		return
	}
	line := at.File.Lines[at.Begin.Line-1]
	before := func(column int) int { return utf8.RuneCountInString(line[:min(max(column-1, 0), len(line))]) }
	start := before(at.Begin.Column)
	found.Span = model.Span{
		File: file, Line: at.Begin.Line, Column: start + 1, Width: before(at.End.Column) - start, Derived: true,
	}
	l.All = append(l.All, found)
}
