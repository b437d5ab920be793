package compare

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

type identity struct{ id, part, namespace string }

func identityOf(object model.Object) identity {
	return identity{object.ID(), object.Part, object.Namespace}
}

func byIdentity(workloads []*model.Workload) map[identity][]*model.Workload {
	grouped := map[identity][]*model.Workload{}
	for _, w := range list.Filter(workloads, placement.HasVerdicts) {
		grouped[identityOf(w.Object)] = append(grouped[identityOf(w.Object)], w)
	}
	return grouped
}

// withResidents returns each side's workloads, and the residents that neither side's files show. Today's resident
// stands on both sides, so that only a change of pools can harm it.
func withResidents(before, after *model.Inventory) (old, now []*model.Workload) {
	old, now = slices.Clip(before.Workloads), slices.Clip(after.Workloads)
	earlier := byIdentity(before.Residents)
	for _, w := range after.Residents {
		if found := inPlaceOf(w, earlier[identityOf(w.Object)]); len(found) > 0 {
			was := *w
			was.Tie = found[0].Tie
			old, now = append(old, &was), append(now, w)
		}
	}
	return old, now
}

// pairClusters pairs the most alike first. A repository's only cluster stays the same under any name.
func (c *comparer) pairClusters(old, now []*model.Cluster) {
	type match struct {
		was, is  *model.Cluster
		likeness int
	}
	var matches []match
	isOnlyCluster := len(old) == 1 && len(now) == 1
	for _, is := range now {
		files := map[string][]string{}
		for _, pool := range is.Pools {
			files[pool.Name] = append(files[pool.Name], pool.Span.File)
		}
		for _, was := range old {
			each := match{was, is, likeness(was, is.Name, files)}
			if each.likeness > 0 || isOnlyCluster {
				matches = append(matches, each)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, each := range matches {
		if c.earlier[each.is] == nil && c.later[each.was] == nil {
			c.earlier[each.is], c.later[each.was] = each.was, each.is
		}
	}
}

// likeness ranks a pool in the same file above the cluster's name, which may hold a number that shifts.
func likeness(was *model.Cluster, name string, poolFiles map[string][]string) int {
	score := 0
	inSameFile := func(pool *model.Pool) bool { return slices.Contains(poolFiles[pool.Name], pool.Span.File) }
	if slices.ContainsFunc(was.Pools, inSameFile) {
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
func (c *comparer) predecessors(w *model.Workload) []*model.Workload {
	old, now := c.old[identityOf(w.Object)], c.now[identityOf(w.Object)]
	stayed := inPlaceOf(w, old)
	if len(stayed) == 0 {
		return list.Filter(old, func(was *model.Workload) bool { return len(inPlaceOf(was, now)) == 0 })
	}
	if len(inPlaceOf(w, now)) > 1 {
		// Several of one name in one place are told apart by what they ask for, since their order may change.
		if at := slices.IndexFunc(stayed, func(was *model.Workload) bool { return c.scheduledAlike(was, w) }); at >= 0 {
			return stayed[at : at+1]
		}
	}
	return stayed
}

func (c *comparer) scheduledAlike(was, w *model.Workload) bool {
	sameCluster := func(old, now *model.Cluster) bool { return c.later[old] == now }
	return slices.EqualFunc(was.Tie.Candidates, w.Tie.Candidates, sameCluster) && asksAlike(was, w)
}

func asksAlike(was, w *model.Workload) bool {
	return toleratesAlike(was, w) && slices.Equal(selection(was), selection(w))
}

// AlignHints gives the earlier workloads the clusters that the hints give them today, so that a finding does not look
// new only because more or less is known of where they run. The clusters get today's names, which depend on each other.
func (c Comparison) AlignHints() {
	for now, old := range c.earlier {
		old.Name = now.Name
	}
	for _, w := range c.workloads {
		for _, was := range c.predecessors(w) {
			if clusters := c.earlierOf(w.Tie.Clusters); c.differsByHints(was, w, clusters) {
				was.Tie.Clusters, was.Tie.Doubt, was.Tie.Grade = clusters, w.Tie.Doubt, w.Tie.Grade
				was.Tie.Otherwise = c.earlierOf(w.Tie.Otherwise)
			}
		}
	}
}

// differsByHints is false if the workload was edited, is newly deployed, or has moved away from where it could run.
func (c *comparer) differsByHints(was, w *model.Workload, clusters []*model.Cluster) bool {
	if was.Tie.InEach || w.Tie.InEach || was.Tie.IsSample || !asksAlike(was, w) {
		return false
	}
	isShared := func(cluster *model.Cluster) bool { return slices.Contains(was.Tie.Clusters, cluster) }
	landsIn := func(cluster *model.Cluster) bool { return c.lands(side{was, cluster}) }
	losesItsPlace := slices.ContainsFunc(was.Tie.Clusters, landsIn) && !slices.ContainsFunc(clusters, landsIn)
	return slices.ContainsFunc(clusters, isShared) && !losesItsPlace
}

// earlierOf returns the earlier side of some clusters, but for those that are new. The unseen one has no pools.
func (c *comparer) earlierOf(clusters []*model.Cluster) []*model.Cluster {
	isOld := func(cluster *model.Cluster) bool { return c.earlier[cluster] != nil || len(cluster.Pools) == 0 }
	return list.Map(list.Filter(clusters, isOld), c.earlierSelf)
}

// earlierSelf returns a cluster's earlier side, or the cluster itself if it has only one.
func (c *comparer) earlierSelf(cluster *model.Cluster) *model.Cluster {
	return cmp.Or(c.earlier[cluster], cluster)
}

// inPlaceOf returns those of some workloads that are in a workload's file, and are deployed the same way.
func inPlaceOf(w *model.Workload, workloads []*model.Workload) []*model.Workload {
	return list.Filter(workloads, func(other *model.Workload) bool {
		return other.Span.File == w.Span.File && slices.Equal(other.Entries, w.Entries)
	})
}

func hasToleration(w *model.Workload, wanted *model.Toleration) bool {
	return slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool { return t.String() == wanted.String() })
}
