// Package report prints results, one file for each format. It is the only package that prints them.
package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/survey"
	"github.com/taintlint/taintlint/lint/model"
)

// Check is the result of a lint, with file names as the user sees them.
type Check struct {
	Findings                []model.Finding
	Rules                   []model.Rule
	Skipped                 []model.Skipped
	Clusters                []*model.Cluster
	Files, Workloads, Pools int

	survey *survey.Survey
	// names maps each shown file name to the survey's.
	names map[string]string
}

// NewCheck prepares findings for printing. The survey must stay open until they are printed.
func NewCheck(s *survey.Survey, rules []model.Rule, findings []model.Finding) *Check {
	c := &Check{Rules: rules, Clusters: s.Inventory.Clusters, Files: s.Files, Workloads: len(s.Workloads()), survey: s, names: map[string]string{}}
	for _, f := range findings {
		f.Span, f.Object.Span, f.Related = c.shown(f.Span), c.shown(f.Object.Span), slices.Clone(f.Related)
		for i := range f.Related {
			f.Related[i].Span = c.shown(f.Related[i].Span)
		}
		c.Findings = append(c.Findings, f)
	}
	for _, skipped := range s.Skipped {
		c.Skipped = append(c.Skipped, model.Skipped{File: s.Display(skipped.File), Reason: skipped.Reason})
	}
	slices.SortFunc(c.Skipped, func(a, b model.Skipped) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Reason, b.Reason))
	})
	c.Skipped = slices.Compact(c.Skipped)
	for _, cluster := range c.Clusters {
		c.Pools += len(cluster.Pools)
	}
	return c
}

func (c *Check) shown(span model.Span) model.Span {
	name := span.File
	span.File = c.survey.Display(name)
	c.names[span.File] = name
	return span
}

func (c *Check) line(span model.Span) (string, bool) {
	return c.survey.Line(c.names[span.File], span.Line)
}

// Count returns the number of findings with this severity.
func (c *Check) Count(severity model.Severity) int {
	count := 0
	for _, f := range c.Findings {
		if f.Severity == severity {
			count++
		}
	}
	return count
}

// Format is one way to print a result of type T.
type Format[T any] struct {
	Name  string
	Write func(io.Writer, T, Style) error
}

// CheckFormats are the formats of "taintlint check". The first is the default.
var CheckFormats = []Format[*Check]{
	{"text", writeText},
	{"line", writeLines},
	{"json", writeJSON},
}
