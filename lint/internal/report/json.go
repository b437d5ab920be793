package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const jsonVersion = 1

type jsonPlace struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

type jsonFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Help     string `json:"help"`
	jsonPlace
	Object      string        `json:"object"`
	Namespace   string        `json:"namespace"`
	Clusters    []string      `json:"clusters"`
	Fingerprint string        `json:"fingerprint"`
	Related     []jsonRelated `json:"related"`
	Fix         string        `json:"fix,omitempty"`
}

type jsonRelated struct {
	jsonPlace
	Message string `json:"message"`
}

type jsonSummary struct {
	Files      int              `json:"files"`
	Workloads  int              `json:"workloads"`
	Pools      int              `json:"pools"`
	Errors     int              `json:"errors"`
	Warnings   int              `json:"warnings"`
	Notes      int              `json:"notes"`
	Fixable    int              `json:"fixable"`
	Skipped    []jsonSkipped    `json:"skipped"`
	PassedOver []passedOver     `json:"passedOver"`
	Coverage   coverage.Summary `json:"coverage"`
}

func jsonSkips(all []model.Skipped) []jsonSkipped {
	return list.Map(all, func(each model.Skipped) jsonSkipped { return jsonSkipped(each) })
}

type jsonSkipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

func placeOf(span model.Span) jsonPlace { return jsonPlace{span.File, span.Line, span.Column} }

// JSON prints a value as indented JSON.
func JSON(w io.Writer, value any) error {
	if err := nestedJSON(w, value, ""); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// nestedJSON writes a value whose later lines start with an indent, and no line break after it.
func nestedJSON(w io.Writer, value any, indent string) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, jsonEscaper().Replace(redactJSON(strings.TrimSuffix(text.String(), "\n"))))
	return err
}

// jsonEscaper does as Clean, but with escapes that a JSON reader undoes. These can only stand inside strings.
var jsonEscaper = sync.OnceValue(func() *strings.Replacer {
	escapes := []string{"##[", `##\u005b`, "##vso[", `##vso\u005b`}
	for r := rune(0x7F); r <= 0x9F; r++ {
		escapes = append(escapes, string(r), fmt.Sprintf(`\u%04x`, r))
	}
	return strings.NewReplacer(escapes...)
})

func writeJSON(w io.Writer, c *Check, _ Style) error {
	findings := list.Map(c.Findings, func(f model.Finding) jsonFinding {
		related := func(r model.Related) jsonRelated { return jsonRelated{placeOf(r.Span), r.Message} }
		return jsonFinding{
			Rule:        f.Rule,
			Severity:    f.Severity.String(),
			Message:     f.Message,
			Help:        f.Help,
			jsonPlace:   placeOf(f.Span),
			Object:      f.Object.ID(),
			Namespace:   f.Object.Namespace,
			Clusters:    append([]string{}, f.Clusters...),
			Fingerprint: f.Fingerprint,
			Related:     list.Map(f.Related, related),
		}
	})
	for i := range c.fixes {
		findings[i].Fix = c.fixKind(i)
	}
	summary := jsonSummary{
		Files:      c.Files,
		Workloads:  c.Workloads,
		Pools:      c.Pools,
		Errors:     c.count(model.Error),
		Warnings:   c.count(model.Warning),
		Notes:      c.count(model.Note),
		Fixable:    len(c.fixes),
		Skipped:    jsonSkips(c.Skipped),
		PassedOver: c.passedOver,
		Coverage:   c.Coverage,
	}
	return JSON(w, struct {
		Version  int           `json:"version"`
		Findings []jsonFinding `json:"findings"`
		Summary  jsonSummary   `json:"summary"`
	}{jsonVersion, findings, summary})
}
