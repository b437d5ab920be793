package topology

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// DefaultName is the name of a cluster that no file names.
const DefaultName = "default"

// unnamed is a group whose specs do not say which cluster they are of.
type unnamed struct {
	*group
	specs []*Spec
	label label
}

// label is equal for the unnamed groups that nothing keeps apart.
type label struct {
	name  string
	site  Site
	cloud string
}

var defaultLabel = label{name: DefaultName}

// leftovers are the groups that the config does not take.
type leftovers struct {
	named   []*group
	unnamed []unnamed
	// shared holds the pools that references lead to several clusters equally well.
	shared []*group
}

// hintAtLoosePools finds a cluster for the pools that no reference gave one. They join the sole cluster, or else the
// one with a like name. The rest form clusters of their own.
func (f *forming) hintAtLoosePools() {
	left := f.leftovers()
	if sole := left.soleCluster(); sole != nil {
		var edges []*edge
		for _, each := range left.unnamed {
			because := each.specs[0].says("names no cluster, and there is no other")
			edges = append(edges, &edge{each.nodes[0], sole.nodes[0], soleCluster, because})
		}
		join(edges)
	} else {
		join(f.likeNamed(left))
	}
	// Pools with one label may repeat a name. They are then alternatives, so no mark keeps them apart.
	first := map[label]*node{}
	for _, each := range f.leftovers().unnamed {
		first[each.label] = cmp.Or(first[each.label], each.nodes[0])
		(&edge{from: each.nodes[0], to: first[each.label], reason: soleCluster}).apply()
	}
}

func (f *forming) leftovers() (left leftovers) {
	var groups []*group
	for _, g := range f.groups() {
		switch specs := f.unclaimed(g); {
		case g.marks[byEntry] != "", len(specs) == 0:
		case f.isShared(g):
			left.shared = append(left.shared, g)
		case specs[0].Cluster != "":
			left.named = append(left.named, g)
		default:
			groups, left.unnamed = append(groups, g), append(left.unnamed, unnamed{group: g, specs: specs})
		}
	}
	repeatedPools := clashes(model.Hinted, groups...)
	severalClouds := repeatedPools[byCloud]
	maps.DeleteFunc(repeatedPools, func(each aspect, _ bool) bool { return each.pool == "" })
	folderOf := map[string]string{}
	for i, each := range left.unnamed {
		left.unnamed[i].label = f.labelOf(each, each.isMarkedIn(repeatedPools))
		if cloud := each.marks[byCloud]; severalClouds && cloud != "" && left.unnamed[i].label == defaultLabel {
			folderOf[cloud] = cmp.Or(folderOf[cloud], path.Dir(each.specs[0].Source))
			left.unnamed[i].label = label{name: folderOf[cloud], cloud: cloud}
		}
	}
	return left
}

// labelOf gives a group a label of its own if its site must be a cluster of its own.
func (f *forming) labelOf(u unnamed, repeatsPool bool) label {
	if site, found := f.clusterSite(u.group); found {
		return label{name: path.Base(site.Name), site: site}
	}
	site, found := u.site(func(Site) bool { return true })
	switch listsNodes := u.specs[0].Whole; {
	case found && site.Kind == Plain && listsNodes, found && site.Kind == Plain && repeatsPool:
		return label{name: stem(site.Name), site: site}
	case found && repeatsPool:
		return label{name: site.Name, site: site}
	}
	return defaultLabel
}

// clusterSite returns a site of the group that is known to be exactly one cluster.
func (f *forming) clusterSite(g *group) (Site, bool) {
	return g.site(func(site Site) bool { return f.isCluster[site] })
}

func (f *forming) unclaimed(g *group) []*Spec {
	return list.Filter(g.specs(), func(spec *Spec) bool { return f.claims[spec] == nil })
}

// isShared reports whether a group is no cluster itself, and may be any of several.
func (f *forming) isShared(g *group) bool {
	_, isCluster := f.clusterSite(g)
	isWhole := slices.ContainsFunc(f.unclaimed(g), func(spec *Spec) bool { return spec.Whole })
	return !isCluster && !isWhole && len(g.alternatives()) > 0
}

// soleCluster returns the one cluster that all unnamed pools can be of, or nil.
func (l leftovers) soleCluster() *group {
	byLabel := map[label]*group{}
	for _, each := range l.unnamed {
		if slices.ContainsFunc(each.specs, (*Spec).hasPools) {
			byLabel[each.label] = each.group
		}
	}
	if len(l.named) == 1 && len(byLabel) <= 1 {
		return l.named[0]
	}
	delete(byLabel, defaultLabel)
	if len(l.named) == 0 && len(byLabel) == 1 {
		return slices.Collect(maps.Values(byLabel))[0]
	}
	return nil
}

// likeNamed returns an edge for each unnamed or shared group whose path shares words with one cluster alone.
func (f *forming) likeNamed(left leftovers) (edges []*edge) {
	var named []alias
	for _, g := range left.named {
		specs := f.unclaimed(g)
		named = append(named, aliasOf(g, specs[0].Cluster, specs))
	}
	withSites := slices.Clone(named)
	for _, each := range left.unnamed {
		if site, found := f.clusterSite(each.group); found {
			withSites = append(withSites, aliasOf(each.group, site.Name, nil))
		}
	}
	try := func(g *group, among []alias) {
		spec := f.unclaimed(g)[0]
		if like, found := likeliest(f.specFolders.segments(spec.Origin(), spec.Whole), among); found {
			because := spec.says("gives pools to " + like.path + ", which is named like this cluster")
			edges = append(edges, &edge{g.nodes[0], like.group.nodes[0], likeNames, because})
		}
	}
	for _, each := range left.unnamed {
		if _, isCluster := f.clusterSite(each.group); isCluster {
			try(each.group, named)
		} else {
			try(each.group, withSites)
		}
	}
	for _, g := range left.shared {
		alternatives := g.alternatives()
		try(g, list.Filter(named, func(each alias) bool { return slices.Contains(alternatives, each.group) }))
	}
	return edges
}
