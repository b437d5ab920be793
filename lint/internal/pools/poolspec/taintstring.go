package poolspec

import (
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// ParseTaint splits "key=value:Effect" into its parts, each with its own position. What is malformed
// ends up in a part, for the rules to refuse.
func ParseTaint(written model.Value) model.Taint {
	taint := model.Taint{Span: written.Span}
	plain := BlankHoles(written)
	end := len(plain)
	if colon := strings.LastIndexByte(plain, ':'); colon >= 0 {
		taint.Effect = Substring(written, colon+1, end)
		end = colon
	}
	if equals := strings.IndexByte(plain[:end], '='); equals >= 0 {
		taint.Value = Substring(written, equals+1, end)
		end = equals
	}
	taint.Key = Substring(written, 0, end)

	// A hole may hold the separators that seem to be missing.
	hole := model.Value{Type: model.Hole, Span: written.Span}
	if !written.Known() && !document.HasHole(written.Text) {
		taint.Key, taint.Value, taint.Effect = hole, hole, hole
	}
	if !taint.Key.Known() {
		taint.Value = taint.Value.Or(hole)
	}
	if !taint.Value.Known() {
		taint.Effect = taint.Effect.Or(hole)
	}
	return taint
}

// ParseTaintChanges reads the arguments of kubectl taint. One that ends in "-" removes its taint.
func ParseTaintChanges(arguments ...model.Value) (taints, removals []model.Taint) {
	for _, argument := range arguments {
		if strings.HasSuffix(argument.Text, "-") {
			removals = append(removals, ParseTaint(Substring(argument, 0, len(argument.Text)-1)))
		} else {
			taints = append(taints, ParseTaint(argument))
		}
	}
	return taints, removals
}

// keyedTaint reads an entry of a map from key to "value:Effect". A value without a colon is the effect.
func keyedTaint(key, written model.Value) model.Taint {
	taint := model.Taint{Key: key, Effect: written, Span: key.Span}
	if colon := strings.LastIndexByte(BlankHoles(written), ':'); colon >= 0 {
		taint.Value, taint.Effect = Substring(written, 0, colon), Substring(written, colon+1, len(written.Text))
	} else if !written.Known() {
		taint.Value = written
	}
	return taint
}

// BlankHoles blanks the text inside brackets, so that a ":" or "=" inside a template expression is not taken for a separator.
func BlankHoles(value model.Value) string {
	if value.Known() {
		return value.Text
	}
	text, depth := []byte(value.Text), 0
	for i, c := range text {
		closes := c == '}' || c == ')'
		switch {
		case c == '{' || c == '(':
			depth++
		case depth > 0 && closes:
			depth--
		case depth > 0:
			text[i] = '_'
		}
	}
	return string(text)
}

// Substring returns a part of a string, by byte offsets. Its position is exact if the string is on one line and has no escapes.
func Substring(whole model.Value, start, end int) model.Value {
	part := model.Value{Text: whole.Text[start:end], Type: model.String, Span: whole.Span}
	if !whole.Known() && document.HasHole(part.Text) {
		part.Type = model.Hole
	}
	quotes := whole.Span.Width - utf8.RuneCountInString(whole.Text)
	if quotes != 0 && quotes != 2 {
		part.Span.Derived = true
		return part
	}
	part.Span.Column += quotes/2 + utf8.RuneCountInString(whole.Text[:start])
	part.Span.Width = utf8.RuneCountInString(part.Text)
	return part
}
