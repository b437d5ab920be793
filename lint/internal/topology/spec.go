package topology

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/model"
)

// Origin returns how the spec comes to its site.
func (s *Spec) Origin() Origin {
	return Origin{Site: s.Destination, Entries: s.Entries, File: s.Source}
}

// isRetired goes by a Terraform root, whose modules may lie anywhere.
func (s *Spec) isRetired() bool {
	if s.Root.Dir != "" {
		return words.IsRetired(s.Root.Dir + "/")
	}
	return !s.Synced && s.Origin().isRetired()
}

func (s *Spec) hasPools() bool { return len(s.Pools) > 0 }

// describesCluster holds for the spec of a whole cluster that gives its name.
func (s *Spec) describesCluster() bool { return s.Whole && s.Cluster != "" }

// isLoose holds for pools that could be added to any cluster, as Karpenter's are.
func (s *Spec) isLoose() bool { return !s.Whole && s.Cluster == "" }

func (s *Spec) isSyncedPart() bool { return s.Synced && !s.Whole && !s.ForTests }

// saysOnlyOfOthers holds for a spec that is no sign of a cluster, such as one that only says that there are more pools.
func (s *Spec) saysOnlyOfOthers() bool { return !s.hasPools() && s.isLoose() }

func (s *Spec) cloud() string {
	if s.Cloud == "" && s.hasPools() {
		return words.Cloud(string(s.Pools[0].Platform))
	}
	return words.Cloud(s.Cloud)
}

func (s *Spec) at() model.Span {
	if s.hasPools() {
		return s.Pools[0].Span
	}
	return model.Span{File: s.Source, Line: 1, Column: 1}
}

func (s *Spec) says(message string) model.Related {
	return model.Related{Span: s.at(), Message: message}
}

// rank puts first the specs that say most of their cluster.
func (s *Spec) rank() int {
	switch {
	case s.Instance != "" && s.Whole:
		return 0
	case s.Instance != "":
		return 1
	case s.isSnapshot():
		return 3
	case s.Cluster != "":
		return 2
	}
	return 4
}

func compareSpecs(a, b *Spec) int {
	if order := cmp.Or(a.rank()-b.rank(), cmp.Compare(a.Source, b.Source), a.at().Compare(b.at())); order != 0 {
		return order
	}
	return cmp.Or(
		compareSites(a.Destination, b.Destination), slices.Compare(a.Entries, b.Entries),
		cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Instance, b.Instance),
		slices.CompareFunc(a.Pools, b.Pools, func(a, b *model.Pool) int { return cmp.Compare(a.Name, b.Name) }),
	)
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
}

func compareLinks(a, b Link) int {
	return cmp.Or(compareSites(a.From, b.From), compareSites(a.To, b.To), a.At.Compare(b.At))
}
