package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var overCapacity = rule{name: "over-capacity", severity: model.Warning, cluster: func(p *pass, cluster *model.Cluster) {
	for _, overload := range p.table.Overloads(p.tenantsOf(cluster), cluster) {
		p.report(overCapacityFinding(overload))
	}
}}

// tenantsOf returns the workloads that are sure to run on a cluster's known pools, all at the same time.
func (c *Checker) tenantsOf(cluster *model.Cluster) []*model.Workload {
	var tenants []*model.Workload
	for _, w := range c.meeting()[cluster] {
		if len(w.Needs) == 0 || !w.Resized.IsZero() || !keepsRunning(w) || !isSurelyIn(w, cluster) {
			continue
		}
		if c.needsKnownPools(w, cluster) {
			tenants = append(tenants, w)
		}
	}
	return withoutVariants(tenants)
}

// needsKnownPools reports whether no node outside a cluster's known pools can take a workload.
func (c *Checker) needsKnownPools(w *model.Workload, cluster *model.Cluster) bool {
	hasNoOthers := cluster.Closed() || c.poolNames.OnlyKnownPools(w, cluster)
	return hasNoOthers && c.poolNames.NeedsKnownPool(w, cluster)
}

func keepsRunning(w *model.Workload) bool {
	if w.UnknownKind {
		return w.Operated
	}
	return slices.Contains([]string{"Deployment", "StatefulSet", "ReplicationController"}, w.Kind)
}

func isSurelyIn(w *model.Workload, cluster *model.Cluster) bool {
	isDoubted := w.Tie.Doubt != nil && w.Tie.Doubt.Allows < model.Warning
	mayNotRun := w.Tie.IsSample || onChartDefaults(w)
	if isDoubted || mayNotRun || w.Tie.IsUndecided() || !slices.Contains(w.Tie.Clusters, cluster) {
		return false
	}
	return model.Ceiling(placement.WorkloadDoubts(w)) >= model.Warning
}

// withoutVariants keeps the smallest of the workloads that may be forms of one: those of one name, and, where nothing
// is seen to deploy them, those of one name in any namespace, or from one base.
func withoutVariants(workloads []*model.Workload) (kept []*model.Workload) {
	type identity struct {
		namespace, id string
		base          model.Span
	}
	first := map[identity]int{}
	for _, w := range workloads {
		identities := []identity{{namespace: w.Namespace, id: w.ID()}}
		if w.Tie.Grade <= model.Hinted && w.Maker == nil {
			identities = []identity{{id: w.ID()}, {base: w.Span}}
		}
		at := len(kept)
		for _, each := range identities {
			if earlier, seen := first[each]; seen {
				at = earlier
			}
		}
		for _, each := range identities {
			first[each] = at
		}
		if at == len(kept) {
			kept = append(kept, w)
		} else if asksForLess(w, kept[at]) {
			kept[at] = w
		}
	}
	return kept
}

func asksForLess(a, b *model.Workload) bool {
	total := func(w *model.Workload) float64 { return float64(w.Needs[0].Amount) * float64(placement.PodsWanted(w)) }
	return total(a) < total(b)
}

func overCapacityFinding(overload placement.Overload) model.Finding {
	const shown = 5
	largest := overload.Pools[0]
	names := list.Map(overload.Pools, func(each placement.PoolRoom) string { return each.Pool.Name })
	asked, has := overload.Figures()
	finding := model.Finding{
		Object: largest.Pool.Object, Subject: overload.Resource, Span: largest.At,
		Message: fmt.Sprintf("%s can run only on %s and ask for %s, where there can be %s, so some pods stay Pending",
			english.Count(len(overload.Workloads), "workload"), poolsNamed(names), asked, has),
		Label: boundOf(largest), Help: "allow more or larger nodes, or lower the requests or the replicas",
	}
	for i, each := range overload.Pools {
		finding.Doubts = append(finding.Doubts, placement.PoolDoubts(each.Pool)...)
		if 0 < i && i < shown {
			finding.Related = append(finding.Related, model.Related{Span: each.At, Message: boundOf(each)})
		}
	}
	for _, w := range overload.Workloads[:min(len(overload.Workloads), shown)] {
		finding.Related = append(finding.Related, model.Related{
			Span: w.Span, Message: fmt.Sprintf("%s wants %s with %s %s each",
				w.Title(), english.Count(placement.PodsWanted(w), "pod"),
				overload.Resource, w.Requests[overload.Resource]),
		})
	}
	return finding
}
