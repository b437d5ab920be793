package reader

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// walk adds what the drivers and engines deploy. plain holds the contents of the plain files.
func (r Request) walk(files listing, plain []*Contents, declared []deploy.Deployer, into *Contents) (deploy.Result, error) {
	request := deploy.Request{
		Session: r.session, Drivers: drivers, Engines: engines, Marked: files.marked,
		Declared: slices.Concat(r.Releases, declared), Referred: referredIn(files, plain),
	}
	for _, part := range plain {
		request.Deployers = append(request.Deployers, part.deployers...)
	}
	objects := objectReader{r.only(Request{}), into, map[string]*routedSpecs{}}
	result, err := deploy.Walk(request, objects)
	into.Losses = slices.DeleteFunc(into.Losses, r.session.IsReadElsewhere)
	for _, key := range slices.Sorted(maps.Keys(objects.routes)) {
		into.addPools(objects.routes[key].read())
	}
	for _, edge := range result.Graph.Edges {
		for _, absent := range edge.Absent {
			if absent.HidesPools {
				into.unreadablePools(absent.Doubt.Span.File, edge.Destination())
			}
		}
	}
	for _, unread := range result.Unread {
		into.unread(unread)
	}
	into.Add(&Contents{Graph: result.Graph})
	return result, err
}

// objectReader implements deploy.Reader.
type objectReader struct {
	request Request
	into    *Contents
	routes  map[string]*routedSpecs
}

func (o objectReader) Read(session *render.Session, edge *deploy.Edge, objects []render.Object) *Contents {
	return o.request.through(session).noticingShapes(func(r Request) *Contents {
		all := &Contents{}
		for _, object := range objects {
			contents := r.as(deployment{
				destination: edge.Destination(), edge: edge, Route: object.Route,
				absent: object.Absent, losses: object.Losses, fragment: object.Fragment,
			}).readObject(object)
			if len(contents.specs) > 0 {
				all.routed = append(all.routed, routedSpecs{Route: object.Route, absent: object.Absent, specs: contents.specs})
				contents.specs = nil
			}
			all.Add(contents)
		}
		return all
	})
}

func (o objectReader) Take(edge *deploy.Edge, contents *Contents) {
	for i := range contents.Workloads {
		contents.Workloads[i].Edge = edge
	}
	for _, each := range contents.routed {
		key := fmt.Sprintf("%s\n%s\n%t", edge.To.Name, strings.Join(each.Entries, "\n"), each.absent != nil)
		o.routes[key] = cmp.Or(o.routes[key], &routedSpecs{Route: each.Route, absent: each.absent, edge: edge})
		o.routes[key].specs = append(o.routes[key].specs, each.specs...)
	}
	o.into.Add(o.request.markShapes(contents))
}

// routedSpecs come by one route. They may refer to each other, so they are read together.
type routedSpecs struct {
	render.Route
	edge *deploy.Edge
	// absent is the chart in whose values they are, if any.
	absent *render.Absent
	specs  []document.Document
}

func (route *routedSpecs) read() pools.Found {
	found := pools.Read(route.specs)
	if route.Maker.IsChart() {
		doubtUnknownFields(found.TaintLists)
	}
	for _, declaration := range found.Declarations {
		declaration.Destination, declaration.Entries = route.edge.Destination(), route.Entries
		declaration.Synced = slices.ContainsFunc(route.edge.Owners(), isOfController)
		declaration.InLoneChart = route.edge.IsLoneChart()
		if route.absent != nil {
			doubtUnrendered(declaration, route.absent.Doubt)
		}
		if len(route.Doubts) > 0 && !declaration.MorePools.Exists() {
			declaration.MorePools = model.OpenBecause("its pools were rendered only in part")
		}
	}
	return found
}

// doubtUnrendered marks the pools that are written in the values of a chart that is not at hand.
func doubtUnrendered(declaration *pools.Declaration, absent model.Doubt) {
	absent.Why, absent.Allows = "it is read from the values of a chart that is not at hand", model.Warning
	for _, pool := range declaration.Pools {
		pool.Doubts = append(pool.Doubts, absent)
	}
}

func doubtUnknownFields(lists []model.TaintList) {
	for _, list := range lists {
		for i, oddity := range list.Oddities {
			if oddity.Kind == model.UnknownField || oddity.Kind == model.Misplaced || oddity.Kind == model.Misspelled {
				list.Oddities[i].Doubts = slices.Concat(oddity.Doubts, []model.Doubt{model.DroppedByHelm})
			}
		}
	}
}

// referredIn returns, by kind, the plain files with objects that others may name.
func referredIn(files listing, plain []*Contents) map[string][]string {
	referred := map[string][]string{}
	for i, part := range plain {
		for _, kind := range part.referred {
			referred[kind] = append(referred[kind], files.plain[i])
		}
	}
	return referred
}

func (r Request) readObject(object render.Object) *Contents {
	contents := &Contents{}
	switch {
	case object.Release != nil:
		reader := workloads.Reader{Shapes: r.Shapes, Rendered: object.Rendered}
		r.addWorkloads(contents, object.Document, *object.Release, reader.Read(object.Document, *object.Release))
		if object.Absent != nil {
			contents.specs = pools.InValues(object.Root)
		}
	case object.Fragment && drivers.Reads(object.Document):
		r.addWorkloads(contents, object.Document, object.Object(), r.shaped(object.Document))
	default:
		r.extract(contents, object.Document)
	}
	return contents
}
