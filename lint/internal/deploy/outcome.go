package deploy

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// Reader turns rendered objects into something small enough to keep.
type Reader[T any] interface {
	// Read may run in any goroutine, and may depend only on its arguments and the session's settings.
	// Its result must not hold the edge.
	Read(*render.Session, *Edge, []render.Object) T
	// Take gets each result with its edge, from one goroutine and in a stable order.
	Take(*Edge, T)
}

// outcome is what the memo keeps of a step.
type outcome[T any] struct {
	// The output has no Objects, which were read into contents.
	render.Output
	contents T
	to       Target
	leads
}

// done is a step that has ended.
type done[T any] struct {
	outcome[T]
	at site
	// deployer is set if it has to wait.
	deployer deployer
}

// edgeOrRoot returns the step's edge. A root has none above it, and may give fragments all the same.
func edgeOrRoot(edge *Edge, to Target) *Edge {
	if edge == nil {
		return &Edge{To: to}
	}
	return edge
}

// step does a step, or takes its outcome from the memo, and then follows the deployers that it gives.
func (w walk[T]) step(at site, key memo.Key, work func(*Step)) []done[T] {
	asked := &inquiry{walker: w.walker, at: at}
	own := memo.DoAsking(w.Session.Memo, w.Session.Tree, key, asked.keyOf, func(view *source.Tree) outcome[T] {
		session := w.Session.Through(view)
		s := &Step{Step: &render.Step{Session: session}, site: at, walker: w.walker, inquiry: asked}
		work(s)
		if len(s.misses) > 0 {
			return outcome[T]{leads: s.leads}
		}
		edge := edgeOrRoot(at.edge, s.To)
		s.StandIn(edge.localSpan())
		contents := w.reader.Read(session, edge, s.Objects)
		s.Objects = nil
		s.Unread = list.Distinct(s.Unread) // generated Applications, and a helmfile's environments, repeat each other
		return outcome[T]{s.Output, contents, s.To, s.leads}
	})
	deployers := own.deployers
	own.deployers = nil
	steps := append(make([]done[T], 0, 1+len(deployers)), done[T]{outcome: own, at: at})
	below := site{own.to, at.edge, w.searchOf(own.Find)}
	for _, each := range deployers {
		steps = append(steps, w.follow(below, each))
	}
	return steps
}

func (w walk[T]) follow(at site, d deployer) done[T] {
	key := w.Session.KeyOf(at.To, d.key, at.way(), w.bootstrapKey)
	step := w.step(at, key, func(s *Step) { w.Drivers[d.driver].Follow(s, d.object()) })[0]
	if len(step.misses) > 0 {
		step.deployer = d
	}
	return step
}

// take adds what a step gave to the result, and returns its edges.
func (w walk[T]) take(step *done[T]) []*Edge {
	if len(step.misses) > 0 {
		isFolder := func(edge *Edge) bool { return !edge.Source.IsChart }
		isRelease := len(step.next) > 0 && !slices.ContainsFunc(step.next, isFolder)
		w.waiting = append(w.waiting, waiter{step.deployer, step.at, step.misses, isRelease})
		return nil
	}
	edge := edgeOrRoot(step.at.edge, step.to)
	edge.Absent = append(edge.Absent, step.Absent...)
	if step.Find != nil {
		w.index.finders[step.to.Destination] = append(w.index.finders[step.to.Destination], step.Find)
	}
	w.Graph.Links = append(w.Graph.Links, step.links...)
	w.reader.Take(edge, step.contents)
	for _, file := range step.Used {
		w.Used[file] = true
	}
	for _, file := range step.Unbuilt {
		w.Unbuilt[file] = true
	}
	for _, name := range step.Unresolved {
		w.unresolved[name] = true
	}
	w.Unread = append(w.Unread, step.Unread...)
	for _, next := range step.next {
		next.Parent = step.at.edge
	}
	return step.next
}
