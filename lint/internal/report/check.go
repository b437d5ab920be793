// Package report prints results, one file for each format. It is the only package that prints them.
//
// Each command has a result type, such as [Check], and a table of [Format] values that print it. All formats hold the
// same facts. Text from the user's files passes through [Clean], so that it cannot steer a terminal or a CI runner, and
// a quoted line passes through package confidential first.
package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/fix"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Check is the result of a lint, with file names as the user sees them.
type Check struct {
	Findings                []model.Finding
	Rules                   func() []model.Rule
	Skipped                 []model.Skipped
	Clusters                []*model.Cluster
	Files, Workloads, Pools int
	Coverage                coverage.Summary
	// MinCoverage is the percentage below which the run fails.
	MinCoverage float64
	// FailsOnNotes is set when a note fails the run, and so must be shown.
	FailsOnNotes bool
	// Version is taintlint's own.
	Version string

	workspace  *inventory.Result
	items      coverage.Items
	passedOver []passedOver
	// fixes holds the changes that mend a finding, by its index.
	fixes map[int][]fix.Change
	// names maps each shown file name to the workspace's.
	names map[string]string
	// lines caches a few source lines, since one line may be a whole file with many findings.
	lines map[model.Span]sourceLine
}

// NewCheck prepares findings for printing. skipped adds to what the workspace skipped.
// The workspace must stay open until they are printed.
func NewCheck(
	s *inventory.Result, rules func() []model.Rule, findings []model.Finding, skipped []model.Skipped,
) *Check {
	c := &Check{
		Rules:     rules,
		Clusters:  s.Inventory.Clusters,
		Files:     s.Files,
		Workloads: len(s.Workloads()),
		workspace: s,
		names:     map[string]string{},
	}
	for _, f := range findings {
		f.Span, f.Object.Span, f.Related = c.shown(f.Span), c.shown(f.Object.Span), slices.Clone(f.Related)
		for i := range f.Related {
			f.Related[i].Span = c.shown(f.Related[i].Span)
		}
		c.Findings = append(c.Findings, f)
	}
	c.items, c.passedOver = coverage.Of(s), passedOverIn(s)
	c.Coverage, c.MinCoverage = c.items.Summary(), s.Config.MinCoverage
	c.Coverage.Residents = len(s.Inventory.Residents)
	c.Skipped, c.fixes = skippedIn(s, skipped...), fix.Plan(findings, s.Editable)
	for _, cluster := range c.Clusters {
		c.Pools += len(cluster.Pools)
	}
	return c
}

func skippedIn(s *inventory.Result, more ...model.Skipped) []model.Skipped {
	all := list.Map(slices.Concat(s.Skipped, more), func(each model.Skipped) model.Skipped {
		return model.Skipped{File: s.Display(each.File), Reason: each.Reason}
	})
	slices.SortFunc(all, func(a, b model.Skipped) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(all)
}

func (c *Check) shown(span model.Span) model.Span {
	name := span.File
	span.File = c.workspace.Display(name)
	c.names[span.File] = name
	return span
}

func (c *Check) line(span model.Span) (sourceLine, bool) {
	key := model.Span{File: span.File, Line: span.Line}
	if line, seen := c.lines[key]; seen {
		return line, true
	}
	text, found := c.workspace.Line(c.names[span.File], span.Line)
	if c.lines == nil || len(c.lines) > 64 {
		c.lines = map[model.Span]sourceLine{}
	}
	if found {
		written := []rune(printable(text))
		c.lines[key] = sourceLine{written, c.workspace.Confidential().Text(c.names[span.File]).Mask(span.Line, written)}
	}
	return c.lines[key], found
}

func (c *Check) inRepository(span model.Span) string {
	return c.workspace.InRepository(c.names[span.File])
}

func (c *Check) worstFirst() []model.Finding {
	return slices.SortedStableFunc(slices.Values(c.Findings), func(a, b model.Finding) int {
		return cmp.Compare(b.Severity, a.Severity)
	})
}

// uniqueFingerprints numbers those that repeat, since code hosts show one finding for each fingerprint.
func (c *Check) uniqueFingerprints() []string {
	seen := map[string]int{}
	return list.Map(c.Findings, func(f model.Finding) string {
		seen[f.Fingerprint]++
		if seen[f.Fingerprint] > 1 {
			return f.Fingerprint + ":" + strconv.Itoa(seen[f.Fingerprint])
		}
		return f.Fingerprint
	})
}

// withHelp is a finding's whole text, for a format that has one field for it.
func withHelp(f model.Finding) string {
	if f.Help == "" {
		return Clean(f.Message)
	}
	return Clean(f.Message + ". Help: " + f.Help)
}

// firstRelated returns the related places that a format without --verbose shows.
func firstRelated(f model.Finding) []model.Related {
	return f.Related[:min(len(f.Related), shownRelated)]
}

func (c *Check) count(severity model.Severity) int {
	return len(list.Filter(c.Findings, func(f model.Finding) bool { return f.Severity == severity }))
}

// Format is one way to print a result of type T.
type Format[T any] struct {
	Name  string
	Write func(io.Writer, T, Style) error
}

// CheckFormats are the formats of "taintlint check". The first is the default.
var CheckFormats = []Format[*Check]{
	{"text", onPage(writeText)},
	{"line", onPage(writeLines)},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"github", writeGitHub},
	{"gitlab", writeGitLab},
	{"junit", writeJUnit},
	{"markdown", onPage(writeMarkdown)},
}
