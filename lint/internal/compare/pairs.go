package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// identity is an object without its position.
type identity struct{ kind, name, part, namespace string }

func identityOf(o model.Object) identity { return identity{o.Kind, o.Name, o.Part, o.Namespace} }

// place is a workload's identity, its file, and the files through which it is deployed.
type place struct {
	identity
	file, entries string
}

func placeOf(w *model.Workload) place {
	return place{identityOf(w.Object), w.Span.File, strings.Join(w.Entries, "\x00")}
}

func nameOf(w *model.Workload) identity { return identityOf(w.Object) }

func groupBy[Key comparable](workloads []*model.Workload, keyOf func(*model.Workload) Key) map[Key][]*model.Workload {
	grouped := make(map[Key][]*model.Workload, len(workloads))
	for _, w := range workloads {
		key := keyOf(w)
		grouped[key] = append(grouped[key], w)
	}
	return grouped
}

// occupants are the workloads in one place, on each side.
type occupants struct{ old, now []*model.Workload }

// pair is a later workload, with what it may have been.
type pair struct {
	workload     *model.Workload
	predecessors []*model.Workload
}

// withResidents returns each side's workloads that have verdicts, and the residents that neither side's files show.
// Today's resident stands on both sides, so that only a change of pools can harm it.
func withResidents(before, after *model.Inventory) (old, now []*model.Workload) {
	old, now = slices.Clip(before.Workloads), slices.Clip(after.Workloads)
	earlier := groupBy(before.Residents, placeOf)
	for _, w := range after.Residents {
		if found := earlier[placeOf(w)]; len(found) > 0 {
			was := *w
			was.Tie = found[0].Tie
			old, now = append(old, &was), append(now, w)
		}
	}
	return list.Filter(old, placement.HasVerdicts), list.Filter(now, placement.HasVerdicts)
}

func (c *comparer) pairWorkloads(old, now []*model.Workload) {
	c.old, c.places = old, make(map[place]*occupants, len(now))
	occupantsWith := func(w *model.Workload) *occupants {
		at := placeOf(w)
		here := c.places[at]
		if here == nil {
			here = &occupants{}
			c.places[at] = here
		}
		return here
	}
	ofOld, ofNow := list.Map(old, occupantsWith), list.Map(now, occupantsWith)
	for i, here := range ofNow {
		here.now = append(here.now, now[i])
	}
	for i, here := range ofOld {
		if here.old = append(here.old, old[i]); len(here.now) == 0 {
			c.left = append(c.left, old[i])
		}
	}
	c.moved = groupBy(c.left, nameOf)
	for i, w := range now {
		c.pairs = append(c.pairs, pair{w, c.predecessorsAmong(ofNow[i], w)})
	}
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
	return c.predecessorsAmong(cmp.Or(c.places[placeOf(w)], &occupants{}), w)
}

func (c *comparer) predecessorsAmong(here *occupants, w *model.Workload) []*model.Workload {
	stayed := here.old
	if len(stayed) == 0 {
		return c.moved[nameOf(w)]
	}
	if len(stayed) > 1 && len(here.now) > 1 {
		// Several of one name in one place are told apart by what they ask for, since their order may change.
		if at := slices.IndexFunc(stayed, func(was *model.Workload) bool { return c.scheduledAlike(was, w) }); at >= 0 {
			return stayed[at : at+1]
		}
	}
	return stayed
}

func (c *comparer) scheduledAlike(was, w *model.Workload) bool {
	return c.areSame(was.Tie.Candidates, w.Tie.Candidates) && asksAlike(was, w)
}

func (c *comparer) areSame(old, now []*model.Cluster) bool {
	return slices.EqualFunc(old, now, func(was, is *model.Cluster) bool { return c.later[was] == is })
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
	for _, each := range c.pairs {
		w := each.workload
		for _, was := range each.predecessors {
			if c.tiedAlike(&was.Tie, &w.Tie) {
				continue
			}
			if clusters := c.earlierOf(w.Tie.Clusters); c.differsByHints(was, w, clusters) {
				was.Tie.Clusters, was.Tie.Doubt, was.Tie.Grade = clusters, w.Tie.Doubt, w.Tie.Grade
				was.Tie.Otherwise = c.earlierOf(w.Tie.Otherwise)
			}
		}
	}
}

func (c *comparer) tiedAlike(was, is *model.Tie) bool {
	return was.Doubt == nil && is.Doubt == nil && was.Grade == is.Grade && c.areSame(was.Clusters, is.Clusters)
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

func hasToleration(w *model.Workload, wanted *model.Toleration) bool {
	return slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool { return t.String() == wanted.String() })
}
