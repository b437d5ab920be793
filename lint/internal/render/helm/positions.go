package helm

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// match is the template line that printed a line of output.
type match struct {
	textLine
	file string
	// shift is added to a column of the output. literal is set if the whole line is written as it was printed.
	shift          int
	found, literal bool
}

// templateLocator finds where the lines of one template's output were written.
// Helm does not tell, so it goes by their text.
type templateLocator struct {
	// template is nil if none has the name of the output.
	template *template
	chart    *chart
	values   *valueIndex
	output   []byte
	fallback model.Span
	matches  []match
}

func (l *templateLocator) matchAll() {
	lines := bytes.Split(l.output, []byte("\n"))
	l.matches = make([]match, len(lines)+1)
	previous, cursor := match{file: l.fallback.File, textLine: textLine{number: 1, column: 1}}, 0
	if l.template != nil {
		previous.file = l.template.file
	}
	helpers := slices.DeleteFunc(l.chart.allTemplates(), func(t *template) bool { return !t.isHelper() })
	for i, text := range lines {
		printed := splitLine(i+1, string(text))
		best := bestLine(l.template, printed, cursor, true)
		if best.found {
			cursor = best.number
		}
		for _, helper := range helpers {
			if !best.found {
				best = bestLine(helper, printed, previous.number, false)
			}
		}
		if !best.found {
			best = match{file: previous.file, textLine: previous.textLine}
		}
		l.matches[i+1], previous = best, best
	}
}

// bestLine prefers the lines after the cursor.
func bestLine(t *template, printed textLine, cursor int, own bool) match {
	if t == nil || printed.content == "" {
		return match{}
	}
	lines := t.lines(printed.key)
	after := sort.Search(len(lines), func(i int) bool { return lines[i].number > cursor })
	if best := firstAlike(t.file, lines[after:], printed, own); best.found {
		return best
	}
	return firstAlike(t.file, lines[:after], printed, own)
}

// firstAlike returns the first line with the same text, or else the first with an action. In the output's own template,
// it must have the same indentation too.
func firstAlike(file string, lines []textLine, printed textLine, own bool) (best match) {
	for _, line := range lines {
		switch shift := line.column - printed.column; {
		case own && shift != 0:
		case line.content == printed.content:
			return match{line, file, shift, true, true}
		case !best.found && strings.Contains(line.content, "{{"):
			best = match{line, file, shift, true, false}
		}
	}
	return best
}

func (l *templateLocator) matchAt(line int) match {
	if l.matches == nil {
		l.matchAll()
	}
	return l.matches[min(line, len(l.matches)-1)]
}

// line returns the position of a whole line of output.
func (l *templateLocator) line(number int) model.Span {
	m := l.matchAt(number)
	return model.Span{
		File: m.file, Line: m.number, Column: m.column, Width: utf8.RuneCountInString(m.content), Derived: true,
	}
}

func (l *templateLocator) span(printed model.Span) model.Span {
	span, m := l.line(printed.Line), l.matchAt(printed.Line)
	column, valueAt := printed.Column+m.shift, m.column+utf8.RuneCountInString(m.key)+2
	switch {
	case !m.found || column < 1:
	case m.literal || column < valueAt:
		span.Column, span.Width, span.Derived = column, printed.Width, printed.Derived
	default:
		span.Column, span.Width = valueAt, max(span.Width-(valueAt-m.column), 0)
	}
	return span
}

// locate moves a rendered object's positions to its template and values, and returns the places in the values.
func (l *templateLocator) locate(doc document.Document) []model.Span {
	moves := map[model.Span]model.Span{}
	var places []model.Span
	l.findValues(doc.Root, "", func(rendered *document.Node, from *document.Node, place model.Span) {
		pair(rendered, from, moves)
		inSameFile := func(other model.Span) bool { return other.File == place.File }
		if !place.IsZero() && !slices.ContainsFunc(places, inSameFile) {
			places = append(places, place)
		}
	})
	doc.Root.Relocate(func(printed model.Span) model.Span {
		if written, found := moves[printed]; found {
			return written
		}
		return l.span(printed)
	})
	return places
}

