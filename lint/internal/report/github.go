package report

import (
	"io"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/model"
)

// annotationsPerLevel is how many GitHub shows for a step. It drops the rest silently.
const annotationsPerLevel = 10

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commandNames    = map[model.Severity]string{model.Error: "error", model.Warning: "warning", model.Note: "notice"}
)

func writeGitHub(w io.Writer, c *Check, _ Style) error {
	p := newPage(w, Style{})
	shown := map[model.Severity]int{}
	var rest []model.Finding
	for _, f := range c.worstFirst() {
		shown[f.Severity]++
		if shown[f.Severity] > annotationsPerLevel {
			rest = append(rest, f)
			continue
		}
		lines := []string{Clean(f.Message)}
		for _, related := range firstRelated(f) {
			related.Span.File = c.inRepository(related.Span)
			lines = append(lines, Clean(related.Span.String()+": "+related.Message))
		}
		if f.Help != "" {
			lines = append(lines, "help: "+Clean(f.Help))
		}
		p.printf("::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s\n", commandNames[f.Severity],
			commandProperty.Replace(Clean(c.inRepository(f.Span))), f.Span.Line, f.Span.Column,
			f.Span.Column+max(f.Span.Width, 1),
			commandProperty.Replace(Clean(f.Rule)), commandData.Replace(strings.Join(lines, "\n")))
	}
	if len(rest) > 0 {
		p.printf("%s left out of the annotations, since GitHub shows %d of each level:\n",
			english.Count(len(rest), "finding"), annotationsPerLevel)
	}
	for _, f := range rest {
		p.printf("%s\n", oneLine(f))
	}
	p.ending(c, false)
	return p.Flush()
}
