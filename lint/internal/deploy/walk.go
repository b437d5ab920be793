package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/memo"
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
}

// Deployer is a deployer that follows itself, such as a Terraform block or an entry of the config.
type Deployer interface{ Follow(*Step) }

// Result is what is left to say once every object is read. Its file names are those of positions.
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
	unresolved map[string]bool
	// bootstrappers are the plain deployers that declare a root. Each step of a driver rests on their key.
	bootstrappers []document.Document
	bootstrapKey  memo.Key
	written       search
	index         index
	waiting       []waiter
	// generated holds what kustomizations generate, once it is asked for.
	generated map[Reference]bool
}

// walk is a walker with the reader of its objects.
type walk[T any] struct {
	*walker
	reader Reader[T]
}

// Walk renders everything once, from the roots of the graph down.
func Walk[T any](request Request, reader Reader[T]) (Result, error) {
	w := walk[T]{reader: reader, walker: &walker{
		Request: request, Result: Result{Used: map[string]bool{}, Unbuilt: map[string]bool{}},
		walked: map[edgeKey]bool{}, unresolved: map[string]bool{},
	}}
	w.index.finders, w.index.givenUp = map[Destination][]render.Finder{}, map[wanted]bool{}
	ranks := w.candidatesByRank()
	w.written, w.bootstrapKey = w.searchOf(w.findWritten), w.Session.KeyOf(w.bootstrappers)
	for _, pending := range ranks {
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

// handled reports whether a file, by its shown name, was part of a render.
func (w *walker) handled(file string) bool { return w.Used[file] || w.Unbuilt[file] }

// descend walks everything below some roots, level by level.
func (w walk[T]) descend(roots []*candidate) error {
	unresolved := slices.Sorted(maps.Keys(w.unresolved))
	edges, err := w.steps(len(roots), func(i int) []done[T] { return w.start(roots[i], unresolved) })
	for err == nil && len(edges)+len(w.waiting) > 0 {
		if len(edges) == 0 {
			ready := w.resume()
			edges, err = w.steps(len(ready), func(i int) []done[T] {
				return []done[T]{w.follow(ready[i].at, ready[i].deployer)}
			})
			continue
		}
		level := w.admit(edges)
		edges, err = w.steps(len(level), func(i int) []done[T] {
			return w.step(site{To: level[i].To, edge: level[i]}, level[i].key, (*Step).renderEdge)
		})
	}
	return err
}

// steps runs steps side by side, takes what they give in order, and returns their edges.
func (w walk[T]) steps(count int, run func(int) []done[T]) (next []*Edge, err error) {
	all := make([][]done[T], count)
	parallel.Each(w.Session.Context, count, func(i int) { all[i] = run(i) })
	if err := w.Session.Context.Err(); err != nil {
		return nil, err
	}
	for _, steps := range all {
		for i := range steps {
			if steps[i].Err != nil {
				return nil, steps[i].Err
			}
			next = append(next, w.take(&steps[i])...)
		}
	}
	return next, nil
}

// admit adds the edges that are new to the graph, and returns those of them that are to be rendered.
func (w *walker) admit(edges []*Edge) (level []*Edge) {
	for _, edge := range edges {
		key := edge.routed()
		switch why := edge.cycle(); {
		case edge.Parent != nil && edge.Parent.identity() == edge.identity(), w.walked[key] && why == "":
			continue // a deployer that manages itself is usual, and so is one that is reached twice
		case why != "":
			doubt := render.Unplaced(render.Cycle, edge.Owner.Span, why)
			doubt.Remedy = model.Advice("deploy it from one place, which it does not deploy itself")
			edge.Absent = []*render.Absent{{Object: edge.Owner, Entries: edge.Route.Entries, Doubt: doubt}}
			w.Unread = append(w.Unread, model.Unread{Doubt: doubt})
		case edge.render != nil:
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
	route memo.Key
}

// routed tells apart the routes to a release too, since each may give it other values.
func (e *Edge) routed() edgeKey {
	if !e.Source.IsChart {
		return edgeKey{identity: e.identity()}
	}
	route := render.Route{Namespace: e.Route.Namespace, Entries: e.Route.Entries, Via: e.Route.Via}
	return edgeKey{e.identity(), memo.KeyOf(route)}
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
