package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// shownRows is the length from which a table of a summary is folded.
const shownRows = 10

func writeChangesMarkdown(p page, c Changes) {
	p.printf("## What this change does to pods\n\n%s\n\n", c.totals())
	if !c.Supposed {
		p.leadingTable("Pools", []string{"Pool", "Where", "Change"}, c.poolRows())
	}
	p.leadingTable("Harms, by cause", []string{"Harm", "Cause", "Where", "Workloads"}, c.causeRows())
	p.leadingTable("Room for the evicted pods", []string{"Evicted pods", "Effect"},
		list.Map(displacementEffects(c.Displacement), func(e effect) []string { return []string{e.name, e.text} }))
	p.leadingTable("No longer judged", []string{"Workload", "Where", "Why"},
		list.Map(c.NoLongerJudged, func(each model.Regression) []string {
			return []string{each.Workload.Title(), repositoryLine(c.Workspace, each.Span), each.Why}
		}))
	p.section("Each workload", len(c.Changes), func() {
		p.table([]string{"Workload", "Where", "Effect"}, list.Map(c.harmfulFirst(), func(change compare.Change) []string {
			effects := list.Map(effectsOf(change), func(each effect) string { return each.name + ": " + each.text })
			where := repositoryLine(c.Workspace, change.Workload.Span)
			return []string{c.title(change), where, strings.Join(effects, "; ")}
		}))
	})
	p.section("Not judged", len(c.Unjudged), func() { p.itemTable(c.Workspace, c.unjudgedItems()) })
}

// section prints a table under a heading, and folds a long one.
func (p page) section(heading string, rows int, table func()) {
	if rows == 0 {
		return
	}
	p.printf("### %s\n\n", heading)
	if rows > shownRows {
		p.folded(english.Count(rows, "row"), table)
	} else {
		table()
	}
}

// leadingTable shows its first rows, and folds the rest.
func (p page) leadingTable(heading string, header []string, rows [][]string) {
	first := rows[:min(len(rows), shownRows)]
	p.section(heading, len(first), func() { p.table(header, first) })
	if rest := rows[len(first):]; len(rest) > 0 {
		p.folded(fmt.Sprintf("%d more", len(rest)), func() { p.table(header, rest) })
	}
}

func (p page) folded(summary string, body func()) {
	p.printf("<details><summary>%s</summary>\n\n", summary)
	body()
	p.printf("</details>\n\n")
}

func (c Changes) poolRows() [][]string {
	rows := list.Map(c.Pools, func(change compare.PoolChange) []string {
		effect := strings.Join(append([]string{string(change.State)}, poolEdits(change)...), "; ")
		return []string{poolTitle(change), repositoryLine(c.Workspace, change.Pool.Span), effect}
	})
	for _, file := range c.OutsidePools {
		rows = append(rows, []string{"outside pools", c.Workspace.Display(file), "the same on both sides"})
	}
	return rows
}

var harmNames = map[model.RegressionKind]string{
	model.Stranded: "stranded", model.Evicted: "evicted", model.MissesPool: "missing from a pool",
}

// causeRows has a row for each harm of each cause, by the kind of harm and then with the most workloads first.
func (c Changes) causeRows() [][]string {
	type cause struct {
		harm model.RegressionKind
		why  string
		// at is zero unless a pool is at fault.
		at model.Span
	}
	var causes []cause
	workloads, places := map[cause][]string{}, map[cause]model.Span{}
	for _, change := range c.Changes {
		for _, r := range change.Causes {
			key := cause{harm: r.Kind, why: r.Why}
			if r.InPool && r.TooLarge {
				key.why = "its nodes are too small"
			}
			if r.InPool && !r.Span.IsZero() {
				key.why, key.at = "pool "+r.Pool+": "+key.why, r.Span
			}
			if workloads[key] == nil {
				causes, places[key] = append(causes, key), cmp.Or(r.Span, change.Workload.Span)
			}
			workloads[key] = append(workloads[key], c.title(change))
		}
	}
	slices.SortStableFunc(causes, func(a, b cause) int {
		return cmp.Or(cmp.Compare(a.harm, b.harm), len(workloads[b])-len(workloads[a]))
	})
	rows := list.Map(causes, func(each cause) []string {
		const shown = 3
		names := list.Distinct(workloads[each])
		harm := fmt.Sprintf("%d %s", len(names), harmNames[each.harm])
		return []string{harm, each.why, repositoryLine(c.Workspace, places[each]), english.FirstFew(names, shown)}
	})
	for _, f := range c.Findings {
		rows = append(rows, []string{f.Rule, f.Message, repositoryLine(c.Workspace, f.Span), ""})
	}
	return rows
}
