package report

import (
	"io"

	"github.com/taintlint/taintlint/lint/model"
)

// gitlabIssue is an entry of GitLab's Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func writeGitLab(w io.Writer, c *Check, _ Style) error {
	severities := map[model.Severity]string{model.Error: "major", model.Warning: "minor", model.Note: "info"}
	issues, fingerprints := make([]gitlabIssue, len(c.Findings)), c.uniqueFingerprints()
	for i, f := range c.Findings {
		issues[i] = gitlabIssue{
			Description: withHelp(f),
			CheckName:   f.Rule,
			Fingerprint: fingerprints[i],
			Severity:    severities[f.Severity],
		}
		issues[i].Location.Path, issues[i].Location.Lines.Begin = c.inRepository(f.Span), f.Span.Line
	}
	return JSON(w, issues)
}
