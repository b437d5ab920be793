package query

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// revisions pairs the clusters and workloads of two revisions, whatever was moved or renamed.
type revisions struct {
	*comparer
	before, after *workspace.Workspace
	// earlier and later map each cluster to itself on the other side, if it is there.
	earlier, later map[*model.Cluster]*model.Cluster
	old, now       map[identity][]*model.Workload
	pools          []PoolChange
	poolChanges    map[poolIn]PoolState
	// unread holds what could be read before the change, or was not there.
	unread []model.Unread
}

type identity struct{ id, part, namespace string }

func identityOf(object model.Object) identity {
	return identity{object.ID(), object.Part, object.Namespace}
}

func pair(before, after *workspace.Workspace) *revisions {
	r := &revisions{comparer: newComparer(), before: before, after: after, old: byIdentity(before), now: byIdentity(after)}
	r.pairClusters(before.Inventory.Clusters, after.Inventory.Clusters)
	r.comparePools()
	r.unread = newlyUnread(before, after)
	return r
}

func byIdentity(s *workspace.Workspace) map[identity][]*model.Workload {
	workloads := map[identity][]*model.Workload{}
	for _, w := range s.Inventory.Workloads {
		if placement.HasVerdicts(w) {
			workloads[identityOf(w.Object)] = append(workloads[identityOf(w.Object)], w)
		}
	}
	return workloads
}

// pairClusters pairs the most alike first. A repository's only cluster stays the same under any name.
func (r *revisions) pairClusters(old, now []*model.Cluster) {
	type match struct {
		was, is  *model.Cluster
		likeness int
	}
	var matches []match
	for _, is := range now {
		files := map[string][]string{}
		for _, pool := range is.Pools {
			files[pool.Name] = append(files[pool.Name], pool.Span.File)
		}
		for _, was := range old {
			each := match{was, is, likeness(was, is.Name, files)}
			if each.likeness > 0 || len(old) == 1 && len(now) == 1 {
				matches = append(matches, each)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	r.earlier, r.later = map[*model.Cluster]*model.Cluster{}, map[*model.Cluster]*model.Cluster{}
	for _, each := range matches {
		if r.earlier[each.is] == nil && r.later[each.was] == nil {
			r.earlier[each.is], r.later[each.was] = each.was, each.is
		}
	}
}

// likeness ranks a pool in the same file above the cluster's name, which may hold a number that shifts.
func likeness(was *model.Cluster, name string, poolFiles map[string][]string) int {
	score := 0
	if slices.ContainsFunc(was.Pools, func(pool *model.Pool) bool { return slices.Contains(poolFiles[pool.Name], pool.Span.File) }) {
		score += 4
	}
	if was.Name == name {
		score += 2
	}
	if slices.ContainsFunc(was.Pools, func(pool *model.Pool) bool { return poolFiles[pool.Name] != nil }) {
		score++
	}
	return score
}

// predecessors returns what a workload may have been: the one in its place, or else those of its name that left theirs.
func (r *revisions) predecessors(w *model.Workload) []*model.Workload {
	old, now := r.old[identityOf(w.Object)], r.now[identityOf(w.Object)]
	stayed, twins := atHomeOf(w, old), atHomeOf(w, now)
	if len(stayed) == 0 {
		return slices.DeleteFunc(slices.Clone(old), func(was *model.Workload) bool { return len(atHomeOf(was, now)) > 0 })
	}
	// Twins are told apart by what they ask for, since their order may change.
	if at := slices.IndexFunc(stayed, func(was *model.Workload) bool { return len(twins) > 1 && r.scheduledAlike(was, w) }); at >= 0 {
		return stayed[at : at+1]
	}
	return stayed
}

func (r *revisions) scheduledAlike(was, w *model.Workload) bool {
	sameClusters := slices.EqualFunc(was.Clusters, w.Clusters, func(a, b *model.Cluster) bool { return r.later[a] == b })
	sameTolerations := slices.EqualFunc(was.Tolerations, w.Tolerations, func(a, b model.Toleration) bool { return a.String() == b.String() })
	return sameClusters && sameTolerations && slices.Equal(selection(was), selection(w))
}

func atHomeOf(w *model.Workload, workloads []*model.Workload) []*model.Workload {
	return slices.DeleteFunc(slices.Clone(workloads), func(other *model.Workload) bool {
		return other.Span.File != w.Span.File || !slices.Equal(other.Entries, w.Entries)
	})
}
