package workspace

import (
	"iter"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/model"
)

// placedCompanion is a companion with the clusters that it may be in.
type placedCompanion struct {
	load.Companion
	clusters []*model.Cluster
	tied     bool
}

type companionIndex map[admission.Key][]placedCompanion

func indexCompanions(all []load.Companion, ties *cluster.Ties) companionIndex {
	index := companionIndex{}
	for _, companion := range all {
		clusters, tied := ties.Of(companion.Origin)
		index[companion.Key()] = append(index[companion.Key()], placedCompanion{companion, clusters, tied})
	}
	return index
}

// beside returns the finder for a workload that goes to a destination.
func (x companionIndex) beside(w *model.Workload, destination deploy.Destination) admission.Finder {
	return func(key admission.Key) iter.Seq2[admission.Companion, bool] {
		return func(yield func(admission.Companion, bool) bool) {
			for _, each := range x[key] {
				if each.mayMeet(w) && !yield(each.Companion.Companion, !each.Doubted && each.meets(w, destination)) {
					return
				}
			}
		}
	}
}

func (c placedCompanion) mayMeet(w *model.Workload) bool {
	return !c.tied || slices.ContainsFunc(c.clusters, func(theirs *model.Cluster) bool { return slices.Contains(w.Clusters, theirs) })
}

// meets reports whether the companion is wherever the workload is.
func (c placedCompanion) meets(w *model.Workload, destination deploy.Destination) bool {
	if c.Origin.Known() && c.Origin.Destination == destination {
		return true
	}
	if !c.tied {
		return len(c.clusters) <= 1 && c.Origin.Destination == destination
	}
	return !slices.ContainsFunc(w.Clusters, func(own *model.Cluster) bool { return !slices.Contains(c.clusters, own) })
}
