package topology

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Cluster is a cluster with what it was made from.
type Cluster struct {
	*model.Cluster
	Specs []*Spec

	// plainName is its name before it was told apart from others of that name.
	plainName string
	group     *group
	alias     alias
	// entry is nil unless the config has it.
	entry *Entry
	// isGiven is set if it has pools from --pools.
	isGiven bool
	// way holds, for each of its nodes, the edge that leads towards its first spec.
	way map[*node]*edge
	// guess is the like name by which it got some of its pools, if any.
	guess model.Related
}

// Topology is the solution of some facts.
type Topology struct {
	// Clusters holds those of the config, and then the others by name.
	Clusters []*Cluster
	Unused   []Unused

	*forming
	configured []*Cluster
	byGroup    map[*group]*Cluster
	tying
	observing
}

// solver holds the facts in an order of its own.
type solver struct {
	Facts
	isCluster                    map[Site]bool
	workloadFolders, specFolders clusterFolders
	// stageParents holds the folders that have a stage, such as prod, among their entries.
	stageParents map[string]bool
	// listings holds those of each spec's that mean it.
	listings map[*Spec][]Listing
	unused   []Unused
}

// Solve makes clusters from facts. It changes none of them.
func Solve(facts Facts) *Topology {
	s := &solver{Facts: facts, isCluster: map[Site]bool{}}
	s.Specs = slices.SortedFunc(slices.Values(facts.Specs), compareSpecs)
	s.Links = slices.SortedFunc(slices.Values(facts.Links), compareLinks)
	s.Clusters = slices.Compact(slices.SortedFunc(slices.Values(facts.Clusters), compareSites))
	s.Unread = slices.Sorted(slices.Values(facts.Unread))
	for _, site := range s.Clusters {
		s.isCluster[site] = true
	}
	specs, piped := s.withoutPiped(s.count())
	s.surveyFolders(specs)
	f := s.form(specs, nil, nil)
	clusters := f.clusters()
	if len(s.Entries) > 0 {
		claims := s.claim(specs, clusters)
		// The config has chosen other specs at the same path.
		isPassedOver := func(spec *Spec) bool {
			return len(s.listings[spec]) > 0 && claims[spec] == nil && !s.isGiven(spec) && !spec.isSnapshot()
		}
		f = s.form(list.Without(specs, isPassedOver), s.Entries, claims)
		clusters = f.clusters()
	}
	t := &Topology{Clusters: clusters, Unused: s.unused, forming: f, byGroup: map[*group]*Cluster{}}
	for _, c := range clusters {
		if c.Name == s.PipedTo {
			c.Specs = append(c.Specs, piped...)
		}
		c.build(facts)
		c.explain(f.anchor(c))
		t.byGroup[c.group] = c
	}
	t.configured = clusters[:len(s.Entries)]
	t.prepareTies()
	t.prepareSightings()
	t.deployRuntimeClasses()
	return t
}

// anchor returns the node that all others of a cluster are explained by.
func (f *forming) anchor(c *Cluster) *node {
	if c.entry != nil {
		return f.sites[Site{Kind: Configured, Name: c.entry.Name}]
	}
	return c.group.nodes[slices.IndexFunc(c.group.nodes, func(n *node) bool { return n.spec == c.Specs[0] })]
}

// withoutPiped takes out the piped pools that name no cluster, since they are applied with the piped workloads.
func (s *solver) withoutPiped(all []*Spec) (rest, piped []*Spec) {
	for _, spec := range all {
		if spec.Cluster == "" && s.isPiped(spec.Source) {
			piped = append(piped, spec)
		} else {
			rest = append(rest, spec)
		}
	}
	if len(rest)+len(s.Entries) == 0 {
		return piped, nil
	}
	return rest, piped
}

func (s *solver) isPiped(file string) bool { return s.PipedTo != "" && slices.Contains(s.Piped, file) }