// isLiteral reports whether every line of a node is written in a template as it was printed.
func (l *templateLocator) isLiteral(node *document.Node) bool {
	literal := true
	node.Walk(func(_ string, at model.Span) {
		literal = literal && l.matchAt(at.Line).literal
	})
	return literal
}

// foundFunc is told that a rendered part came from the values, where place is the key of what holds it.
type foundFunc func(rendered, from *document.Node, place model.Span)

// findValues calls found for each toleration, taint, selector entry and such that came from the values.
// Requests and pod terms have no place, since they bear on few findings.
func (l *templateLocator) findValues(node *document.Node, key string, found foundFunc) {
	for _, item := range node.Items {
		isKeyed := item.Get("key").Present() || key == "tolerations"
		if isKeyed && item.Is(model.Map) && !l.isLiteral(item) {
			if from := l.values.item(item, l.template); from.node != nil {
				found(item, from.node, from.place)
			}
		}
		l.findValues(item, key, found)
	}
	for _, field := range node.Fields {
		_, schedules := workloads.SchedulingField(field.Key.Text)
		if schedules && !l.matchAt(field.Key.Span.Line).found { // it was passed on with the map around it
			if from := l.values.entry(field, l.template); from.node != nil {
				found(&document.Node{Value: field.Key}, &document.Node{Value: from.key}, model.Span{})
			}
		}
		if holdsPodTerms(field) && !l.isLiteral(field.Value) {
			if from := l.values.entry(field, l.template); from.node != nil {
				found(field.Value, from.node, model.Span{})
				continue
			}
		}
		switch {
		case field.Key.Text == "resources" && holdsResources(field.Value):
			if from := l.values.resources(field.Value, l.template); from.node != nil && !l.isLiteral(field.Value) {
				found(field.Value, from.node, model.Span{})
			}
		case len(field.Value.Fields)+len(field.Value.Items) > 0:
			l.findValues(field.Value, field.Key.Text, found)
		default:
			l.findScalar(field, key, found)
		}
	}
}

// findScalar calls found if an entry of the map at a key is a label or a part of a taint that came from the values.
func (l *templateLocator) findScalar(field document.Field, key string, found foundFunc) {
	line := l.matchAt(field.Key.Span.Line)
	if holdsLabels := key == "nodeSelector" || key == "labels"; holdsLabels && !line.literal {
		if from := l.values.entry(field, l.template); from.node != nil {
			entry := document.Field{Key: from.key, Value: from.node}
			found(document.NewMap(field.Key.Span, field), document.NewMap(from.key.Span, entry), from.place)
			return
		}
	}
	if places := key == "nodeSelector" || key == "tolerations" || key == "taints"; !places || !line.found {
		return
	}
	if chain := valuesChain.FindStringSubmatch(line.content); chain != nil {
		if from := l.values.at(chain[1], field.Value); from != nil {
			// The template decides how it is printed, and may print it elsewhere too.
			printed := *from
			printed.Span.Derived = true
			found(field.Value, &printed, from.Span)
		}
	}
}

// pair notes the written position of each part of a rendered tree that is the same in both.
func pair(rendered, written *document.Node, moves map[model.Span]model.Span) {
	if written == nil || rendered.Text != written.Text || rendered.Type != written.Type {
		return
	}
	moves[rendered.Span] = written.Span
	for _, field := range rendered.Fields {
		if theirs := written.Field(field.Key.Text); theirs != nil {
			moves[field.Key.Span] = theirs.Key.Span
			pair(field.Value, theirs.Value, moves)
		}
	}
	for i, item := range rendered.Items[:min(len(rendered.Items), len(written.Items))] {
		pair(item, written.Items[i], moves)
	}
}
