package report

import (
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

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
				Object: each.Workload.ID(), Namespace: each.Workload.Namespace, File: c.Workspace.Display(each.Span.File), Line: each.Span.Line,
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
		p.hang(notCommand(Clean(each.Workload.Title()))+"  ", color.Reset, fileLine(c.Workspace, each.Span), 2)
		p.hang("  "+pad("unjudged", 10), hue, "it was judged before: "+each.Why, 12)
		p.printf("\n")
	}
}
