package inventory

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// InRevision reports whether a file is the root's own, or in a submodule that it pins.
func (r *Result) InRevision(name string) bool {
	submodule, _ := r.Tree.Pinned(name)
	return r.Tree.IsFile(name) || submodule != ""
}

// Supposing returns the workloads under the paths, with other clusters in the place of some. It shares the root.
func (r *Result) Supposing(edited map[*model.Cluster]*model.Cluster) *Result {
	replace := func(clusters []*model.Cluster) []*model.Cluster {
		return list.Map(clusters, func(c *model.Cluster) *model.Cluster { return cmp.Or(edited[c], c) })
	}
	retie := func(tie *model.Tie) {
		tie.Candidates, tie.Clusters = replace(tie.Candidates), replace(tie.Clusters)
		tie.Otherwise = replace(tie.Otherwise)
	}
	other := &Result{
		Root: r.Root, Inventory: r.Inventory, Clusters: r.Clusters, Skipped: r.Skipped, plan: r.plan,
		edges: map[*model.Workload]*deploy.Edge{},
	}
	copies := map[*model.Workload]*model.Workload{}
	copyOf := func(w *model.Workload) *model.Workload {
		if copies[w] == nil {
			copies[w] = new(*w)
			other.edges[copies[w]] = r.edges[w]
			retie(&copies[w].Tie)
		}
		return copies[w]
	}
	other.Inventory.Clusters, other.Inventory.Workloads = replace(r.Inventory.Clusters), list.Map(r.Workloads(), copyOf)
	other.Inventory.Residents = list.Map(r.Inventory.Residents, copyOf)
	for _, each := range r.Unrendered {
		retie(&each.Tie)
		each.Parts = list.Map(each.Parts, copyOf)
		other.Unrendered = append(other.Unrendered, each)
	}
	return other
}

// With reads the same work tree again, for a trial, as if some files had other bytes. The caller closes it.
func (r *Result) With(ctx context.Context, files map[string][]byte) (*Result, error) {
	options := r.Options
	options.Unsaved = source.Unsaved{}
	maps.Copy(options.Unsaved, r.Options.Unsaved)
	for name, text := range files {
		options.Unsaved[r.OnDisk(name)] = text
	}
	return r.reopen(ctx, options, true)
}

// LeavesOutFiles reports whether the root has files that were not read, since the paths stand alone.
func (r *Result) LeavesOutFiles() bool { return r.standsAlone && !r.IsOnlyNamed() }

// Whole reads all of the root, whatever the paths. The caller closes it.
func (r *Result) Whole(ctx context.Context) (*Result, error) {
	options := r.Options
	options.Everything = true
	return r.reopen(ctx, options, r.request.Trial)
}

func (r *Result) reopen(ctx context.Context, options workspace.Options, trial bool) (*Result, error) {
	options.Progress, options.Warm = nil, r.Warm
	root, err := workspace.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	again, err := Read(ctx, root, Request{KeepManifests: r.request.KeepManifests, Trial: trial})
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return again, nil
}
