package report

import (
	"github.com/taintlint/taintlint/lint/model"
)

type sarifFix struct {
	Description sarifText     `json:"description"`
	Changes     []sarifChange `json:"artifactChanges"`
}

type sarifChange struct {
	Artifact     sarifArtifact      `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	Deleted  sarifRegion `json:"deletedRegion"`
	Inserted sarifText   `json:"insertedContent"`
}

func (c *Check) sarifFixes(index int, f model.Finding) []sarifFix {
	if c.fixes[index] == nil {
		return nil
	}
	fix := sarifFix{Description: sarifMessage(f.Help + fixNotes[c.fixKind(index)])}
	for _, change := range c.fixes[index] {
		if change.Text != "" && !names(f, change.Text) && c.workspace.Confidential().Holds(change.Span) {
			return nil
		}
		at := c.shown(change.Span)
		if last := len(fix.Changes) - 1; last < 0 || fix.Changes[last].Artifact != c.sarifArtifact(at) {
			fix.Changes = append(fix.Changes, sarifChange{Artifact: c.sarifArtifact(at)})
		}
		last := &fix.Changes[len(fix.Changes)-1]
		last.Replacements = append(last.Replacements, sarifReplacement{
			sarifRegion{at.Line, at.Column, at.Column + at.Width},
			sarifText{Text: change.Text},
		})
	}
	return []sarifFix{fix}
}
