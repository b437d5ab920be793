package deploy

import (
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/model"
)

// Driver follows one kind of deployer: a document that deploys a chart or a folder.
type Driver struct {
	Reads func(document.Document) bool
	// AsRoot describes a deployer in a plain file, for when nothing deploys that file.
	AsRoot func(*render.Session, document.Document) Root
	// Follow adds the deployer's edges to the step.
	Follow func(*Step, render.Object)
}

// Root is a deployer as a root of the graph.
type Root struct {
	To   Target
	Rank render.Rank
	// Covers holds the folders of the tree that it deploys.
	Covers []string
	// Lists holds the files of the tree that it is sure to use.
	Lists []string
	// Bootstrap is a root of its own that the document declares, whatever deploys the document. It may be nil.
	Bootstrap Deployer
}

// Drivers is a table of drivers.
type Drivers []Driver

// Reads reports whether a document is a deployer.
func (d Drivers) Reads(doc document.Document) bool { return d.of(doc) != nil }

func (d Drivers) of(doc document.Document) *Driver {
	for i := range d {
		if d[i].Reads(doc) {
			return &d[i]
		}
	}
	return nil
}

// Step collects what the rendering of one edge gives, and the edges of the deployers in that.
type Step struct {
	*render.Step
	// To is where the deployer itself goes.
	To Target

	walker *walker
	edge   *Edge
	next   []*Edge
	links  []topology.Link
	// beside finds the objects in the deployer's own source.
	beside  render.Finder
	misses  []wanted
	waiting []waiter
}

// Deploy adds an edge.
func (s *Step) Deploy(job render.Job, to Target) {
	s.next = append(s.next, &Edge{Job: job, To: to, Parent: s.edge})
}

// Bootstraps records that one destination installs the Flux that deploys another.
func (s *Step) Bootstraps(from, to Destination, at model.Span) {
	s.links = append(s.links, topology.Link{From: from, To: to, Reason: topology.Bootstraps, At: at})
}

// Given is a deployer that something other than an engine gives, such as a block of Terraform.
type Given struct {
	render.Object
	To Destination
}

// Follow implements Deployer.
func (a Given) Follow(s *Step) {
	s.To, s.beside = Target{Destination: a.To}, render.Among(nil)
	s.Used = append(s.Used, a.File())
	s.walker.follow(s, a.Object)
}

// CannotDeploy adds an edge whose source cannot be rendered, with a note.
func (s *Step) CannotDeploy(job render.Job, to Target, doubt model.Doubt) {
	doubt = s.Unfetched(doubt, job.Source.Remote)
	s.NoteDoubt(doubt)
	s.Refused(job, to, doubt)
}

// Refused is CannotDeploy for a doubt that has been reported.
func (s *Step) Refused(job render.Job, to Target, doubt model.Doubt) {
	absent := &render.Absent{Object: job.Owner, Entries: job.Route.Entries, Doubt: doubt}
	s.next = append(s.next, &Edge{Job: job, To: to, Parent: s.edge, Absent: []*render.Absent{absent}})
}

// Picked returns a map with some entries of another, under new names.
func Picked(from *document.Node, names map[string]string) *document.Node {
	result := document.NewMap(from.Scalar().Span)
	for _, theirs := range slices.Sorted(maps.Keys(names)) {
		if value := from.Get(theirs); value.Present() {
			result.Put(model.Literal(names[theirs]), value)
		}
	}
	return result
}

// OneOrMany returns a list's items, or anything else that is there as a list of one.
func OneOrMany(node *document.Node) []*document.Node {
	if node.Present() && !node.Is(model.List) {
		return []*document.Node{node}
	}
	return node.List()
}
