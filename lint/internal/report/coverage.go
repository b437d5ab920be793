package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Coverage is the result of "taintlint coverage".
type Coverage struct {
	Workspace *inventory.Result
	Items     coverage.Items
}

// CoverageFormats are the formats of Coverage.
var CoverageFormats = []Format[Coverage]{
	{"text", onPage(writeCoverageText)},
	{"json", writeCoverageJSON},
	{"markdown", onPage(writeCoverageMarkdown)},
}

// These limits hold unless the style is verbose.
const (
	shownRemedies = 10
	shownCauses   = 3
)

type jsonItem struct {
	Object    string         `json:"object"`
	Namespace string         `json:"namespace"`
	Part      string         `json:"part,omitempty"`
	Cluster   string         `json:"cluster"`
	File      string         `json:"file"`
	Line      int            `json:"line"`
	State     coverage.State `json:"state"`
	Why       string         `json:"why"`
	Remedy    string         `json:"remedy"`
	Because   string         `json:"because,omitempty"`
}

func jsonItemOf(s *inventory.Result, item coverage.Item) jsonItem {
	return jsonItem{
		Object: item.ID(), Namespace: item.Namespace, Part: item.Part, Cluster: item.ClusterName(),
		File: s.Display(item.Span.File), Line: item.Span.Line, State: item.State, Why: item.Why,
		Remedy: item.Remedy.String(), Because: because(s, item.Tie()),
	}
}

func jsonItems(s *inventory.Result, items coverage.Items) []jsonItem {
	return list.Map(items, func(item coverage.Item) jsonItem { return jsonItemOf(s, item) })
}

func writeCoverageJSON(w io.Writer, c Coverage, _ Style) error {
	summary := c.Items.Summary()
	summary.Residents = len(c.Workspace.Inventory.Residents)
	return JSON(w, struct {
		Version int              `json:"version"`
		Summary coverage.Summary `json:"summary"`
		Items   []jsonItem       `json:"items"`
	}{jsonVersion, summary, jsonItems(c.Workspace, slices.Concat(c.Items.ByCluster()...))})
}

var stateColors = map[coverage.State]color.Attribute{
	coverage.Judged:      color.FgGreen,
	coverage.Undecided:   color.FgCyan,
	coverage.NoPools:     color.FgYellow,
	coverage.NotRendered: color.FgYellow,
}

// causeOf words a group of items with one cause: "37 charts are remote".
func causeOf(group coverage.Items) string {
	if len(group) == 1 {
		return "1 " + group[0].One
	}
	return fmt.Sprintf("%d %s", len(group), group[0].Many)
}

// judgedShare says how much was judged, and the main causes of the rest. It has no full stop.
func judgedShare(items coverage.Items, style Style) string {
	summary := items.Summary()
	text := fmt.Sprintf("Judged %d of %d", summary.Judged, summary.Total)
	if summary.Total == 0 {
		return text + ": no workloads were found"
	}
	groups := items.Unjudged().ByCause()
	if len(groups) == 0 {
		return text
	}
	causes := list.Map(groups, causeOf)
	if !style.Verbose && len(groups) > shownCauses+1 {
		others := len(slices.Concat(groups[shownCauses:]...))
		causes = append(causes[:shownCauses], fmt.Sprintf("%d have other causes", others))
	}
	return text + ": " + strings.Join(causes, ", ")
}

// guarded is the sentence that follows judgedShare, if there are residents.
func guarded(s *inventory.Result) string {
	if len(s.Inventory.Residents) == 0 {
		return ""
	}
	residents := english.Count(len(s.Inventory.Residents), "running workload")
	return " A change of pools is also tried on " + residents + " in no file."
}

func clusterTitle(item coverage.Item) string {
	if item.Cluster == nil {
		return "no known cluster"
	}
	return "cluster " + item.Cluster.Name
}

