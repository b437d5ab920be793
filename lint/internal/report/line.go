package report

import (
	"fmt"
	"io"
	"strings"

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
	line := Clean(fmt.Sprintf("%s: %s: %s [%s]", f.Span, f.Severity, f.Message, f.Rule))
	if strings.HasPrefix(strings.TrimSpace(line), "::") { // GitHub's runner would take the file's name for a command
		return "./" + line
	}
	return line
}
