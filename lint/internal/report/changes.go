package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Changes is the result of "taintlint diff" or "taintlint whatif".
type Changes struct {
	Workspace *inventory.Result
	query.Impact
	// Supposed is set for whatif, whose change to a pool only JSON repeats.
	Supposed bool
}

// ChangeFormats are the formats of Changes.
var ChangeFormats = []Format[Changes]{
	{"text", onPage(writeChangesText)},
	{"json", writeChangesJSON},
	{"markdown", onPage(writeChangesMarkdown)},
}

type jsonChange struct {
	Object        string         `json:"object"`
	Namespace     string         `json:"namespace"`
	Cluster       string         `json:"cluster"`
	File          string         `json:"file"`
	Line          int            `json:"line"`
	Gained        []string       `json:"gained"`
	Lost          []string       `json:"lost"`
	Stranded      bool           `json:"stranded"`
	Evicted       []jsonEviction `json:"evicted"`
	MayBeStranded bool           `json:"mayBeStranded"`
	MayBeEvicted  []jsonEviction `json:"mayBeEvicted"`
	Misses        []string       `json:"misses"`
}

type jsonUnjudged struct {
	jsonItem
	MayBeEvicted []jsonEviction `json:"mayBeEvicted"`
}

type jsonEviction struct {
	Pool  string `json:"pool"`
	After int64  `json:"after"`
}

func jsonEvictions(evictions []compare.Eviction) []jsonEviction {
	return list.Map(evictions, func(e compare.Eviction) jsonEviction { return jsonEviction(e) })
}

func writeChangesJSON(w io.Writer, c Changes, _ Style) error {
	changes := list.Map(c.Changes, func(change compare.Change) jsonChange {
		workload := change.Workload
		return jsonChange{
			Object: workload.ID(), Namespace: workload.Namespace, Cluster: change.Cluster.Name,
			File: c.Workspace.Display(workload.Span.File), Line: workload.Span.Line,
			Gained: append([]string{}, change.Gained...), Lost: append([]string{}, change.Lost...),
			Stranded: change.Stranded, Evicted: jsonEvictions(change.Evicted),
			MayBeStranded: change.MayBeStranded,
			MayBeEvicted:  jsonEvictions(change.MayBeEvicted),
			Misses:        append([]string{}, change.Misses...),
		}
	})
	unjudged := list.Map(c.Unjudged, func(each query.Unjudged) jsonUnjudged {
		return jsonUnjudged{
			jsonItemOf(c.Workspace, each.Item),
			list.Map(each.MayBeEvicted, func(pool string) jsonEviction { return jsonEviction{Pool: pool} }),
		}
	})
	return JSON(w, struct {
		Version   int                    `json:"version"`
		Changes   []jsonChange           `json:"changes"`
		Unjudged  []jsonUnjudged         `json:"unjudged"`
		Skipped   []jsonSkipped          `json:"skipped"`
		Displaced *snapshot.Displacement `json:"displaced,omitempty"`
		jsonRevisions
	}{jsonVersion, changes, unjudged, jsonSkips(skippedIn(c.Workspace)), c.Displacement, c.jsonRevisions()})
}

// effect is one line about a change.
type effect struct {
	name, text string
	hue        color.Attribute
}

func when(e compare.Eviction) string {
	if e.After == 0 {
		return "at once"
	}
	return fmt.Sprintf("after %d s", e.After)
}

func effectsOf(change compare.Change) []effect {
	var effects []effect
	for _, e := range change.Evicted {
		effects = append(effects, effect{"evicted", "pods on " + e.Pool + " are evicted " + when(e), color.FgRed})
	}
	for _, e := range change.MayBeEvicted {
		effects = append(effects, effect{"at risk", "pods on " + e.Pool + " may be evicted " + when(e), color.FgYellow})
	}
	if change.MayBeStranded {
		effects = append(effects, effect{
			"at risk", "it may be stranded: by what is written here, no known pool takes it", color.FgYellow,
		})
	}
	if change.Stranded {
		text := "no pool is left for it"
		if !change.Cluster.Closed() {
			text = "no known pool is left for it"
		}
		switch {
		case change.New:
			text = "it is new, and fits no pool"
		case len(change.Evicted)+len(change.MayBeEvicted) == 0:
			text += ": running pods stay while their nodes do, and the next rollout is stuck"
		}
		effects = append(effects, effect{"stranded", text, color.FgRed})
	}
	if len(change.Misses) > 0 {
		effects = append(effects, effect{
			"misses", strings.Join(change.Misses, ", ") + ", and ran on every pool before", color.FgRed,
		})
	}
	if len(change.Lost) > 0 {
		effects = append(effects, effect{"loses", strings.Join(change.Lost, ", "), color.FgYellow})
	}
	if len(change.Gained) > 0 {
		effects = append(effects, effect{"gains", strings.Join(change.Gained, ", "), color.FgGreen})
	}
	return effects
}

