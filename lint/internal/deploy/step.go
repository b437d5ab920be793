package deploy

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/model"
)

// Step is one piece of the walk: the start of a root, the rendering of an edge, or the following of a deployer.
// What it gives is kept in the memo, while its files and the answers to its inquiry stay the same.
type Step struct {
	*render.Step
	site
	leads
	walker  *walker
	inquiry *inquiry
}

// site is where a step takes place.
type site struct {
	// To is where the deployer itself goes.
	To Target
	// edge is nil at a root.
	edge *Edge
	// beside finds the objects in the deployer's own source. It may be nil.
	beside search
}

var atRoot = memo.KeyOf("root")

// way returns the key of the edges that lead there.
func (at site) way() memo.Key {
	if at.edge == nil {
		return atRoot
	}
	return at.edge.way
}

// leads are what a step adds to the graph.
type leads struct {
	deployers []deployer
	next      []*Edge
	links     []topology.Link
	// misses are what the deployer has to wait for. All else is then dropped.
	misses []wanted
}

// deployer is an object that a driver reads, with its key.
type deployer struct {
	// object is a function so that the memo decodes it only when it is to be followed anew.
	object func() render.Object
	driver int
	key    memo.Key
}

func (w *walker) deployerOf(object render.Object) deployer {
	return deployer{func() render.Object { return object }, w.Drivers.indexOf(object.Document), w.Session.KeyOf(object)}
}

// Deploy adds an edge.
func (s *Step) Deploy(job render.Job, to Target) {
	edge, inputs := &Edge{Job: job, To: to}, job.Inputs
	edge.Inputs = nil
	edge.way = s.KeyOf(edge, s.way())
	edge.key, edge.render = s.KeyOf(inputs, edge.way), inputs.Render
	s.next = append(s.next, edge)
}

// Bootstraps records that one destination installs the Flux that deploys another.
func (s *Step) Bootstraps(from, to Destination, at model.Span) {
	s.links = append(s.links, topology.Link{From: from, To: to, Reason: topology.Bootstraps, At: at})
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
	job.Inputs = nil
	s.next = append(s.next, &Edge{Job: job, To: to, Absent: []*render.Absent{absent}})
}

// Once is render.Once for work that needs a step. It may not ask what is deployed.
func Once[T any](s *Step, key string, work func(*Step) T) T {
	return render.Once(s.Session, key, func(session *render.Session) T {
		return work(&Step{Step: &render.Step{Session: session}, walker: s.walker, inquiry: &inquiry{walker: s.walker}})
	})
}

// Given is a deployer that something other than an engine gives, such as a block of Terraform.
type Given struct {
	render.Object
	To Destination
}

// Follow implements Deployer.
func (a Given) Follow(s *Step) {
	s.To, s.Used, s.deployers = Target{Destination: a.To}, []string{a.File()}, []deployer{s.walker.deployerOf(a.Object)}
}

// renderEdge renders the step's edge, and sets the deployers in it apart.
func (s *Step) renderEdge() {
	if s.To.Kind == Configured {
		s.Cluster = s.To.Name
	}
	s.edge.render(s.Step, s.edge.Job)
	if s.Find == nil {
		s.Find = referredAmong(s.Objects)
	}
	s.Objects = slices.DeleteFunc(s.Objects, func(object render.Object) bool {
		isDeployer := s.walker.Drivers.Reads(object.Document) && object.Release == nil && !object.Fragment
		if isDeployer {
			object.Maker = object.Maker.WithoutSettings()
			s.deployers = append(s.deployers, s.walker.deployerOf(object))
		}
		return isDeployer
	})
}

// referredAmong returns the Finder for an engine that has none of its own, or nil if there is nothing to find.
func referredAmong(objects []render.Object) render.Finder {
	var docs []document.Document
	for _, object := range objects {
		if render.IsReferred(object.Kind) && !object.Fragment {
			docs = append(docs, object.Document)
		}
	}
	if len(docs) == 0 {
		return nil
	}
	return render.Among(docs)
}
