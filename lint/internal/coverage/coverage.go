// Package coverage says how much of what is deployed was judged, and what would raise that.
package coverage

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Item is a deployed workload, or a release or source that was not rendered, in one cluster.
type Item struct {
	model.Object
	Status
	// Cluster is nil when it meets none, or when nothing shows which of several it meets.
	Cluster *model.Cluster
	// Candidates are the clusters that it may be in: just Cluster, if that is known.
	Candidates []*model.Cluster
	// Edge is nil for a workload in a plain file.
	Edge *deploy.Edge
	// One of Workload and Unrendered is set.
	Workload   *model.Workload
	Unrendered *inventory.Unrendered
}

// ClusterName is empty for an item without a known cluster.
func (i Item) ClusterName() string {
	if i.Cluster == nil {
		return ""
	}
	return i.Cluster.Name
}

// Tie says what shows the item's clusters.
func (i Item) Tie() *model.Tie {
	if i.Unrendered != nil {
		return &i.Unrendered.Tie
	}
	return &i.Workload.Tie
}

// Entries returns the files through which the item is deployed, outermost first.
func (i Item) Entries() []string {
	if i.Unrendered != nil {
		return i.Unrendered.Entries
	}
	return i.Workload.Entries
}

// Items are in the order of their files.
type Items []Item

// Of returns the items under the workspace's paths.
func Of(s *inventory.Result) Items { return itemsOf(s, s.Workloads()) }

func itemsOf(s *inventory.Result, workloads []*model.Workload) Items {
	items := make(Items, 0, len(workloads))
	isPart := map[*model.Workload]bool{}
	for i := range s.Unrendered {
		release := &s.Unrendered[i]
		for _, part := range release.Parts {
			isPart[part] = true
		}
		if !selected(s, release) || release.Tie.IsSample {
			continue
		}
		for candidates := range destinations(release.Tie) {
			items = append(items, Item{
				Object: release.Object, Status: notRendered(release.Doubt), Candidates: candidates,
				Edge: release.Edge, Unrendered: release,
			})
		}
	}
	decider := &decider{table: &s.Table, byRow: map[*placement.Verdicts]Status{}}
	for _, w := range workloads {
		if isPart[w] || !deployed(w) || w.Tie.IsSample {
			continue
		}
		for candidates := range destinations(w.Tie) {
			items = append(items, Item{
				Object: w.Object, Status: decider.status(w, candidates), Candidates: candidates,
				Edge: s.EdgeOf(w), Workload: w,
			})
		}
	}
	for i := range items {
		if len(items[i].Candidates) == 1 {
			items[i].Cluster = items[i].Candidates[0]
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Span.Compare(b.Span) })
	return items
}

// Residents returns the running workloads that no file shows. They are no part of the coverage.
func Residents(s *inventory.Result) Items {
	return list.Map(s.Inventory.Residents, func(w *model.Workload) Item {
		return Item{Object: w.Object, Status: judged, Cluster: w.Tie.Clusters[0], Candidates: w.Tie.Clusters, Workload: w}
	})
}

// deployed is false for a patch, a pod that has ended, and values that are switched off.
func deployed(w *model.Workload) bool { return !w.IsFragment() || len(w.Doubts) > 1 }

func selected(s *inventory.Result, release *inventory.Unrendered) bool {
	return s.Selects(release.Span.File) ||
		slices.ContainsFunc(release.Entries, s.Selects) ||
		slices.ContainsFunc(release.Parts, func(part *model.Workload) bool { return s.Selects(part.Span.File) })
}

// Unjudged returns the items that were not judged.
func (items Items) Unjudged() Items {
	return list.Filter(items, func(item Item) bool { return item.State != Judged })
}

// Summary counts the items.
func (items Items) Summary() Summary {
	summary := Summary{Total: len(items)}
	for i := range items {
		if items[i].State == Judged {
			summary.Judged++
		}
	}
	return summary
}

// ByCause groups the items: the judged ones first, then the largest group.
func (items Items) ByCause() []Items {
	groups := groupBy(items, func(item Item) Cause { return item.Cause })
	isJudged := func(group Items) bool { return group[0].State == Judged }
	if at := slices.IndexFunc(groups, isJudged); at > 0 {
		groups = slices.Concat(groups[at:at+1], groups[:at], groups[at+1:])
	}
	return groups
}

// ByRemedy groups the unjudged items, the most rewarding remedy first.
func (items Items) ByRemedy() []Items {
	groups := groupBy(items, func(item Item) string { return item.Remedy.String() })
	return slices.DeleteFunc(groups, func(group Items) bool { return group[0].Remedy == model.Remedy{} })
}

// ByCluster groups the items by their cluster's name. Those without one come last.
func (items Items) ByCluster() []Items {
	groups := groupBy(items, func(item Item) *model.Cluster { return item.Cluster })
	slices.SortFunc(groups, func(a, b Items) int {
		switch {
		case a[0].Cluster == nil:
			return 1
		case b[0].Cluster == nil:
			return -1
		}
		return cmp.Compare(a[0].Cluster.Name, b[0].Cluster.Name)
	})
	return groups
}

// groupBy puts the largest group first.
func groupBy[Key comparable](items Items, keyOf func(Item) Key) []Items {
	groups := list.Groups(items, keyOf)
	slices.SortStableFunc(groups, func(a, b Items) int { return len(b) - len(a) })
	return groups
}

// Summary is the number of items, and of those that were judged.
type Summary struct {
	Total  int `json:"total"`
	Judged int `json:"judged"`
	// Residents counts the running workloads that no file shows. They are not among the items.
	Residents int `json:"residents,omitempty"`
}

// Below reports whether less than this percentage was judged. With no items, nothing was missed.
func (s Summary) Below(percent float64) bool {
	return s.Total > 0 && s.Percent() < percent
}

// Percent is the share that was judged, of at least one item.
func (s Summary) Percent() float64 { return float64(100*s.Judged) / float64(s.Total) }