// clusters returns a cluster for each entry of the config, and for each other group that shows one.
func (f *forming) clusters() []*Cluster {
	var configured, found []*Cluster
	for i := range f.entries {
		entry := &f.entries[i]
		c := &Cluster{plainName: entry.Name, entry: entry, group: f.sites[Site{Kind: Configured, Name: entry.Name}].group}
		for _, n := range f.specs {
			if slices.Contains(f.claims[n.spec], entry) {
				c.Specs = append(c.Specs, n.spec)
			}
		}
		c.Specs = append(c.Specs, f.unclaimed(c.group)...)
		configured = append(configured, c)
	}
	left := f.leftovers()
	for _, g := range left.named {
		specs := f.unclaimed(g)
		found = append(found, &Cluster{plainName: specs[0].Cluster, group: g, Specs: specs})
	}
	var unreadable []*Spec
	for _, each := range left.unnamed {
		// A cluster of which nothing is known would only turn every error into a note.
		if slices.ContainsFunc(each.specs, func(spec *Spec) bool { return !spec.saysOnlyOfOthers() }) {
			found = append(found, &Cluster{plainName: each.label.name, group: each.group, Specs: each.specs})
		}
		unreadable = append(unreadable, list.Filter(each.specs, f.mayBeOfAnyCluster)...)
	}
	slices.SortStableFunc(found, func(a, b *Cluster) int { return cmp.Compare(a.plainName, b.plainName) })
	all := slices.Concat(configured, found)
	for _, c := range all {
		for _, g := range left.shared {
			if slices.Contains(g.alternatives(), c.group) {
				c.Specs = append(c.Specs, f.unclaimed(g)...)
			}
		}
		if c.entry == nil {
			c.Specs = append(c.Specs, list.Filter(unreadable, func(spec *Spec) bool { return !slices.Contains(c.Specs, spec) })...)
		}
		c.isGiven = slices.ContainsFunc(c.Specs, f.isGiven)
	}
	name(all)
	return all
}

// mayBeOfAnyCluster holds for a spec that could not be read, and whose site is no known cluster.
func (f *forming) mayBeOfAnyCluster(spec *Spec) bool {
	site, known := f.siteOf(spec)
	return spec.Unreadable && (!known || !slices.ContainsFunc(f.sites[site].group.specs(), (*Spec).hasPools))
}

// name tells clusters with one name apart by their environments or sites, as in "main@infra/prod", or else by a number.
func name(clusters []*Cluster) {
	count, taken := map[string]int{}, map[string]int{}
	for _, c := range clusters {
		count[c.plainName]++
		count[c.inEnvironment()]++
	}
	for _, c := range clusters {
		name := c.plainName
		switch {
		case count[name] == 1, c.entry != nil:
		case c.Specs[0].Root.Environment != "" && count[c.inEnvironment()] == 1:
			name = c.inEnvironment()
		default:
			name = c.atSite()
		}
		taken[name]++
		if taken[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, taken[name])
		}
		c.Cluster = &model.Cluster{Name: name}
	}
}

func (c *Cluster) inEnvironment() string {
	if len(c.Specs) == 0 {
		return ""
	}
	return c.plainName + "@" + c.Specs[0].Root.Environment
}

func (c *Cluster) atSite() string {
	return c.plainName + "@" + cmp.Or(c.Specs[0].Destination.Name, path.Dir(c.Specs[0].Source))
}

// isCalled reports whether the config may mean a cluster that the files give by this name.
func (c *Cluster) isCalled(name string) bool {
	isSeenAsIt := slices.ContainsFunc(c.snapshots(), func(spec *Spec) bool { return spec.Cluster == name })
	return isSeenAsIt || name == c.plainName || name == c.inEnvironment() || name == c.atSite()
}

// VarFiles returns the tfvars files that were found for its Terraform, in the order in which they apply.
func (c *Cluster) VarFiles() (files []string) {
	for _, spec := range c.Specs {
		for _, file := range spec.Root.VarFiles {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
