package reader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/tfhelm"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// walk adds what the drivers and engines deploy. plain holds the contents of the plain files.
func (r Request) walk(ctx context.Context, files listing, plain []*Contents, roots []*terraform.Root, into *Contents) (deploy.Result, error) {
	session := &render.Session{
		Files: render.Files{Tree: r.Tree, Prefix: r.Prefix}, Context: ctx, Matters: r.matters, Deploys: drivers.Reads, Progress: r.Progress,
		IsNamed: r.spellsOut, Limit: r.RenderLimit, Settings: r.Settings, Cache: r.fetchedSources(),
		PoolGroups: pools.APIGroups(),
	}
	session.Renders.Recent, session.ChecksSchemas = r.recent, r.Trial
	if !r.NoCache {
		session.Renders.Dir = session.Cache.Renders()
	}
	defer session.Close()
	request := deploy.Request{Session: session, Drivers: drivers, Engines: engines, Marked: files.marked, Declared: slices.Clone(r.Releases)}
	for _, root := range roots {
		sites := sitesOf(root)
		request.Declared = append(request.Declared, tfhelm.Releases(root, sites.of)...)
		request.Declared = append(request.Declared, r.bootstrapsOf(root, sites)...)
	}
	request.Referred = referredIn(files, plain)
	for _, part := range plain {
		request.Deployers = append(request.Deployers, part.deployers...)
	}
	// The specs that come by one route may refer to each other, so they are read together.
	type routed struct {
		deployment
		specs []document.Document
	}
	routes := map[string]*routed{}
	request.Emit = func(edge *deploy.Edge, object render.Object) {
		how := deployment{
			destination: edge.Destination(), edge: edge, Route: object.Route,
			absent: object.Absent, losses: object.Losses, fragment: object.Fragment,
		}
		contents := r.as(how).readObject(object)
		if len(contents.specs) > 0 {
			key := fmt.Sprintf("%s\n%s\n%t", how.destination.Name, strings.Join(object.Entries, "\n"), how.absent != nil)
			routes[key] = cmp.Or(routes[key], &routed{deployment: how})
			routes[key].specs = append(routes[key].specs, contents.specs...)
			contents.specs = nil
		}
		into.Add(contents)
	}
	result, err := deploy.Walk(request)
	if r.Wanted != nil {
		r.Wanted(session.Wanted())
	}
	into.Losses = slices.DeleteFunc(into.Losses, session.IsReadElsewhere)
	for _, key := range slices.Sorted(maps.Keys(routes)) {
		route := routes[key]
		found := pools.Read(route.specs)
		if route.Maker.IsChart() {
			doubtUnknownFields(found.TaintLists)
		}
		for _, declaration := range found.Declarations {
			declaration.Destination, declaration.Entries = route.destination, route.Entries
			declaration.Synced = slices.ContainsFunc(route.edge.Deployers(), func(owner model.Object) bool { return owner.Kind != "Release" })
			if route.absent != nil {
				doubtUnrendered(declaration, route.absent.Doubt)
			}
			if len(route.Doubts) > 0 && !declaration.MorePools.Exists() {
				declaration.MorePools = model.OpenBecause("its pools were rendered only in part")
			}
		}
		into.addPools(found)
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

func (r Request) fetchedSources() remote.Cache {
	return remote.Cache{Dir: remote.DefaultCache().Dir, Mirrors: r.Settings.Mirrors}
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