func displacementEffects(d *snapshot.Displacement) (effects []effect) {
	if d == nil {
		return nil
	}
	fitting := d.Pods
	for _, each := range d.Homeless {
		fitting -= each.Pods
		text := fmt.Sprintf("no running node takes %s of %s: %s", english.Count(each.Pods, "pod"), each.Owner, each.Why)
		effects = append(effects, effect{"no room", text, color.FgRed})
	}
	for _, each := range d.Budgets {
		text := fmt.Sprintf("PodDisruptionBudget %s covers %s and allows %s; a drain waits for it, and a taint does not",
			each.Name, english.Count(each.Pods, "evicted pod"), english.Count(each.Allows, "disruption"))
		effects = append(effects, effect{"budget", text, color.FgYellow})
	}
	text := fmt.Sprintf("the other running nodes have room for %d of %s", fitting, english.Count(d.Pods, "evicted pod"))
	return append(effects, effect{"room", text, color.FgGreen})
}

func (c Changes) harmfulFirst() []compare.Change {
	return slices.Concat(list.Filter(c.Changes, compare.Change.Harms), list.Without(c.Changes, compare.Change.Harms))
}

func (c Changes) title(change compare.Change) string {
	return titleIn(c.Workspace, change.Workload.Object, change.Cluster)
}

func (c Changes) totals() string {
	if len(c.Workspace.Inventory.Clusters)+len(c.Changes)+len(c.NoLongerJudged)+len(c.Findings) == 0 {
		return "No pools: " + noPools
	}
	stranded := list.Filter(c.Changes, func(change compare.Change) bool { return change.Stranded })
	evicted := list.Filter(c.Changes, func(change compare.Change) bool { return len(change.Evicted) > 0 })
	text := fmt.Sprintf("Placement changes for %s: %d stranded, %d evicted.",
		english.Count(len(c.Changes), "workload"), len(stranded), len(evicted))
	if atRisk := c.MayBeEvicted(); atRisk > 0 {
		text += fmt.Sprintf(" %d may be evicted.", atRisk)
	}
	if len(c.Findings) > 0 {
		text += fmt.Sprintf(" %s.", english.Count(len(c.Findings), "other harm"))
	}
	if len(c.NoLongerJudged) > 0 {
		text += fmt.Sprintf(" %d no longer judged.", len(c.NoLongerJudged))
	}
	if len(c.Unjudged) > 0 {
		text += fmt.Sprintf(" %d not judged (see taintlint coverage).", len(c.Unjudged))
	}
	if skipped := len(skippedIn(c.Workspace)); skipped > 0 {
		text += fmt.Sprintf(" Skipped %d; check --verbose lists them.", skipped)
	}
	return text
}

// unjudgedItems returns the unjudged items, with the risk of eviction worded into their cause and reason.
func (c Changes) unjudgedItems() coverage.Items {
	return list.Map(c.Unjudged, func(each query.Unjudged) coverage.Item {
		item := each.Item
		if len(each.MayBeEvicted) > 0 {
			risk := "; pods on " + strings.Join(each.MayBeEvicted, ", ") + " may be evicted"
			item.One, item.Many, item.Why = item.One+risk, item.Many+risk, item.Why+risk
		}
		return item
	})
}

func writeChangesText(p page, c Changes) {
	c.writePoolsText(p)
	for _, change := range c.harmfulFirst() {
		p.heading(c.title(change), fileLine(c.Workspace, change.Workload.Span))
		for _, each := range effectsOf(change) {
			p.hang("  "+pad(each.name, 10), each.hue, each.text, 12)
		}
		p.printf("\n")
	}
	for _, each := range displacementEffects(c.Displacement) {
		p.hang(pad(each.name, 10), each.hue, each.text, 10)
	}
	for _, f := range c.Findings {
		p.hang(f.Rule+"  ", color.FgRed, fileLine(c.Workspace, f.Span), 2)
		p.hang("  ", color.Reset, f.Message, 2)
		p.printf("\n")
	}
	c.writeNoLongerJudgedText(p)
	p.unjudged(c.Workspace, c.unjudgedItems())
	p.hang("", color.Reset, c.totals(), 2, color.Bold)
}

