// Package deploy works out what deploys what, and to where.
//
// A deployer is an object that deploys a chart or a folder: an Application, a HelmRelease, a helmfile. A driver, each
// in its own folder, turns one into edges of the graph. An edge is a source, its inputs and a destination.
//
// Walk starts at the roots, which are the deployers and sources that nothing else deploys. It tries the candidates by
// render.Rank, and drops each that an earlier render has used. From a root it goes down level by level: an engine
// renders each edge's source, the deployers in the output give the next level, and all other objects are read. The
// edges of a level are rendered in parallel, and taken in order. An edge that was walked is not walked again, and a
// cycle ends with a note.
//
// A deployer may name a ConfigMap, a Secret or a source that is deployed later. It then waits, and is followed again
// once nothing else is left to render. If the object has still not come, it goes on without it.
package deploy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/model"
)

// Destination is where things are deployed together.
type Destination = model.Destination

// The kinds of Destination.
const (
	Folder     = model.FolderDestination
	Named      = model.NamedDestination
	Configured = model.ConfiguredDestination
)

// InFolder returns the destination of a folder or file, by its shown name.
func InFolder(name string) Destination { return model.InFolder(name) }

// Target is a destination as one edge knows it.
type Target struct {
	Destination
	// IsCluster is set when the destination is known to be exactly one cluster.
	IsCluster bool
}

// Edge says that a deployer, the job's Owner, sends a source to a destination.
type Edge struct {
	// The job's Inputs are in render, which is nil if no engine can render its source.
	render.Job
	To Target
	// Parent is the edge whose source holds the deployer. It is nil at a root of the graph.
	Parent *Edge
	// Absent holds the parts of the source whose pods are not known.
	Absent []*render.Absent

	render func(*render.Step, render.Job)
	// way is the key of the edge and those above it, and key that with its inputs.
	way, key memo.Key
}

// Destination returns where the edge leads. A nil edge leads to no known one.
func (e *Edge) Destination() Destination {
	if e == nil {
		return Destination{}
	}
	return e.To.Destination
}

// Owners returns that of the edge and those above it, nearest first. A nil edge has none.
func (e *Edge) Owners() (owners []model.Object) {
	for ; e != nil; e = e.Parent {
		if e.Owner.Kind != "" {
			owners = append(owners, e.Owner)
		}
	}
	return owners
}

// localSpan returns the nearest place in the user's own files through which the edge's source is deployed.
func (e *Edge) localSpan() model.Span {
	for ; e != nil; e = e.Parent {
		if at := cmp.Or(e.Owner.Span, e.Source.At); !at.IsZero() && !source.IsRemote(at.File) {
			return at
		}
	}
	return model.Span{}
}

// Graph is what is deployed where. The zero Graph is empty.
type Graph struct {
	Edges []*Edge
	Links []topology.Link

	clusters map[Destination]bool
}

// Add appends edges.
func (g *Graph) Add(edges ...*Edge) {
	g.Edges = append(g.Edges, edges...)
	for _, edge := range edges {
		if edge.To.IsCluster {
			if g.clusters == nil {
				g.clusters = map[Destination]bool{}
			}
			g.clusters[edge.To.Destination] = true
		}
	}
}

// IsCluster reports whether a destination is known to be exactly one cluster.
func (g *Graph) IsCluster(destination Destination) bool { return g.clusters[destination] }

// Clusters returns the destinations for which IsCluster holds, by name.
func (g *Graph) Clusters() []Destination {
	return slices.SortedFunc(maps.Keys(g.clusters), func(a, b Destination) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
}

// Origin returns how an object in a file comes to the edge's destination.
func (e *Edge) Origin(entries []string, file string) topology.Origin {
	origin := topology.Origin{Site: e.Destination(), Entries: entries, File: file, InLoneChart: e != nil && e.IsLoneChart()}
	for ; e != nil; e = e.Parent {
		// Flux's bootstrap says less than what it deploys.
		isBootstrap := e.Parent == nil && e.To.IsCluster && !origin.Deployer.IsZero() && e.Source.Dir == e.To.Name
		if e.Owner.Kind != "" && !e.IsLoneChart() && !isBootstrap {
			origin.Deployer = e.Owner.Span
		}
	}
	return origin
}

// OriginOf returns how a part of the edge's source whose pods are not known comes to its destination.
func (e *Edge) OriginOf(absent *render.Absent) topology.Origin {
	return e.Origin(absent.Entries, absent.Span.File)
}
