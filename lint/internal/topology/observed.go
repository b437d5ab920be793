package topology

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file holds what snapshots add: which specs are of a cluster that was seen, and which workloads run there.

func (s *Spec) isSnapshot() bool { return s.Snapshot != nil }

// snapshots returns those of the cluster's specs that are.
func (c *Cluster) snapshots() []*Spec { return list.Filter(c.Specs, (*Spec).isSnapshot) }

// namingEntries joins each snapshot to the config's cluster of its name.
func (f *forming) namingEntries() (edges []*edge) {
	for _, n := range f.specs {
		if entry := f.sites[Site{Kind: Configured, Name: n.spec.Cluster}]; entry != nil && n.spec.isSnapshot() {
			edges = append(edges, &edge{n, entry, namesCluster, n.spec.says("is of cluster " + n.spec.Cluster)})
		}
	}
	return edges
}

// likeSnapshot is how much some specs are like a snapshot: in the words of its name, and then in its pools.
type likeSnapshot [2]int

func (l likeSnapshot) or(other likeSnapshot) likeSnapshot {
	if slices.Compare(other[:], l[:]) > 0 {
		return other
	}
	return l
}

// sharingPools joins specs to the snapshot that has their pools, since a context seldom has its cluster's name. Of
// several they take the most alike, and so does a snapshot among the specs of whole clusters.
func (f *forming) sharingPools() (edges []*edge) {
	snapshots := list.Filter(f.specs, func(n *node) bool { return n.spec.isSnapshot() })
	if len(snapshots) == 0 {
		return nil
	}
	scores, best, isWhole := map[*edge]likeSnapshot{}, map[*group]likeSnapshot{}, map[*group]bool{}
	for _, g := range f.groups() {
		specs := g.specs()
		isWhole[g] = slices.ContainsFunc(specs, (*Spec).describesCluster)
		for _, n := range snapshots {
			score, mayBe := compareWithSnapshot(g, specs, n)
			if !mayBe {
				continue
			}
			e := &edge{g.nodes[0], n, sharesPools, specs[0].says("describes pools that were seen in " + n.spec.Cluster)}
			scores[e], best[g], edges = score, best[g].or(score), append(edges, e)
			if isWhole[g] {
				best[n.group] = best[n.group].or(score)
			}
		}
	}
	return list.Without(edges, func(e *edge) bool {
		hasBetterRival := isWhole[e.from.group] && scores[e] != best[e.to.group]
		return hasBetterRival || scores[e] != best[e.from.group]
	})
}

func compareWithSnapshot(g *group, specs []*Spec, snapshot *node) (score likeSnapshot, mayBe bool) {
	if slices.ContainsFunc(specs, (*Spec).isSnapshot) || areDistinct(model.Hinted, g, snapshot.group) {
		return score, false
	}
	own, name := aliasOf(g, specs[0].Cluster, specs), words.Of(snapshot.spec.Cluster)
	if site, found := g.site(func(site Site) bool { return site.Kind != Made }); found {
		own.words = append(own.words, words.Of(site.Name)...)
	}
	sharedWords := list.Filter(name, func(word string) bool { return slices.Contains(own.words, word) })
	shared := sharedPools(specs, snapshot.spec)
	isRuledOut := own.isRuledOutBy([]segment{{words: name, isClusterFolder: true}})
	return likeSnapshot{len(sharedWords), shared}, shared > 0 && !isRuledOut
}

func sharedPools(specs []*Spec, snapshot *Spec) (count int) {
	for _, spec := range specs {
		count += len(list.Filter(spec.Pools, func(pool *model.Pool) bool {
			return slices.ContainsFunc(snapshot.Pools, func(seen *model.Pool) bool { return pools.Describes(pool, seen) })
		}))
	}
	return count
}

// whySnapshotIsIncomplete names a group that the autoscaler may start, and that neither was seen nor is in the files.
func (c *Cluster) whySnapshotIsIncomplete(snapshot *Spec) string {
	for _, name := range snapshot.Snapshot.AtZero {
		unseen := &model.Pool{Object: model.Object{Name: name}}
		// GKE puts the cluster's name first.
		isIt := func(pool *model.Pool) bool {
			isNamedSo := strings.HasSuffix("-"+name, "-"+pool.Name) || pools.Describes(pool, unseen)
			return isNamedSo && pool.Seen == model.NotSeen
		}
		if !slices.ContainsFunc(c.Pools, isIt) {
			return "the autoscaler may start " + name + ", which no snapshot has seen with a node"
		}
	}
	return ""
}

// identity is what a workload in the files and a resident have in common.
type identity struct{ kind, namespace, name string }

