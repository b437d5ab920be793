package topology

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// What a cluster has only one of.
var (
	byEntry    = aspect{name: "entry of the config", grade: model.Declared}
	byListing  = aspect{name: "list of pools in the config", grade: model.Declared}
	byInstance = aspect{name: "resource of Terraform", grade: model.Referenced}
	byName     = aspect{name: "name in its specs", grade: model.Referenced}
	byRoot     = aspect{name: "Flux root", grade: model.Referenced}
	byAddress  = aspect{name: "name as a destination", grade: model.Referenced}
	bySnapshot = aspect{name: "snapshot", grade: model.Referenced}
	byCloud    = aspect{name: "cloud", grade: model.Referenced}
)

// byPool is the site that gives a cluster its pool of some name. Two overlays that each give one are two clusters.
func byPool(name string, spec *Spec) aspect {
	if spec.Whole {
		return aspect{pool: name, grade: model.Referenced}
	}
	return aspect{pool: name, grade: model.Hinted}
}

// forming joins the sites and specs of some facts.
type forming struct {
	*solver
	entries []Entry
	sites   map[Site]*node
	// specs are in the order of compareSpecs.
	specs []*node
	// claims holds the entries of the config that take each spec.
	claims map[*Spec][]*Entry
	// namesakes holds the specs that describe a whole cluster, by its name.
	namesakes map[string][]*node
}

// form joins specs and sites by falling grade.
func (s *solver) form(specs []*Spec, entries []Entry, claims map[*Spec][]*Entry) *forming {
	f := &forming{solver: s, entries: entries, sites: map[Site]*node{}, claims: claims, namesakes: map[string][]*node{}}
	for _, spec := range specs {
		f.addSpec(spec, len(entries) > 0)
	}
	for _, entry := range entries {
		n := f.site(Site{Kind: Configured, Name: entry.Name})
		n.group.marks[byEntry], n.group.marks[byListing] = entry.Name, "listed"
	}
	join(f.listed())
	join(f.linked(Runs))
	join(f.namingEntries())
	join(f.madeBy())
	join(f.namingClusters())
	join(f.deployedTo())
	join(f.linked(PointsAt))
	join(f.linked(Bootstraps))
	join(f.sameNames())
	join(f.tagged())
	join(f.sharingPools())
	f.hintAtLoosePools()
	return f
}

func (f *forming) site(site Site) *node {
	if f.sites[site] == nil {
		n := newNode(site, nil)
		f.sites[site] = n
		switch {
		case site.Kind == Made:
			n.group.marks[byInstance] = site.Name
		case site.Kind == Named && f.isCluster[site]:
			n.group.marks[byAddress] = site.Name
		case site.Kind == Root && f.isCluster[site]:
			n.group.marks[byRoot] = site.Name
		}
	}
	return f.sites[site]
}

func (f *forming) addSpec(spec *Spec, hasConfig bool) {
	n := newNode(Site{}, spec)
	f.specs = append(f.specs, n)
	marks := n.group.marks
	if spec.describesCluster() {
		f.namesakes[spec.Cluster] = append(f.namesakes[spec.Cluster], n)
	}
	if cloud := spec.cloud(); cloud != "" {
		marks[byCloud] = cloud
	}
	if spec.isSnapshot() { // it has its context's name, and repeats the pools of its cluster's own spec
		marks[bySnapshot] = spec.Cluster
		(&edge{from: n, to: f.site(spec.Destination), reason: Runs}).apply()
		return
	}
	if spec.Cluster != "" {
		marks[byName] = spec.Cluster
	}
	// A list of pools is complete, but for those that the cluster's own GitOps adds.
	if hasConfig && f.claims[spec] == nil && !spec.isSyncedPart() && !spec.saysOnlyOfOthers() {
		marks[byListing] = "not listed"
	}
	site, known := f.siteOf(spec)
	if !known && spec.describesCluster() {
		site, known = Site{Kind: Plain, Name: path.Dir(spec.Source)}, true
	}
	for i := 0; known && i < len(spec.Pools); i++ {
		marks[byPool(spec.Pools[i].Name, spec)] = site.Name
	}
}

// siteOf returns where a spec is deployed. A plain file belongs to the cluster in whose folder it lies.
func (s *solver) siteOf(spec *Spec) (Site, bool) {
	if spec.Destination.Kind != Plain {
		return spec.Destination, true
	}
	for _, site := range s.Clusters {
		if site.Kind == Root && !spec.Scripted && source.Under(spec.Source, site.Name) {
			return site, true
		}
	}
	folder := s.specFolders.holding(spec.Source)
	return Site{Kind: Plain, Name: folder}, folder != "" && spec.Cluster == ""
}

