package document

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// AppendJSON appends the JSON of the node's Plain data, with sorted keys, and does not build that data.
func (n *Node) AppendJSON(text []byte) []byte {
	switch n.Scalar().Type {
	case model.Map:
		fields := make([]*Field, len(n.Fields))
		for i := range n.Fields {
			fields[len(fields)-1-i] = &n.Fields[i] // of a repeated key, the last stays
		}
		slices.SortStableFunc(fields, func(a, b *Field) int { return cmp.Compare(a.Key.Text, b.Key.Text) })
		text = append(text, '{')
		for i, field := range slices.CompactFunc(fields, func(a, b *Field) bool { return a.Key.Text == b.Key.Text }) {
			if i > 0 {
				text = append(text, ',')
			}
			text = field.Value.AppendJSON(append(appendString(text, field.Key.Text), ':'))
		}
		return append(text, '}')
	case model.List:
		text = append(text, '[')
		for i, item := range n.Items {
			if i > 0 {
				text = append(text, ',')
			}
			text = item.AppendJSON(text)
		}
		return append(text, ']')
	case model.String, model.Hole:
		return appendString(text, n.Text)
	}
	encoded, err := json.Marshal(n.Plain())
	if err != nil { // a number that JSON lacks, such as NaN
		return appendString(text, n.Text)
	}
	return append(text, encoded...)
}

func appendString(text []byte, value string) []byte {
	if strings.ContainsFunc(value, mayNeedEscape) {
		encoded, _ := json.Marshal(value) // a string always has an encoding
		return append(text, encoded...)
	}
	return append(append(append(text, '"'), value...), '"')
}

func mayNeedEscape(r rune) bool {
	return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '<' || r == '>' || r == '&'
}
