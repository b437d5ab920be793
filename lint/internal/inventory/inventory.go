// Package inventory reads all that a run is about, once, and gives each workload its clusters.
//
// The config and the flags are turned into a plan (plan.go): a list of inputs, such as the root's files, piped
// manifests or another checkout, and the places where the user says that pools are. Package reader turns each input
// into objects. Those give the facts (facts.go) from which package topology makes clusters and ties. Last, each
// workload gets what admission adds to it in its cluster (admission.go).
package inventory

import (
	"context"
	"errors"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Request says what to keep of a root.
type Request struct {
	// KeepManifests keeps whole objects in the inventory.
	KeepManifests bool
	// Trial keeps every object, to tell what a fix changes.
	Trial bool

	// isEarlier is set for the earlier side of a comparison.
	isEarlier bool
	// narrowing, unless it is zero, repeats what another revision decided.
	narrowing reader.Narrowing
	// cameLater reports whether a file is on disk only because the revision that is read is an earlier one. It may be nil.
	cameLater func(name string) bool
}

// Result is what a run has read. Only At changes it. File names in it are relative to the root.
type Result struct {
	*workspace.Root
	Inventory model.Inventory
	// Clusters tells what the inventory's clusters were made from, in the same order.
	Clusters []*topology.Cluster
	// Unrendered holds the releases and sources whose pods are not in the inventory.
	Unrendered []Unrendered
	Table      placement.Table
	Files      int
	Skipped    []model.Skipped
	// PassedOver holds the dependencies and test data under the paths.
	PassedOver []reader.PassedOver
	// Wanted holds the remote sources that the files name, fetched or not. One may be there twice.
	Wanted []render.Ref
	// Objects holds all that the root deploys, if it was read for a trial.
	Objects []reader.Object

	request Request
	edges   map[*model.Workload]*deploy.Edge
	plan    *plan
	// standsAlone is set when only the files under the paths were read.
	standsAlone bool
	// ahead is the base, if it was read already, until At hands it over.
	ahead *Result
}

// Unrendered is a release or a source that is deployed, and whose pods are not known.
type Unrendered struct {
	*render.Absent
	Edge *deploy.Edge
	// Parts are the workloads of the inventory that were told from its values, by their shape.
	Parts []*model.Workload
	Tie   model.Tie
}

// Read reads a root. It fails if the config or a flag names something that is not there.
func Read(ctx context.Context, root *workspace.Root, request Request) (*Result, error) {
	readRoot := read
	if root.Options.Base.Rev != "" && !root.HasPipes() {
		readRoot = readWithBase
	}
	result, err := readRoot(ctx, root, request)
	if err == nil && len(result.plan.unmet) > 0 {
		return nil, result.plan.unmet[0]
	}
	return result, err
}

func read(ctx context.Context, root *workspace.Root, request Request) (*Result, error) {
	p, err := makePlan(root, request)
	if err != nil {
		return nil, err
	}
	r := &Result{Root: root, request: request, plan: p}
	all, shared := &reader.Contents{}, r.sharedRequest()
	for _, each := range p.inputs {
		contents, err := each.read(ctx, shared)
		if err != nil {
			return nil, err
		}
		all.Add(contents)
	}
	p.checkPlaces(all)
	all.DropStale(func(file string) bool { return root.LiveAt(file) != nil })
	for _, each := range p.terraformPlans {
		each.replaceRoot(all)
	}
	solved := topology.Solve(p.facts(all))
	if err := p.checkPipedTo(solved); err != nil {
		return nil, err
	}
	r.take(all, solved)
	return r, nil
}

// sharedRequest holds what is the same for all inputs.
func (r *Result) sharedRequest() reader.Request {
	return reader.Request{
		KeepManifests: r.request.KeepManifests, Trial: r.request.Trial,
		Memo: r.MemoFor(r.request.Trial), Workers: &r.Workers,
		Progress: r.Options.Progress, RenderLimit: r.Config.RenderLimit,
		VarFiles: r.plan.varFiles, Shapes: r.plan.shapes, Settings: r.plan.renderSettings(),
		Wanted: func(wanted []render.Ref) { r.Wanted = append(r.Wanted, wanted...) },
	}
}

// take gives each thing that was read its clusters.
func (r *Result) take(all *reader.Contents, solved *topology.Topology) {
	r.Clusters, r.Files, r.Objects, r.standsAlone = solved.Clusters, all.Files, all.Objects, all.StandsAlone
	r.Inventory = model.Inventory{
		Clusters:   list.Map(solved.Clusters, func(c *topology.Cluster) *model.Cluster { return c.Cluster }),
		TaintLists: all.TaintLists, Unread: append(all.Unread, r.plan.idleShapes()...), Manifests: all.Manifests,
		Losses: all.Losses, Suppressions: append(all.Suppressions, r.Config.Ignore...), MissingSeparators: all.MissingSeparators,
	}
	for _, class := range all.RuntimeClasses {
		if class.Origin.Site.Kind != topology.Observed { // nobody can edit it there
			r.Inventory.RuntimeClasses = append(r.Inventory.RuntimeClasses, class.RuntimeClass)
		}
	}
	for _, read := range all.Workloads {
		read.Tie = solved.Tie(read.Origin(), read.Workload)
	}
	r.Inventory.Workloads = parallel.Map(all.Workloads, indexAdmission(all.Companions, solved).admit)
	r.edges = map[*model.Workload]*deploy.Edge{}
	parts := map[*render.Absent][]*model.Workload{}
	r.Inventory.Workloads = placement.WithPartners(r.Inventory)
	for i, read := range all.Workloads {
		w := r.Inventory.Workloads[i]
		if read.Edge != nil {
			r.edges[w] = read.Edge
		}
		if read.PartOf != nil {
			parts[read.PartOf] = append(parts[read.PartOf], w)
		}
	}
	for _, edge := range all.Graph.Edges {
		for _, absent := range edge.Absent {
			unseen := absent.Object
			unseen.Namespace = edge.Route.Namespace
			r.Inventory.Unseen = append(r.Inventory.Unseen, unseen)
			r.Unrendered = append(r.Unrendered, Unrendered{
				Absent: absent, Edge: edge, Parts: parts[absent], Tie: solved.Tie(edge.OriginOf(absent), nil),
			})
		}
	}
	r.Inventory.Residents = residentsInNoFile(&r.Inventory)
	if r.standsAlone || len(r.Streams()) > 0 {
		r.Inventory.Unseen = append(r.Inventory.Unseen, model.Object{Name: "what this run did not read"})
	}
	r.PassedOver = list.Filter(all.PassedOver, func(over reader.PassedOver) bool { return r.Selects(over.File) })
	r.Skipped = r.skipped(all.Skipped, solved.Unused)
}

func (r *Result) skipped(all []model.Skipped, unused []topology.Unused) []model.Skipped {
	ofSpec := func(each topology.Unused) model.Skipped { return model.Skipped{File: each.Source, Reason: each.Why} }
	all = append(all, list.Distinct(list.Map(unused, ofSpec))...)
	for _, name := range list.Filter(r.Paths(), r.Config.Exclude.Match) {
		all = append(all, model.Skipped{File: name, Reason: "the config excludes it"})
	}
	isShown := func(each model.Skipped) bool { return r.Selects(each.File) && !r.plan.reads(each.File) }
	return slices.Concat(list.Filter(all, isShown), r.Unmatched, r.plan.unmatched)
}

func (p *plan) checkPipedTo(solved *topology.Topology) error {
	name := p.Options.Cluster
	names := list.Map(solved.Clusters, func(c *topology.Cluster) string { return c.Name })
	switch {
	case name == "":
		return nil
	case len(p.Streams()) == 0:
		return errors.New("--cluster is for piped manifests: give the path -, or tie files to a cluster under workloads in " +
			config.FileName)
	case !slices.Contains(names, name):
		return errors.New("--cluster: " + config.Unknown("cluster", name, names))
	}
	return nil
}

// Workloads returns the workloads under the paths.
func (r *Result) Workloads() []*model.Workload {
	return list.Filter(r.Inventory.Workloads, func(w *model.Workload) bool {
		return r.Selects(w.Span.File) || slices.ContainsFunc(w.Entries, r.UnderPaths)
	})
}

// EdgeOf returns the edge that deploys a workload, or nil for one in a plain file.
func (r *Result) EdgeOf(w *model.Workload) *deploy.Edge { return r.edges[w] }
