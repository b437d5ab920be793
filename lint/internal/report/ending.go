package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const noPools = "none were found, so placement was not judged. Run taintlint snapshot, or pass them with --pools."

func (p page) noPools() { p.hang("no pools: ", color.FgYellow, noPools, 2) }

// shows reports whether the text and Markdown reports print a finding, or only count it.
func (c *Check) shows(f model.Finding, style Style) bool {
	return style.Verbose || f.Severity > model.Note || c.FailsOnNotes
}

// totals counts the findings and skips. short is set in a report that only counts notes and skips.
func (c *Check) totals(short bool) string {
	notes := c.count(model.Note)
	text := fmt.Sprintf("%s, %s, %s", english.Count(c.count(model.Error), "error"),
		english.Count(c.count(model.Warning), "warning"), english.Count(notes, "note"))
	hidesNotes := short && notes > 0 && !c.FailsOnNotes
	if hidesNotes {
		text += verboseShows(notes)
	}
	if len(c.Skipped) > 0 {
		text += fmt.Sprintf(". Skipped %d", len(c.Skipped))
		if short && !hidesNotes {
			text += verboseShows(len(c.Skipped))
		}
	}
	if !short {
		text += fmt.Sprintf(". Read %s: %s, %s",
			english.Count(c.Files, "file"), english.Count(c.Workloads, "workload"), english.Count(c.Pools, "pool"))
		if len(c.Clusters) > 1 {
			text += " in " + english.Count(len(c.Clusters), "cluster")
		}
	}
	return text + "." + c.fixHint()
}

func verboseShows(count int) string {
	if count == 1 {
		return " (--verbose shows it)"
	}
	return " (--verbose shows them)"
}

func (c *Check) judged(style Style) string {
	share := judgedShare(c.items, style)
	switch {
	case c.Coverage.Judged == c.Coverage.Total:
	case strings.HasSuffix(share, ")"):
		share += "; see taintlint coverage"
	default:
		share += " (see taintlint coverage)"
	}
	return share + "." + guarded(c.workspace)
}

// Shortfall says that less than MinCoverage was judged. It is empty if enough was.
func (c *Check) Shortfall() string {
	if !c.Coverage.Below(c.MinCoverage) {
		return ""
	}
	// Rounded down, so that it never reads as the minimum itself.
	percent := math.Floor(c.Coverage.Percent()*10) / 10
	return fmt.Sprintf("Coverage is %g%% (%d of %d), below the minimum of %g%%.",
		percent, c.Coverage.Judged, c.Coverage.Total, c.MinCoverage)
}

// ending prints the last lines of a report.
func (p page) ending(c *Check, short bool) {
	if !short {
		p.skipped(c.Skipped)
	}
	if line := c.passedOverLine(); line != "" {
		p.hang("", color.Reset, line, 2)
	}
	if c.Pools == 0 {
		p.noPools()
	}
	p.hang("", color.Reset, c.totals(short), 2, color.Bold)
	p.hang("", color.Reset, c.judged(p.Style), 2, color.Bold)
	if shortfall := c.Shortfall(); shortfall != "" {
		p.hang("", color.Reset, shortfall, 2, color.FgRed, color.Bold)
	}
}

func (p page) skipped(all []model.Skipped) {
	for i, skipped := range all {
		if i == shownSkipped && !p.Verbose {
			p.printf("... and %d more; --verbose shows all that was skipped\n", len(all)-i)
			break
		}
		p.hang("skipped: ", color.FgBlue, skipped.File+": "+skipped.Reason, 2)
	}
}

// passedOver counts the files of one sort that were not read.
type passedOver struct {
	Holds   string   `json:"holds"`
	Files   int      `json:"files"`
	Folders []string `json:"folders"`
}

func passedOverIn(s *inventory.Result) []passedOver {
	all := []passedOver{}
	for _, holds := range []string{reader.Dependencies, reader.TestData} {
		files := list.Filter(s.PassedOver, func(each reader.PassedOver) bool { return each.Holds == holds })
		folders := list.Map(files, func(each reader.PassedOver) string { return each.Folder })
		if len(files) > 0 {
			all = append(all, passedOver{holds, len(files), list.Map(list.SortedSet(folders), s.Display)})
		}
	}
	return all
}

// passedOverLine is empty if nothing was passed over.
func (c *Check) passedOverLine() string {
	if len(c.passedOver) == 0 {
		return ""
	}
	parts := list.Map(c.passedOver, func(each passedOver) string {
		where := english.FirstFew(each.Folders, 1)
		return fmt.Sprintf("%s of %s (%s)", english.Count(each.Files, "file"), each.Holds, where)
	})
	return "Passed over " + strings.Join(parts, " and ") + ". Name a folder to check it."
}