func (f *forming) listed() (edges []*edge) {
	for _, n := range f.specs {
		for _, entry := range f.claims[n.spec] {
			because := model.Related{Span: entry.At, Message: "takes its pools from " + n.spec.Origin().Outermost()}
			edges = append(edges, &edge{n, f.site(Site{Kind: Configured, Name: entry.Name}), listed, because})
		}
	}
	return edges
}

func (f *forming) madeBy() (edges []*edge) {
	for _, n := range f.specs {
		if n.spec.Instance != "" {
			edges = append(edges, &edge{from: n, to: f.site(Site{Kind: Made, Name: n.spec.Instance}), reason: madeBy})
		}
	}
	return edges
}

func (f *forming) namingClusters() (edges []*edge) {
	for _, n := range f.specs {
		if n.spec.Cluster == "" || n.spec.Instance != "" {
			continue
		}
		for _, other := range f.describing(n.spec.Cluster, n.spec.Root.Environment) {
			edges = append(edges, &edge{n, other, namesCluster, n.spec.says("is of cluster " + n.spec.Cluster)})
		}
	}
	return edges
}

// describing returns the specs of the clusters of a name, and of those the ones in an environment of Terraform, if
// there are any. Without such a spec, the name itself stands for the cluster.
func (f *forming) describing(name, environment string) []*node {
	all := f.namesakes[name]
	inEnvironment := func(n *node) bool { return n.spec.Root.Environment == environment }
	switch {
	case len(all) == 0:
		return []*node{f.site(Site{Kind: Named, Name: name})}
	case environment != "" && slices.ContainsFunc(all, inEnvironment):
		return list.Filter(all, inEnvironment)
	}
	return all
}

// called returns what a site means by a name. The config comes first.
func (f *forming) called(name, environment string) []*node {
	if entry := f.sites[Site{Kind: Configured, Name: name}]; entry != nil {
		return []*node{entry}
	}
	return f.describing(name, environment)
}

func (f *forming) deployedTo() (edges []*edge) {
	for _, n := range f.specs {
		site, known := f.siteOf(n.spec)
		if !known {
			continue
		}
		because := n.spec.says("gives pools to " + site.Name)
		if n.spec.Instance != "" {
			because = n.spec.says("makes the cluster in " + site.Name)
		}
		edges = append(edges, &edge{n, f.site(site), deployedTo, because})
	}
	return edges
}

var linkVerbs = map[Reason]string{Runs: "was seen to deploy ", PointsAt: "points at ", Bootstraps: "bootstraps "}

func (f *forming) linked(reason Reason) (edges []*edge) {
	ends := func(site Site, environment string) []*node {
		if site.Kind == Named {
			return f.called(site.Name, environment)
		}
		return []*node{f.site(site)}
	}
	for _, link := range list.Filter(f.Links, func(link Link) bool { return link.Reason == reason }) {
		for _, from := range ends(link.From, "") {
			for _, to := range ends(link.To, link.Environment) {
				edges = append(edges, &edge{from, to, reason, model.Related{Span: link.At, Message: linkVerbs[reason] + link.To.Name}})
			}
		}
	}
	return edges
}

// sameNames joins each site that is one cluster to the cluster whose name it has.
func (f *forming) sameNames() (edges []*edge) {
	for _, site := range f.Clusters {
		name := clusterName(site)
		for _, other := range f.called(name, "") {
			var because model.Related
			if other.site.Kind != Named || len(other.joined) > 0 { // else nothing is known of that cluster
				because.Message = site.Name + " has the name of cluster " + name
			}
			edges = append(edges, &edge{f.site(site), other, sameName, because})
		}
	}
	return edges
}

func clusterName(s Site) string {
	if s.Kind == Named {
		return words.ClusterOfContext(s.Name)
	}
	return path.Base(s.Name)
}

// tagged joins Karpenter's pools to the cluster that their discovery tag names.
func (f *forming) tagged() (edges []*edge) {
	carriers := map[string][]*node{}
	for _, n := range f.specs {
		if n.spec.describesCluster() {
			for _, tag := range slices.Compact([]string{n.spec.Cluster, cmp.Or(n.spec.DiscoveryTag, n.spec.Cluster)}) {
				carriers[tag] = append(carriers[tag], n)
			}
		}
	}
	for _, n := range f.specs {
		if tag := n.spec.DiscoveryTag; n.spec.Cluster == "" {
			for _, cluster := range carriers[tag] {
				edges = append(edges, &edge{n, cluster, discoveryTag, n.spec.says("looks for the discovery tag " + tag)})
			}
		}
	}
	return edges
}

// groups returns the groups that have a spec, in the order of their first.
func (f *forming) groups() (all []*group) {
	seen := map[*group]bool{}
	for _, n := range f.specs {
		if !seen[n.group] {
			seen[n.group], all = true, append(all, n.group)
		}
	}
	return all
}
