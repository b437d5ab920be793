package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations,omitempty"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifLevel struct {
	Level string `json:"level"`
}

type sarifRule struct {
	ID       string     `json:"id"`
	Short    sarifText  `json:"shortDescription"`
	Full     sarifText  `json:"fullDescription"`
	Help     sarifText  `json:"help"`
	Defaults sarifLevel `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints sarifFingerprints `json:"partialFingerprints"`
	Fixes        []sarifFix        `json:"fixes,omitempty"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndColumn   int `json:"endColumn"`
}

func (c *Check) sarifArtifact(span model.Span) sarifArtifact {
	return sarifArtifact{(&url.URL{Path: c.inRepository(span)}).String()}
}

func (c *Check) sarifLocation(span model.Span) (location sarifLocation) {
	location.Physical.Artifact = c.sarifArtifact(span)
	location.Physical.Region = sarifRegion{span.Line, span.Column, span.Column + max(span.Width, 1)}
	return location
}

// sarifMessage escapes what SARIF would read as a link or a placeholder.
func sarifMessage(text string) sarifText {
	return sarifText{Text: doubledBraces.Replace(escapeEach(Clean(text), `[]`))}
}

// doubledBraces follows SARIF 2.1.0, section 3.11.5.
var doubledBraces = strings.NewReplacer("{", "{{", "}", "}}")

func (c *Check) sarifRelated(all []model.Related) (locations []sarifLocation) {
	kept := all[:min(len(all), maxSARIFLocations-1)]
	for i, related := range kept {
		location := c.sarifLocation(related.Span)
		location.ID, location.Message = i+1, sarifMessage(related.Message)
		locations = append(locations, location)
	}
	if left := len(all) - len(kept); left > 0 {
		locations[len(kept)-1].Message.Text += fmt.Sprintf(" (and %d more)", left)
	}
	return locations
}

func writeSARIF(w io.Writer, c *Check, _ Style) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	rules := c.Rules()
	run.Tool.Driver = sarifDriver{"taintlint", c.Version, list.Map(rules, func(r model.Rule) sarifRule {
		// The page stays as it is, so that its examples can be copied.
		summary := sarifText{Text: doubledBraces.Replace(r.Summary)}
		return sarifRule{r.Name, summary, summary, sarifText{r.Page, r.Page}, sarifLevel{r.Severity.String()}}
	})}
	fingerprints := c.sarifFingerprints()
	order := make([]int, len(c.Findings))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(c.Findings[b].Severity, c.Findings[a].Severity)
	})
	for _, i := range order[:min(len(order), maxSARIFResults)] {
		f := c.Findings[i]
		run.Results = append(run.Results, sarifResult{
			RuleID:       f.Rule,
			RuleIndex:    slices.IndexFunc(rules, func(r model.Rule) bool { return r.Name == f.Rule }),
			Level:        f.Severity.String(),
			Message:      sarifMessage(withHelp(f)),
			Locations:    []sarifLocation{c.sarifLocation(f.Span)},
			Related:      c.sarifRelated(f.Related),
			Fingerprints: fingerprints[i],
			Fixes:        c.sarifFixes(i, f),
		})
	}
	return run.writeWithin(w, len(c.Findings), maxSARIFBytes)
}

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

// GitHub's code scanning refuses a file with more results or more bytes after gzip, and keeps no more locations of a
// result.
const (
	maxSARIFResults   = 25_000
	maxSARIFBytes     = 10_000_000
	maxSARIFLocations = 100
)

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

// writeWithin writes as many of the first results as fit in maxBytes after gzip. total is the number of findings.
func (run sarifRun) writeWithin(w io.Writer, total, maxBytes int) error {
	for {
		if left := total - len(run.Results); left > 0 {
			text := fmt.Sprintf("%d of %d findings are left out, the least severe, "+
				"to stay within the limits of GitHub's code scanning. "+
				"--format json has them all.", left, total)
			run.Invocations = []sarifInvocation{{true, []sarifNotification{{"warning", sarifText{Text: text}}}}}
		}
		var plain bytes.Buffer
		if err := JSON(&plain, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}); err != nil {
			return err
		}
		size := plain.Len()
		if size > maxBytes {
			size = gzippedSize(plain.Bytes())
		}
		if size <= maxBytes || len(run.Results) == 0 {
			_, err := plain.WriteTo(w)
			return err
		}
		run.Results = run.Results[:int(0.9*float64(len(run.Results))*float64(maxBytes)/float64(size))]
	}
}

// gzippedSize packs lightly, so that whoever uploads the file gets it no larger.
func gzippedSize(data []byte) int {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer takes every write
	_, _ = packer.Write(data)
	_ = packer.Close()
	return packed.Len()
}
