package report

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

func writeLines(p page, c *Check) {
	for _, f := range c.Findings {
		p.printf("%s\n", oneLine(f))
	}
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
