package report

import (
	"io"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// RuleFormats are the formats of "taintlint rules".
var RuleFormats = []Format[[]model.Rule]{{"text", onPage(writeRulesText)}, {"json", writeRulesJSON}}

func writeRulesText(p page, rules []model.Rule) {
	names := 0
	for _, rule := range rules {
		names = max(names, width(rule.Name))
	}
	for _, rule := range rules {
		lead := pad(Clean(rule.Name), names+2) + pad(rule.Severity.String(), len("warning  "))
		p.hang(lead, severityColors[rule.Severity], strings.ReplaceAll(rule.Summary, "`", ""), width(lead))
	}
}

func writeRulesJSON(w io.Writer, rules []model.Rule, _ Style) error {
	type jsonRule struct {
		Name     string `json:"name"`
		Severity string `json:"severity"`
		Summary  string `json:"summary"`
		Page     string `json:"page"`
	}
	return JSON(w, struct {
		Version int        `json:"version"`
		Rules   []jsonRule `json:"rules"`
	}{jsonVersion, list.Map(rules, func(r model.Rule) jsonRule {
		return jsonRule{r.Name, r.Severity.String(), r.Summary, r.Page}
	})})
}

// RulePage prints one rule's page.
func RulePage(w io.Writer, rule model.Rule, style Style) error {
	p := newPage(w, style)
	for line := range strings.Lines(rule.Page) {
		p.printf("%s\n", strings.TrimRight(Clean(line), " "))
	}
	return p.Flush()
}
