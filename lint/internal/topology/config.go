package topology

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
)

// claim returns the entries of the config that take each spec. found holds the clusters that the files alone give.
func (s *solver) claim(specs []*Spec, found []*Cluster) map[*Spec][]*Entry {
	claims := map[*Spec][]*Entry{}
	for i := range s.Entries {
		entry := &s.Entries[i]
		taken := s.listedBy(entry, specs, found)
		if len(taken) == 0 {
			taken = s.adoptedBy(entry, found)
		}
		taken = append(taken, list.Filter(specs, entry.deploys)...)
		for _, spec := range taken {
			if !slices.Contains(claims[spec], entry) {
				claims[spec] = append(claims[spec], entry)
			}
		}
	}
	return claims
}

// listedBy returns the specs under an entry's pools.
func (s *solver) listedBy(entry *Entry, specs []*Spec, found []*Cluster) (taken []*Spec) {
	var byPlace [][]*Spec
	for _, spec := range specs {
		for _, listing := range s.listings[spec] {
			if listing.Cluster == entry.Name {
				byPlace = append(byPlace, make([][]*Spec, max(0, listing.Index+1-len(byPlace)))...)
				byPlace[listing.Index] = append(byPlace[listing.Index], spec)
			}
		}
	}
	for _, there := range byPlace {
		taken = append(taken, entry.oneRoute(s.ofCluster(entry.Name, there, found))...)
	}
	return taken
}

// ofCluster narrows the specs at one path to those of the cluster with a name, and the loose ones, if there is one.
func (s *solver) ofCluster(name string, specs []*Spec, found []*Cluster) []*Spec {
	isThere := map[*Spec]bool{}
	for _, spec := range specs {
		isThere[spec] = true
	}
	there := func(c *Cluster) []*Spec { return list.Filter(c.Specs, func(spec *Spec) bool { return isThere[spec] }) }
	found = list.Filter(found, func(c *Cluster) bool { return len(there(c)) > 0 })
	own := list.Filter(found, func(c *Cluster) bool { return c.Name == name })
	if len(own) == 0 {
		own = list.Filter(found, func(c *Cluster) bool { return c.isCalled(name) })
	}
	if len(own) == 0 && len(list.Filter(specs, (*Spec).isSnapshot)) > 1 { // they cannot all be meant
		return list.Without(specs, (*Spec).isSnapshot)
	}
	if len(own) == 0 {
		return specs
	}
	chosen := there(own[0])
	defaultIsListed := slices.ContainsFunc(s.Entries, func(other Entry) bool { return other.Name == DefaultName })
	for _, c := range found {
		if c.Name == DefaultName && !defaultIsListed {
			chosen = append(chosen, there(c)...)
		}
	}
	return chosen
}

// oneRoute keeps, of a file that several overlays deploy, the copies that go the way of the entry's workloads.
func (e *Entry) oneRoute(specs []*Spec) []*Spec {
	hasOwnCopy := map[string]bool{}
	for _, spec := range list.Filter(specs, e.takes) {
		hasOwnCopy[spec.Source] = true
	}
	return list.Filter(specs, func(spec *Spec) bool { return !hasOwnCopy[spec.Source] || e.takes(spec) })
}

// adoptedBy returns the specs for an entry that lists none: those of its name, or all if it is the only cluster.
func (s *solver) adoptedBy(entry *Entry, found []*Cluster) (taken []*Spec) {
	own := list.Filter(found, func(c *Cluster) bool { return c.isCalled(entry.Name) })
	areSeveral := len(list.Filter(found, func(c *Cluster) bool { return c.snapshots() != nil })) > 1
	if len(own) == 0 && len(s.Entries) == 1 && !entry.FromPattern && !areSeveral {
		own = found
	}
	for _, c := range own {
		for _, spec := range c.Specs {
			if len(s.listings[spec]) == 0 || s.isGiven(spec) {
				taken = append(taken, spec)
			}
		}
	}
	return taken
}

// deploys reports whether a spec is deployed with the entry's workloads, as Karpenter's pools often are.
func (e *Entry) deploys(spec *Spec) bool {
	if spec.Destination.Kind == Configured {
		return spec.Destination.Name == e.Name
	}
	isOthers := spec.Cluster != "" && spec.Cluster != e.Name
	return spec.isSyncedPart() && !isOthers && len(spec.Listings) == 0 && e.takes(spec)
}

func (e *Entry) takes(spec *Spec) bool {
	return e.Takes != nil && (e.Takes(spec.Source) || slices.ContainsFunc(spec.Entries, e.Takes))
}

// entriesOf returns the clusters to which the config sends an object. A base belongs to the clusters of the overlays
// that use it, so its own path counts last.
func (t *Topology) entriesOf(origin Origin) []*Cluster {
	if origin.Site.Kind == Configured {
		return list.Filter(t.configured, func(c *Cluster) bool { return c.entry.Name == origin.Site.Name })
	}
	for i := 0; len(t.configured) > 0 && i <= len(origin.Entries); i++ {
		file := origin.File
		if i < len(origin.Entries) {
			file = origin.Entries[i]
		}
		takesIt := func(c *Cluster) bool { return c.entry.Takes != nil && c.entry.Takes(file) }
		if clusters := list.Filter(t.configured, takesIt); clusters != nil {
			return clusters
		}
	}
	return nil
}
