package assist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/model"
)

// fieldName matches the rest of a field's name, up to its value.
var fieldName = regexp.MustCompile(`^[\w"]*\s*[:=]\s*`)

// Hover describes the toleration, the taint or the workload at a position, in Markdown. It is empty if there is none.
func Hover(ws *inventory.Result, file string, line, column int) string {
	at := cursor{file, line, column}
	if text := describe(ws, at); text != "" {
		return text
	}
	// The model keeps the positions of values, and not those of their fields' names.
	written, _ := ws.Line(file, line)
	offset, _ := offsetOf([]byte(written), 1, column)
	name := fieldName.FindString(written[offset:])
	if name == "" {
		return ""
	}
	at.column += utf8.RuneCountInString(name)
	return describe(ws, at)
}

func describe(ws *inventory.Result, at cursor) string {
	for _, hover := range []func(*inventory.Result, cursor) string{hoverToleration, hoverTaint, hoverWorkload} {
		if text := hover(ws, at); text != "" {
			return text
		}
	}
	return ""
}

type cursor struct {
	file         string
	line, column int
}

// on reports whether the cursor is in one of the spans, or at its end.
func (c cursor) on(spans ...model.Span) bool {
	return slices.ContainsFunc(spans, func(span model.Span) bool {
		onLine := span.Line == c.line && span.File == c.file
		return onLine && span.Column <= c.column && c.column <= span.Column+span.Width
	})
}

// onOwn leaves out the text of remote sources, for all of which one place stands.
func (c cursor) onOwn(spans ...model.Span) bool {
	return slices.ContainsFunc(spans, func(span model.Span) bool { return span.StandIn == 0 && c.on(span) })
}

// mostBullets bounds a list.
const mostBullets = 8

func bullets(items []string) string {
	shown := slices.Clone(items[:min(len(items), mostBullets)])
	if len(items) > len(shown) {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-len(shown)))
	}
	if len(shown) == 0 {
		return ""
	}
	return "- " + strings.Join(shown, "\n- ")
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
