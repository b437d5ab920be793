package report

import (
	"fmt"
	"io"

	"github.com/taintlint/taintlint/lint/model"
)

func writeLines(w io.Writer, c *Check, style Style) error {
	p := newPage(w, style)
	for _, f := range c.Findings {
		p.printf("%s\n", oneLine(f))
	}
	return p.Flush()
}

func oneLine(f model.Finding) string {
	return Clean(fmt.Sprintf("%s: %s: %s [%s]", f.Span, f.Severity, f.Message, f.Rule))
}
