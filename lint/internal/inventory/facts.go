package inventory

import (
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// facts returns what the files and the config say of clusters. It adds the pools that the config itself holds.
func (p *plan) facts(all *reader.Contents) topology.Facts {
	facts := topology.Facts{
		Links: append(seenLinks(all), all.Graph.Links...), Ungrouped: p.Options.Ungrouped,
		Clusters: all.Graph.Clusters(), Unread: all.UnreadClusters, RuntimeClasses: all.RuntimeClasses,
		TaintLists: all.TaintLists, Machines: p.Config.Machines, Piped: p.Streams(), PipedTo: p.Options.Cluster,
		Named: list.Map(p.namedPaths(), func(each model.Value) string { return each.Text }),
	}
	for _, each := range p.Config.Clusters {
		entry := topology.Entry{
			Name: each.Name.Text, At: p.inConfig(each.Name.Span), Open: each.Open, FeatureGates: each.FeatureGates,
			FromPattern: each.IsMatch(),
		}
		if paths := p.workloadsOf(each); len(paths) > 0 {
			entry.Takes = paths.Match
		}
		facts.Entries = append(facts.Entries, entry)
		all.AddInline(each.Inline, topology.Listing{Cluster: entry.Name, Index: len(each.Pools) + 1})
	}
	facts.Specs, facts.Deployments = all.Specs, make([]topology.Deployment, 0, len(all.Workloads))
	for _, w := range all.Workloads {
		facts.Deployments = append(facts.Deployments, topology.Deployment{Origin: w.Origin(), Object: &w.Object})
	}
	for _, edge := range all.Graph.Edges {
		for _, absent := range edge.Absent {
			facts.Deployments = append(facts.Deployments, topology.Deployment{Origin: edge.OriginOf(absent), Object: &absent.Object})
		}
	}
	return facts
}
