package workspace

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// Unrendered is a release or a source that is deployed, and whose pods are not known.
type Unrendered struct {
	// Object is what deploys it, or else the source itself.
	model.Object
	// Entries are the files through which it is deployed, outermost first.
	Entries []string
	Doubt   model.Doubt
	Edge    *deploy.Edge
	// Parts are the workloads of the inventory that were told from its values, by their shape.
	Parts []*model.Workload
	// Clusters and Tied are as in a workload.
	Clusters []*model.Cluster
	Tied     bool
}

// takeInventory builds the clusters, and gives each thing that was read those that it meets.
func (s *Workspace) takeInventory(contents *load.Contents) {
	ties := cluster.Build(s.Definitions, &contents.Graph, contents.RuntimeClasses)
	s.options.Memory.keepClusters(ties)
	ties.Survey(allDeployed(contents), contents.UnreadClusters)
	s.Files, s.Graph = contents.Files, contents.Graph
	s.Inventory = model.Inventory{
		Clusters: ties.Clusters, TaintLists: contents.TaintLists, Unread: contents.Unread, Manifests: contents.Manifests, Losses: contents.Losses,
		Suppressions: append(contents.Suppressions, s.Config.Ignore...), MissingSeparators: contents.MissingSeparators,
	}
	for _, class := range contents.RuntimeClasses {
		s.Inventory.RuntimeClasses = append(s.Inventory.RuntimeClasses, class.RuntimeClass)
	}
	finish := s.options.Memory.inClusters(ties, indexCompanions(contents.Companions, ties))
	s.edges = map[*model.Workload]*deploy.Edge{}
	parts := map[*render.Absent][]*model.Workload{}
	for i, read := range contents.Workloads {
		w := finish(read)
		contents.Workloads[i] = load.Workload{} // so that only one copy is held
		s.Inventory.Workloads = append(s.Inventory.Workloads, w)
		if read.Edge != nil {
			s.edges[w] = read.Edge
		}
		if read.PartOf != nil {
			parts[read.PartOf] = append(parts[read.PartOf], w)
		}
	}
	for _, edge := range s.Graph.Edges {
		for _, absent := range edge.Absent {
			item := Unrendered{Object: absent.Object, Entries: absent.Entries, Doubt: absent.Doubt, Edge: edge, Parts: parts[absent]}
			item.Clusters, item.Tied = ties.Of(originOf(absent, edge))
			s.Unrendered = append(s.Unrendered, item)
		}
	}
	for _, name := range s.paths {
		if s.excludes(name) {
			contents.Skipped = append(contents.Skipped, model.Skipped{File: name, Reason: "the config excludes it"})
		}
	}
	s.Skipped = slices.DeleteFunc(contents.Skipped, func(skipped model.Skipped) bool { return !s.Selects(skipped.File) })
	s.Skipped = append(s.Skipped, s.unmatched...)
}

func allDeployed(contents *load.Contents) []cluster.Deployed {
	all := make([]cluster.Deployed, 0, len(contents.Workloads))
	for _, w := range contents.Workloads {
		all = append(all, cluster.Deployed{Origin: w.Origin(), Object: &w.Object})
	}
	for _, edge := range contents.Graph.Edges {
		for _, absent := range edge.Absent {
			all = append(all, cluster.Deployed{Origin: originOf(absent, edge), Object: &absent.Object})
		}
	}
	return all
}

func originOf(absent *render.Absent, edge *deploy.Edge) deploy.Origin {
	return deploy.Origin{Destination: edge.Destination(), Entries: absent.Entries, File: absent.Object.Span.File}
}

// EdgeOf returns the edge that deploys a workload, or nil for one in a plain file.
func (s *Workspace) EdgeOf(w *model.Workload) *deploy.Edge { return s.edges[w] }

// inClusters returns a workload with its clusters, and with what its companions there do to it.
func inClusters(read load.Workload, ties *cluster.Ties, index companionIndex) *model.Workload {
	w := *read.Workload
	w.Clusters, w.Tied = ties.Of(read.Origin())
	w.Evidence = ties.Evidence(&w, read.Origin())
	if len(index) > 0 {
		admission.Apply(&w, index.beside(&w, read.Destination))
	}
	return &w
}