func writeCoverageText(p page, c Coverage) {
	for _, items := range c.Items.ByCluster() {
		summary := items.Summary()
		share := fmt.Sprintf("(%d of %d judged)", summary.Judged, summary.Total)
		p.hang(Clean(clusterTitle(items[0]))+" ", color.FgBlue, share, 2)
		if items[0].Cluster != nil {
			p.ties(c.Workspace, items)
		}
		for _, group := range items.ByCause() {
			p.explainedGroup(c.Workspace, group)
		}
		p.printf("\n")
	}
	p.remedies(c.Items.ByRemedy())
	p.hang("", color.Reset, judgedShare(c.Items, p.Style)+"."+guarded(c.Workspace), 2, color.Bold)
}

// explainedGroup prints items with one cause. A reason that they all share stands once, in the heading.
func (p page) explainedGroup(s *inventory.Result, group coverage.Items) {
	first := group[0]
	shared := list.All(group, func(item coverage.Item) bool { return item.Why == first.Why })
	heading := fmt.Sprintf("(%d)", len(group))
	switch {
	case !shared:
		heading += ": " + causeOf(group)
	case first.Why != "":
		heading += ": " + first.Why
	}
	p.hang("  "+string(first.State)+" ", stateColors[first.State], heading, 4)
	places := placesOf(s, group)
	for i, item := range group {
		p.hang("    "+notCommand(Clean(item.Title()))+"  ", color.Reset, places[i], 6)
		if !shared {
			p.hang("      ", color.Reset, notCommand(item.Why), 6, color.Faint)
		}
	}
}

func (p page) remedies(groups []coverage.Items) {
	if len(groups) == 0 {
		return
	}
	p.printf("%s\n", p.paint("To judge more:", color.FgGreen, color.Bold))
	digits := len(fmt.Sprint(len(groups[0])))
	for i, group := range groups {
		if i == shownRemedies && !p.Verbose {
			p.printf("  ... and %d more; --verbose shows all\n", len(groups)-i)
			break
		}
		p.hang(fmt.Sprintf("  %*d  ", digits, len(group)), color.Reset, group[0].Remedy.String(), digits+4)
	}
	p.printf("\n")
}

func writeCoverageMarkdown(p page, c Coverage) {
	p.printf("## What taintlint judged\n\n%s.\n\n", judgedShare(c.Items, p.Style))
	if len(c.Items) > 0 {
		p.itemTable(c.Workspace, c.Items)
	}
	if groups := c.Items.ByRemedy(); len(groups) > 0 {
		p.table([]string{"Items", "To judge them"}, list.Map(groups, func(group coverage.Items) []string {
			return []string{fmt.Sprint(len(group)), group[0].Remedy.String()}
		}))
	}
}

// itemTable prints items as Markdown, by cluster.
func (p page) itemTable(s *inventory.Result, items coverage.Items) {
	header := []string{"Cluster", "Item", "Where", "State", "Why"}
	p.table(header, list.Map(slices.Concat(items.ByCluster()...), func(item coverage.Item) []string {
		return []string{item.ClusterName(), item.Title(), repositoryLine(s, item.Span), string(item.State), item.Why}
	}))
}

// unjudged lists what an answer leaves out, one line for each item.
func (p page) unjudged(s *inventory.Result, items coverage.Items) {
	for _, group := range items.ByCause() {
		p.hang("not judged: ", stateColors[group[0].State], causeOf(group), 2)
		places := placesOf(s, group)
		for i, item := range group {
			p.hang("  "+notCommand(Clean(titleIn(s, item.Object, item.Cluster)))+"  ", color.Reset, places[i], 4)
		}
		p.printf("\n")
	}
}

// placesOf returns where each item is written. Items that share a base are told apart by the overlay that deploys them.
func placesOf(s *inventory.Result, items coverage.Items) []string {
	uses := map[model.Object]int{}
	for _, item := range items {
		uses[item.Object]++
	}
	return list.Map(items, func(item coverage.Item) string {
		if entries := item.Entries(); uses[item.Object] > 1 && len(entries) > 0 {
			return fileLine(s, item.Span) + ", through " + s.Display(entries[0])
		}
		return fileLine(s, item.Span)
	})
}
