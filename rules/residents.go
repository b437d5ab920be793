package rules

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
)

type scheduledIn struct {
	cluster    *model.Cluster
	scheduling string
}

func residentsByScheduling(inventory *model.Inventory) map[scheduledIn][]*model.Workload {
	residents := map[scheduledIn][]*model.Workload{}
	for _, cluster := range inventory.Clusters {
		for _, w := range cluster.Residents {
			key := scheduledIn{cluster, schedulingOf(w)}
			residents[key] = append(residents[key], w)
		}
	}
	return residents
}

// runsAllTheSame checks a verdict against a snapshot. If pods with the workload's scheduling fields run on a pool that
// blocks them even as it was seen, then the cluster does something that neither the files nor this model know.
func (p *workloadPass) runsAllTheSame() []model.Doubt {
	for _, resident := range p.residents()[scheduledIn{p.cluster, schedulingOf(p.workload)}] {
		isSmaller := func(need model.Need) bool {
			return !slices.ContainsFunc(resident.Needs, func(theirs model.Need) bool {
				return theirs.Resource == need.Resource && theirs.Amount >= need.Amount
			})
		}
		if slices.ContainsFunc(p.workload.Needs, isSmaller) {
			continue
		}
		pod := placement.Admit(resident, p.cluster)
		for _, name := range resident.RunsOn {
			seen := p.asSeen()[poolIn{p.cluster, name}]
			if len(seen) > 0 && list.All(seen, func(pool *model.Pool) bool { return !pod.On(pool).MayLand() }) {
				const caveat = "if that pool has changed since the pods started, their next rollout will be stuck"
				return []model.Doubt{{
					Kind: model.DoubtNoEvidence, Span: resident.Span, Allows: model.Note,
					Why:    resident.Title() + " has the same scheduling fields, and was seen to run on " + name,
					Remedy: model.Advice(caveat),
				}}
			}
		}
	}
	return nil
}

type poolIn struct {
	cluster *model.Cluster
	name    string
}

// poolsAsSeen returns the pools of each cluster's snapshot, by their names.
func poolsAsSeen(inventory *model.Inventory) map[poolIn][]*model.Pool {
	seen := map[poolIn][]*model.Pool{}
	for _, cluster := range inventory.Clusters {
		for _, written := range cluster.Pools {
			for _, pool := range append([]*model.Pool{written}, written.Running...) {
				if key := (poolIn{cluster, pool.Name}); pool.Seen != model.NotSeen {
					seen[key] = append(seen[key], pool)
				}
			}
		}
	}
	return seen
}

func schedulingOf(w *model.Workload) string {
	var parts []string
	for _, toleration := range w.Tolerations {
		if platform.LifetimeOf(toleration.Key.Text) != platform.Condition {
			parts = append(parts, toleration.String())
		}
	}
	for _, term := range append([]model.Term{{Expressions: w.NodeSelector}}, w.Required...) {
		entries := list.Map(term.Expressions, func(r model.Requirement) string { return placement.Describe(&r) })
		parts = append(parts, strings.Join(list.SortedSet(entries), ","))
	}
	return strings.Join(list.SortedSet(parts), "\n")
}
