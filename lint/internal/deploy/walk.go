package deploy

import (
	"cmp"
	"fmt"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// maxDepth ends a chain of deployers in which each makes a new one.
const maxDepth = 32

// Request says what may be deployed. Its file names are those of the tree.
type Request struct {
	Session *render.Session
	Drivers Drivers
	Engines []render.Engine
	// Marked holds the files that an engine marks.
	Marked []string
	// Deployers are the plain documents that a driver reads.
	Deployers []document.Document
	// Declared are the deployers that are no documents. Each is a root of the graph.
	Declared []Deployer
	// Referred holds, by kind, the plain files with objects for which render.IsReferred holds.
	Referred map[string][]string
	// Emit gets each object with the edge that deploys it, from one goroutine and in a stable order.
	Emit func(*Edge, render.Object)
}

// Deployer is a deployer that follows itself, such as a Terraform block or an entry of the config.
type Deployer interface{ Follow(*Step) }

// Result is what is left to say once every object is emitted. Its file names are those of positions.
type Result struct {
	Graph Graph
	// Used holds the files that are judged through a render.
	// Unbuilt holds those of builds that failed, and of unused components.
	Used, Unbuilt map[string]bool
	Unread        []model.Unread
}

type walker struct {
	Request
	Result
	walked     map[edgeKey]bool
	unresolved []string
	index      index
	waiting    []waiter
	// generated holds what kustomizations generate, once it is asked for.
	generated map[Reference]bool
}

// Walk renders everything once, from the roots of the graph down.
func Walk(request Request) (Result, error) {
	w := &walker{
		Request: request, Result: Result{Used: map[string]bool{}, Unbuilt: map[string]bool{}},
		walked: map[edgeKey]bool{},
	}
	w.index.finders, w.index.givenUp = map[Destination][]render.Finder{}, map[wanted]bool{}
	for _, pending := range w.candidatesByRank() {
		for len(pending) > 0 {
			var roots []*candidate
			roots, pending = w.nextRoots(pending)
			if err := w.descend(roots); err != nil {
				return Result{}, err
			}
		}
	}
	return w.Result, nil
}

// Handled implements render.Seen.
func (w *walker) Handled(file string) bool { return w.Used[file] || w.Unbuilt[file] }

// Unresolved implements render.Seen.
func (w *walker) Unresolved() []string { return w.unresolved }

// descend walks everything below some roots, level by level.
func (w *walker) descend(roots []*candidate) error {
	edges, err := w.steps(len(roots), func(i int, s *Step) { w.start(s, roots[i]) })
	for err == nil && len(edges)+len(w.waiting) > 0 {
		if len(edges) == 0 {
			edges, err = w.resume()
			continue
		}
		level := w.admit(edges)
		edges, err = w.steps(len(level), func(i int, s *Step) { w.render(s, level[i]) })
	}
	return err
}

// steps runs steps side by side, takes their output in order, and returns their edges.
func (w *walker) steps(count int, run func(int, *Step)) (next []*Edge, err error) {
	const batchSize = 64 // so that few rendered objects are held at a time
	for first := 0; first < count; first += batchSize {
		batch := make([]Step, min(batchSize, count-first))
		parallel.Each(w.Session.Context, len(batch), func(i int) {
			batch[i] = Step{Step: &render.Step{Session: w.Session}, walker: w}
			run(first+i, &batch[i])
		})
		if err := w.Session.Context.Err(); err != nil {
			return nil, err
		}
		for _, s := range batch {
			if s.Err != nil {
				return nil, s.Err
			}
			w.take(s)
			next = append(next, s.next...)
		}
	}
	return next, nil
}

func (w *walker) take(s Step) {
	edge := s.edge
	if edge == nil { // a root has no edge above it, and may give fragments all the same
		edge = &Edge{To: s.To}
	}
	s.StandIn(edge.localSpan())
	edge.Absent = append(edge.Absent, s.Absent...)
	if s.Find != nil {
		w.index.finders[s.To.Destination] = append(w.index.finders[s.To.Destination], s.Find)
	}
	w.waiting = append(w.waiting, s.waiting...)
	w.Graph.Links = append(w.Graph.Links, s.links...)
	for _, object := range s.Objects {
		w.Emit(edge, object)
	}
	for _, file := range s.Used {
		w.Used[file] = true
	}
	for _, file := range s.Unbuilt {
		w.Unbuilt[file] = true
	}
	w.Unread = append(w.Unread, s.Unread...)
	w.unresolved = append(w.unresolved, s.Unresolved...)
}

// render renders an edge's source, and follows the deployers in it.
func (w *walker) render(s *Step, edge *Edge) {
	s.edge, s.To = edge, edge.To
	if edge.To.Kind == Configured {
		s.Cluster = edge.To.Name
	}
	edge.Inputs.Render(s.Step, edge.Job)
	rendered := s.Objects
	if s.Find == nil {
		s.Find = referredAmong(rendered)
	}
	s.Objects, s.beside = nil, s.Find
	for _, object := range rendered {
		if w.Drivers.Reads(object.Document) && object.Release == nil && !object.Fragment {
			w.follow(s, object)
		} else {
			s.Objects = append(s.Objects, object)
		}
	}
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

// admit adds the edges that are new to the graph, and returns those of them that are to be rendered.
func (w *walker) admit(edges []*Edge) (level []*Edge) {
	for _, edge := range edges {
		key := edge.key()
		switch why := edge.cycle(); {
		case edge.Parent != nil && edge.Parent.identity() == edge.identity(), w.walked[key] && why == "":
			continue // a deployer that manages itself is usual, and so is one that is reached twice
		case why != "":
			doubt := render.Unplaced(render.Cycle, edge.Owner.Span, why)
			doubt.Remedy = model.Advice("deploy it from one place, which it does not deploy itself")
			edge.Absent = []*render.Absent{{Object: edge.Owner, Entries: edge.Route.Entries, Doubt: doubt}}
			w.Unread = append(w.Unread, model.Unread{Doubt: doubt})
		case edge.Inputs != nil:
			level = append(level, edge)
		}
		w.walked[key] = true
		w.Graph.Add(edge)
	}
	return level
}

// identity is the same for the edges by which one deployer sends one source to one place.
type identity struct {
	to                         Destination
	kind, namespace, name, dir string
	at                         model.Span
}

func (e *Edge) identity() identity {
	at := e.Source.At
	at.Derived = false
	return identity{
		e.To.Destination, e.Owner.Kind, e.Owner.Namespace, e.Owner.Name, cmp.Or(e.Source.Dir, e.Source.Name), at,
	}
}

type edgeKey struct {
	identity
	route string
}

// key tells apart the routes to a release too, since each may give it other values.
func (e *Edge) key() edgeKey {
	if !e.Source.IsChart {
		return edgeKey{identity: e.identity()}
	}
	return edgeKey{e.identity(), fmt.Sprint(e.Route.Namespace, e.Route.Entries, e.Route.Via)}
}

// cycle says how the edge leads back to itself, or returns "".
func (e *Edge) cycle() string {
	own, depth := e.identity(), 0
	for above := e.Parent; above != nil; above = above.Parent {
		if above.identity() == own {
			return fmt.Sprintf("%s is in a cycle: it deploys %s, which deploys it again", e.Owner.Title(),
				e.Parent.Owner.Title())
		}
		depth++
	}
	if depth >= maxDepth {
		return fmt.Sprintf("%s lies below %d other deployers, as in a cycle", e.Owner.Title(), depth)
	}
	return ""
}