func identityOf(object model.Object) identity {
	if object.Kind == "Application" { // what it deploys does not tell its namespace
		object.Namespace = ""
	}
	return identity{object.Kind, object.Namespace, object.Name}
}

// sighting is that of something in one cluster.
type sighting struct {
	cluster *Cluster
	at      model.Span
}

// observing holds what the snapshots show of the files.
type observing struct {
	residents map[identity][]sighting
	// isAmbiguous holds for what is deployed in several ways, such as by two overlays. Any of them may be the resident.
	isAmbiguous map[identity]bool
	// neighbours holds where the objects of each site, or of each folder of plain files, were seen.
	neighbours map[Site][]sighting
	// paths holds the clusters whose deployers take each path.
	paths map[string][]sighting
}

func with(all []sighting, more ...sighting) []sighting {
	for _, each := range more {
		if !slices.ContainsFunc(all, func(other sighting) bool { return other.cluster == each.cluster }) {
			all = append(slices.Clip(all), each)
		}
	}
	return all
}

func (o Origin) neighbourhood() Site {
	return cmp.Or(o.Site, Site{Kind: Plain, Name: path.Dir(o.Outermost())})
}

func (t *Topology) prepareSightings() {
	o := observing{map[identity][]sighting{}, map[identity]bool{}, map[Site][]sighting{}, map[string][]sighting{}}
	for _, c := range t.Clusters {
		for _, w := range c.Residents {
			for _, id := range []identity{identityOf(w.Object), identityOf(w.Resident.Deployer)} {
				anywhere := identity{id.kind, "", id.name} // for a manifest without a namespace
				o.residents[id] = with(o.residents[id], sighting{c, w.Span})
				o.residents[anywhere] = with(o.residents[anywhere], sighting{c, w.Span})
			}
		}
		for _, spec := range c.snapshots() {
			for _, each := range spec.Snapshot.Deployers {
				o.paths[each.Path] = with(o.paths[each.Path], sighting{c, each.Span})
			}
		}
	}
	delete(o.residents, identity{})
	if t.observing = o; len(o.residents) == 0 {
		return
	}
	type route struct {
		site Site
		file string
	}
	routes := map[identity]route{}
	for _, each := range t.Deployments {
		id, way := identityOf(*each.Object), route{each.Site, each.Outermost()}
		if t.sampleFolder(each.Origin) == "" {
			routes[id] = cmp.Or(routes[id], way)
			o.isAmbiguous[id] = o.isAmbiguous[id] || routes[id] != way
		}
	}
	for _, each := range t.Deployments {
		near := each.neighbourhood()
		o.neighbours[near] = with(o.neighbours[near], t.runsAs(each.Origin, *each.Object)...)
	}
}

// runsAs returns where a resident can only be this object of the files.
func (t *Topology) runsAs(origin Origin, object model.Object) []sighting {
	id := identityOf(object)
	if len(t.residents[id]) == 0 || t.isAmbiguous[id] || t.sampleFolder(origin) != "" {
		return nil
	}
	segments := t.workloadFolders.segments(origin, false)
	return list.Without(t.residents[id], func(each sighting) bool {
		return t.aliases[slices.Index(t.Clusters, each.cluster)].isRuledOutBy(segments)
	})
}

// seenIn returns the clusters in which an object was seen to be deployed, and what shows it. w may be nil.
func (t *Topology) seenIn(origin Origin, w *model.Workload) ([]sighting, string) {
	file := origin.Outermost()
	// A chart or an overlay below a path need not be what is deployed from there.
	isDeployedAsItIs := origin.Site.Kind == Plain && len(origin.Entries) == 0
	if strings.HasPrefix(strings.ToLower(path.Base(file)), "kustomization") && t.paths[path.Dir(file)] != nil {
		return t.paths[path.Dir(file)], "was seen to deploy " + path.Dir(file)
	}
	for dir := path.Dir(file); isDeployedAsItIs && dir != "." && source.Under(dir, "."); dir = path.Dir(dir) {
		if t.paths[dir] != nil {
			return t.paths[dir], "was seen to deploy " + dir
		}
	}
	if w != nil {
		if seen := t.runsAs(origin, w.Object); seen != nil {
			return seen, "was seen to run it"
		}
	}
	if origin.Site.Kind == Plain {
		return nil, ""
	}
	return t.neighbours[origin.Site], "was seen to run what " + origin.Site.Name + " deploys"
}

func clustersOf(all []sighting) []*model.Cluster {
	return list.Map(all, func(each sighting) *model.Cluster { return each.cluster.Cluster })
}