// jsonRevisions holds what differs between two revisions, beside where pods land.
type jsonRevisions struct {
	Pools          []jsonPoolChange     `json:"pools"`
	OutsidePools   []string             `json:"outsidePools"`
	NoLongerJudged []jsonNoLongerJudged `json:"noLongerJudged"`
	OtherHarms     []jsonHarm           `json:"otherHarms"`
}

type jsonHarm struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

type jsonPoolChange struct {
	Name    string            `json:"name"`
	Cluster string            `json:"cluster"`
	Change  compare.PoolState `json:"change"`
	File    string            `json:"file"`
	Line    int               `json:"line"`
	Gained  []string          `json:"gained"`
	Lost    []string          `json:"lost"`
}

type jsonNoLongerJudged struct {
	Object     string `json:"object"`
	Namespace  string `json:"namespace"`
	File       string `json:"file"`
	Line       int    `json:"line"`
	Why        string `json:"why"`
	Unreadable bool   `json:"unreadable"`
}

func (c Changes) jsonRevisions() jsonRevisions {
	return jsonRevisions{
		Pools: list.Map(c.Pools, func(each compare.PoolChange) jsonPoolChange {
			return jsonPoolChange{
				Name: each.Pool.Name, Cluster: each.Cluster.Name, Change: each.State,
				File: c.Workspace.Display(each.Pool.Span.File), Line: each.Pool.Span.Line,
				Gained: append([]string{}, each.Gained...), Lost: append([]string{}, each.Lost...),
			}
		}),
		OtherHarms: list.Map(c.Findings, func(f model.Finding) jsonHarm {
			return jsonHarm{f.Rule, f.Message, c.Workspace.Display(f.Span.File), f.Span.Line}
		}),
		OutsidePools: list.Map(c.OutsidePools, c.Workspace.Display),
		NoLongerJudged: list.Map(c.NoLongerJudged, func(each model.Regression) jsonNoLongerJudged {
			return jsonNoLongerJudged{
				Object: each.Workload.ID(), Namespace: each.Workload.Namespace,
				File: c.Workspace.Display(each.Span.File), Line: each.Span.Line,
				Why: each.Why, Unreadable: each.Kind == model.Unreadable,
			}
		}),
	}
}

func poolTitle(change compare.PoolChange) string {
	return "pool " + change.Pool.Name + " of cluster " + change.Cluster.Name
}

func poolEdits(change compare.PoolChange) []string {
	return slices.Concat(
		list.Map(change.Lost, func(trait string) string { return "- " + trait }),
		list.Map(change.Gained, func(trait string) string { return "+ " + trait }),
	)
}

func (c Changes) outsidePools() string {
	files := strings.Join(list.Map(c.OutsidePools, c.Workspace.Display), ", ")
	return "The pools of " + files + " are outside these revisions, so they are the same on both sides."
}

func (c Changes) writePoolsText(p page) {
	if c.Supposed || len(c.Pools)+len(c.OutsidePools) == 0 {
		return
	}
	for _, change := range c.Pools {
		p.hang(pad(string(change.State), 9), color.FgYellow,
			poolTitle(change)+"  "+fileLine(c.Workspace, change.Pool.Span), 9)
		for _, edit := range poolEdits(change) {
			p.hang("  ", color.Reset, edit, 4)
		}
	}
	if len(c.OutsidePools) > 0 {
		p.hang("", color.Reset, c.outsidePools(), 2)
	}
	p.printf("\n")
}

func (c Changes) writeNoLongerJudgedText(p page) {
	for _, each := range c.NoLongerJudged {
		hue := color.FgYellow
		if each.Kind == model.Unreadable {
			hue = color.FgRed
		}
		p.heading(each.Workload.Title(), fileLine(c.Workspace, each.Span))
		p.hang("  "+pad("unjudged", 10), hue, "it was judged before: "+each.Why, 12)
		p.printf("\n")
	}
}
