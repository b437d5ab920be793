package report

import (
	"io"
	"net/url"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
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
	Fingerprints map[string]string `json:"partialFingerprints"`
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

// sarifMessage escapes what SARIF would read as a link.
func sarifMessage(text string) sarifText { return sarifText{Text: escapeEach(Clean(text), `[]`)} }

func writeSARIF(w io.Writer, c *Check, _ Style) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	rules := c.Rules()
	run.Tool.Driver = sarifDriver{"taintlint", c.Version, mapped(rules, func(r model.Rule) sarifRule {
		return sarifRule{r.Name, sarifText{Text: r.Summary}, sarifText{Text: r.Summary}, sarifText{r.Page, r.Page}, sarifLevel{r.Severity.String()}}
	})}
	fingerprints := c.uniqueFingerprints()
	for i, f := range c.Findings {
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: slices.IndexFunc(rules, func(r model.Rule) bool { return r.Name == f.Rule }),
			Level: f.Severity.String(), Message: sarifMessage(withHelp(f)), Locations: []sarifLocation{c.sarifLocation(f.Span)},
			Fingerprints: map[string]string{"taintlint/v1": fingerprints[i]}, Fixes: c.sarifFixes(i, f),
		}
		for id, related := range f.Related {
			location := c.sarifLocation(related.Span)
			location.ID, location.Message = id+1, sarifMessage(related.Message)
			result.Related = append(result.Related, location)
		}
		run.Results = append(run.Results, result)
	}
	return JSON(w, sarifLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}})
}
