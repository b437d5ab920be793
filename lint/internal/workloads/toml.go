package workloads

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// parseTOML returns the tables in a string, or nil if it is no TOML. The root is Partial if template code was left out.
func parseTOML(holder *document.Node) *document.Node {
	if root := readTOML(holder, []byte(holder.Text)); root != nil {
		return root
	}
	text, hasCode := maskTemplate(holder.Text)
	root := readTOML(holder, text)
	if root != nil {
		root.Partial = hasCode
	}
	return root
}

var templateCode = regexp.MustCompile(`\{\{.*?\}\}|\{%.*?%\}|[$%]\{[^{}\n]*\}`)

// maskTemplate puts TOML of the same length in the place of template code. hasCode is set if a line held nothing else.
func maskTemplate(text string) (masked []byte, hasCode bool) {
	for line := range strings.Lines(text) {
		out := []byte(line)
		isCode := strings.TrimSpace(templateCode.ReplaceAllString(line, "")) == ""
		for _, at := range templateCode.FindAllStringIndex(line, -1) {
			hole, fill := out[at[0]:at[1]], "x"
			if isCode {
				hasCode, fill = true, " "
			}
			copy(hole, strings.Repeat(fill, len(hole)))
			before := out[:at[0]]
			isQuoted := bytes.Count(before, []byte(`"`))%2 == 1 || bytes.Count(before, []byte(`'`))%2 == 1
			if !isCode && !isQuoted {
				hole[0], hole[len(hole)-1] = '"', '"'
			}
		}
		masked = append(masked, out...)
	}
	return masked, hasCode
}

type tomlReader struct{ holder *document.Node }

func readTOML(holder *document.Node, text []byte) *document.Node {
	// Brackets nest by recursion in the parser.
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > 10_000 {
		return nil
	}
	r := tomlReader{holder.Copy()}
	r.holder.Origin = &document.Origin{Pieces: holder.Pieces()}
	var parser unstable.Parser
	parser.Reset(text)
	root := document.NewMap(holder.Span)
	for table := root; parser.NextExpression(); {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			r.put(table, expression)
			continue
		}
		parent, key := r.descend(root, expression)
		if expression.Kind == unstable.ArrayTable {
			if parent.Field(key.Text) == nil {
				parent.Put(key, document.NewList(key.Span))
			}
			list := parent.Field(key.Text).Value
			list.Items = append(list.Items, document.NewMap(key.Span))
		}
		table = tableUnder(parent, key)
	}
	if parser.Error() != nil {
		return nil
	}
	return root
}

// tableUnder makes the table if it is new. Of an array of tables, it returns the last.
func tableUnder(parent *document.Node, key model.Value) *document.Node {
	if parent.Field(key.Text) == nil {
		parent.Put(key, document.NewMap(key.Span))
	}
	table := parent.Field(key.Text).Value
	if len(table.Items) > 0 {
		return table.Items[len(table.Items)-1]
	}
	return table
}

// descend follows a dotted key, and returns its last part with the table that holds it.
func (r tomlReader) descend(table *document.Node, keyed *unstable.Node) (parent *document.Node, last model.Value) {
	for keys := keyed.Key(); keys.Next(); {
		last = r.text(keys.Node())
		if !keys.IsLast() {
			table = tableUnder(table, last)
		}
	}
	return table, last
}

func (r tomlReader) put(table *document.Node, entry *unstable.Node) {
	parent, key := r.descend(table, entry)
	parent.Put(key, r.value(entry.Value(), key.Span))
}

// value is at its key where the parser tells no position.
func (r tomlReader) value(from *unstable.Node, at model.Span) *document.Node {
	switch from.Kind { //nolint:exhaustive // dates and the like place no pod
	case unstable.String:
		return &document.Node{Value: r.text(from)}
	case unstable.Integer, unstable.Float:
		number := r.text(from)
		return document.NewScalar(model.Number, number.Text, number.Span)
	case unstable.Array:
		list := document.NewList(at)
		for items := from.Children(); items.Next(); {
			list.Items = append(list.Items, r.value(items.Node(), at))
		}
		return list
	case unstable.InlineTable:
		table := document.NewMap(at)
		for entries := from.Children(); entries.Next(); {
			r.put(table, entries.Node())
		}
		return table
	default:
		return document.NewScalar(model.Hole, "", at)
	}
}

// text returns a key or a string. Its span is Derived, since fixes write YAML.
func (r tomlReader) text(from *unstable.Node) model.Value {
	value := r.holder.Slice(int(from.Raw.Offset), int(from.Raw.Offset+from.Raw.Length))
	value.Span.Derived = true
	if document.HasHole(value.Text) {
		value.Type, value.Text = model.Hole, strings.Trim(value.Text, `"'`)
	} else {
		value.Text = string(from.Data)
	}
	return value
}
