package assist

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// mostPlacements bounds a hover on a text that many overlays, releases or clusters share.
const mostPlacements = 4

func hoverWorkload(ws *inventory.Result, at cursor) string {
	items := slices.DeleteFunc(coverage.Of(ws), func(item coverage.Item) bool {
		if item.Unrendered != nil {
			return !at.on(item.Span) && !slices.ContainsFunc(item.Unrendered.Parts, at.onWorkload)
		}
		return !at.onWorkload(item.Workload)
	})
	var shown coverage.Items
	room, total := mostPlacements, 0
	for _, item := range items {
		count := max(len(item.Candidates), 1)
		total += count
		if room > 0 {
			item.Candidates = item.Candidates[:min(len(item.Candidates), room)]
			shown, room = append(shown, item), max(room-count, 0)
		}
	}
	if total == 0 {
		return ""
	}
	var parts []string
	for _, answer := range query.Explain(ws, shown) {
		if len(answer.Explanations) == 0 {
			parts = append(parts, heading(answer.Object, answer.Cluster))
		}
		for _, e := range answer.Explanations {
			parts = append(parts, explanation(ws, e))
		}
		if answer.State != coverage.Judged {
			parts = append(parts, report.PlainMarkdown(fmt.Sprintf("Not judged: %s. To judge it: %s.",
				answer.Why, answer.Remedy)))
		}
	}
	if total > mostPlacements {
		parts = append(parts, fmt.Sprintf("And %d more, which `taintlint why` shows.", total-mostPlacements))
	}
	return paragraphs(parts...)
}

func (c cursor) onWorkload(w *model.Workload) bool {
	onEntry := func(entry model.Requirement) bool {
		return c.on(entry.Span, entry.Key.Span, entry.Operator.Span) ||
			slices.ContainsFunc(entry.Values, func(value model.Value) bool { return c.on(value.Span) })
	}
	onTerm := func(term model.Term) bool {
		return slices.ContainsFunc(term.Expressions, onEntry) || slices.ContainsFunc(term.Fields, onEntry)
	}
	return c.on(w.Span) || slices.ContainsFunc(w.NodeSelector, onEntry) || slices.ContainsFunc(w.Required, onTerm)
}

func heading(object model.Object, cluster *model.Cluster) string {
	title := "**" + report.PlainMarkdown(object.Title()) + "**"
	if cluster != nil && cluster.Name != "" {
		title += " in cluster " + report.InlineCode(cluster.Name)
	}
	return title
}

var verdictWords = []string{
	placement.Fits:    "Lands on",
	placement.Avoids:  "Avoids",
	placement.Unknown: "May land on",
	placement.Blocked: "Not on",
}

func explanation(ws *inventory.Result, e query.Explanation) string {
	parts := []string{heading(e.Object, e.Cluster)}
	// Overlays and releases make workloads of one name.
	if len(e.Entries) > 0 && e.Entries[0] != e.Span.File {
		parts[0] += ", through " + report.InlineCode(e.Entries[0])
	}
	if len(e.Refusals) > 0 {
		parts = append(parts,
			"Refused: "+report.PlainMarkdown(e.Refusals[0].Message)+". It runs nowhere until that is mended.")
	}
	// Pools that fail the same test share a line.
	byVerdict, wordings := make([]groups, len(verdictWords)), groups{}
	for _, pool := range e.Pools {
		shared, own := reason(ws, pool)
		byVerdict[pool.Verdict].add(shared, pool.Pool.Name)
		wordings.add(shared, own)
	}
	var lines []string
	for verdict, pools := range byVerdict {
		for _, why := range pools.keys {
			line := verdictWords[verdict] + " " + firstFew(pools.names[why], report.InlineCode)
			if own := wordings.names[why]; len(own) == 1 {
				why = own[0]
			}
			if why != "" {
				line += ": " + report.PlainMarkdown(why)
			}
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 && len(lines) == len(byVerdict[placement.Blocked].keys) {
		parts = append(parts, "It lands on no known pool.")
	}
	parts = append(parts, bullets(lines))
	if len(lines) > 0 && !e.Cluster.Closed() {
		parts = append(parts, "There may be more pools: "+report.PlainMarkdown(e.Cluster.MorePools.Why)+".")
	}
	return paragraphs(parts...)
}

// reason returns the first test that decides a pool's verdict, or else evicts: in words that hold for other pools too,
// and in its own.
func reason(ws *inventory.Result, pool query.PoolTests) (shared, own string) {
	at := slices.IndexFunc(pool.Tests, func(test placement.Reason) bool {
		standsInTheWay := test.Verdict != placement.Fits || test.Evicts
		return test.Verdict == pool.Verdict && standsInTheWay
	})
	if at < 0 {
		return "", ""
	}
	test := pool.Tests[at]
	if test.Requirement != nil {
		test.Requirement = masked(ws, *test.Requirement)
		if test.Verdict == placement.Blocked {
			return "selects " + placement.Describe(test.Requirement) + ", and they do not match", test.String()
		}
	}
	return test.String(), test.String()
}

// masked hides the values of a selector entry that are written in a secret.
func masked(ws *inventory.Result, entry model.Requirement) *model.Requirement {
	entry.Values = slices.Clone(entry.Values)
	for i, value := range entry.Values {
		if ws.Confidential().Holds(cmp.Or(value.Span, entry.Span)) {
			entry.Values[i].Text = confidential.Omitted
		}
	}
	return &entry
}
