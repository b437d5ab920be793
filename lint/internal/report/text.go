package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/model"
)

// These limits hold unless the style is verbose.
const (
	shownRelated = 3
	shownSkipped = 5
)

func writeText(p page, c *Check) {
	for i, f := range c.Findings {
		if c.shows(f, p.Style) {
			f.Help += fixNotes[c.fixKind(i)]
			p.finding(c, f)
		}
	}
	p.ending(c, !p.Verbose)
}

func (p page) finding(c *Check, f model.Finding) {
	p.hang(fmt.Sprintf("%s[%s]: ", f.Severity, Clean(f.Rule)), severityColors[f.Severity], f.Message, 2, color.Bold)
	related := f.Related
	if !p.Verbose && len(related) > shownRelated+1 {
		related = related[:shownRelated]
	}
	gutter := len(strconv.Itoa(f.Span.Line))
	for _, each := range related {
		gutter = max(gutter, len(strconv.Itoa(each.Span.Line)))
	}
	p.excerpt(c, f, f.Span, f.Label, max(gutter, 2), severityColors[f.Severity])
	for _, each := range related {
		p.excerpt(c, f, each.Span, each.Message, max(gutter, 2), color.FgBlue)
	}
	if hidden := len(f.Related) - len(related); hidden > 0 {
		p.printf("  ... and %d more places; --verbose shows all\n", hidden)
	}
	if len(c.Clusters) > 1 && len(f.Clusters) > 0 && len(f.Clusters) < len(c.Clusters) {
		p.hang("  in: ", color.FgBlue, strings.Join(f.Clusters, ", "), 6)
	}
	if f.Help != "" {
		p.hang("  help: ", color.FgGreen, f.Help, 8)
	}
	p.printf("\n")
}

// excerpt shows a position, its line, and a label under the token.
func (p page) excerpt(c *Check, f model.Finding, span model.Span, label string, gutter int, hue color.Attribute) {
	p.printf("%s %s\n", p.paint(strings.Repeat(" ", gutter)+"-->", color.FgBlue, color.Bold), Clean(span.String()))
	bar := p.paint(strings.Repeat(" ", gutter)+" |", color.FgBlue, color.Bold)
	before, marks := 0, ""
	if whole, found := c.line(span); found {
		room := 160
		if p.Width > 0 {
			room = max(p.Width-gutter-3, 20)
		}
		var line string
		// A line may be a whole file. Hidden text shrinks, so far more is taken than there is room for.
		part, token := whole.near(span, 20*room)
		shown, token := part.around(token, f)
		line, before, marks = window(shown, token, room)
		p.printf("%s %s\n", p.paint(fmt.Sprintf("%*d |", gutter, span.Line), color.FgBlue, color.Bold), line)
	}
	lead := strings.Repeat(" ", before) + p.paint(marks, hue, color.Bold)
	label = Clean(label)
	switch {
	case label == "" && marks == "":
	case label == "":
		p.printf("%s %s\n", bar, lead)
	case p.Width == 0 || gutter+4+before+len(marks)+width(label) <= p.Width:
		p.printf("%s %s %s\n", bar, lead, p.paint(label, hue))
	default:
		p.printf("%s %s\n", bar, lead)
		indent := max(min(before, p.Width-gutter-3-width(label)), 0)
		for _, line := range wrap(label, p.Width-gutter-3, p.Width-gutter-3) {
			p.printf("%s %s%s\n", bar, strings.Repeat(" ", indent), p.paint(line, hue))
		}
	}
}

// window cuts a long line down to the part around the token, and returns the columns before the token and its marks.
func window(line []rune, span model.Span, room int) (text string, before int, marks string) {
	start := min(max(span.Column-1, 0), len(line))
	end := min(start+max(span.Width, 1), len(line), start+room/2)
	from := 0
	if end > room-1 {
		from = start - room/4
	}
	to := min(len(line), from+room)
	shown := slices.Clone(line[from:to])
	if from > 0 {
		shown[0] = '…'
	}
	if to < len(line) {
		shown[len(shown)-1] = '…'
	}
	underline := strings.Repeat("^", max(width(string(line[start:end])), 1))
	return strings.TrimRight(string(shown), " "), width(string(line[from:start])), underline
}
