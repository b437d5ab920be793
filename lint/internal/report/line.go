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
	return notCommand(Clean(fmt.Sprintf("%s: %s: %s [%s]", f.Span, f.Severity, f.Message, f.Rule)))
}

// notCommand keeps GitHub's runner from taking a line that starts with a name for a command.
func notCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return "./" + line
	}
	return line
}
