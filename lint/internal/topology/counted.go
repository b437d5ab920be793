package topology

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
)

// Unused is a spec whose pools are in no cluster, for a reason that the user may not expect.
type Unused struct {
	*Spec
	Why string
}

const onlyScripted = "it creates pools that may not exist today; name it with --pools if they do"

// count sets aside the specs that do not count, and returns the rest.
func (s *solver) count() (counted []*Spec) {
	s.narrowListings()
	given := list.Filter(s.Specs, s.isGiven)
	isReal := func(spec *Spec) bool {
		return spec.Idle == "" && !spec.ForTests && !spec.isRetired() && spec.hasPools()
	}
	hasRealCluster := len(s.Entries) > 0 || slices.ContainsFunc(s.Specs, isReal)
	// --pools takes the place of the repository's own, but for loose ones if it has none.
	replacesLoose := slices.ContainsFunc(given, (*Spec).isLoose)
	for _, spec := range s.Specs {
		mayBeReplaced := replacesLoose || !spec.isLoose()
		isReplaced := len(given) > 0 && mayBeReplaced
		if spec.isSnapshot() { // it adds to any pools
			isReplaced = slices.ContainsFunc(given, (*Spec).isSnapshot)
		}
		yieldsToReal := spec.ForTests && hasRealCluster
		isTrialScript := spec.Scripted && words.IsTrial(spec.Source)
		isTrial := yieldsToReal || isTrialScript
		switch {
		case len(s.listings[spec]) > 0:
			counted = append(counted, spec)
		case spec.Idle != "" && spec.Root.Dir != "":
			s.setAside(spec, spec.Idle+"; name it with --pools if it is applied as it stands")
		case spec.Idle != "":
			s.setAside(spec, spec.Idle)
		case spec.isRetired() && hasRealCluster:
			s.setAside(spec, retired+"; name it with --pools if it is")
		case !isReplaced && !isTrial:
			counted = append(counted, spec)
		case spec.Scripted:
			s.setAside(spec, onlyScripted)
		}
	}
	return counted
}

func (s *solver) setAside(spec *Spec, why string) {
	if spec.Whole || spec.hasPools() {
		s.unused = append(s.unused, Unused{spec, why})
	}
}

func (s *solver) isGiven(spec *Spec) bool {
	return slices.ContainsFunc(s.listings[spec], func(each Listing) bool { return each.Cluster == "" })
}

// narrowListings takes a path that the user names for the best of the specs there. A script or a module that nothing
// calls is meant only where there is nothing else.
func (s *solver) narrowListings() {
	best := map[Listing]int{}
	for _, spec := range s.Specs {
		for _, listing := range spec.Listings {
			if spec.hasPools() {
				best[listing] = max(best[listing], spec.standing())
			}
		}
	}
	s.listings = map[*Spec][]Listing{}
	for _, spec := range s.Specs {
		s.listings[spec] = list.Filter(spec.Listings, func(each Listing) bool { return spec.standing() >= best[each] })
	}
}

func (s *Spec) standing() int {
	switch {
	case s.Idle != "":
		return 0
	case s.Scripted:
		return 1
	}
	return 2
}
