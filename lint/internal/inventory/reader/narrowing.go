package reader

import (
	"context"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/list"
)

// Narrowing says when only the files under the paths that the user gave are read.
type Narrowing uint8

// The kinds of Narrowing. The zero one stands for Never.
const (
	Never Narrowing = iota + 1
	// IfComplete is for paths that stand alone if they hold both pools and workloads.
	IfComplete
	Always
)

// narrowed decides what is read, before anything is rendered. It returns the files that it had to parse for that.
func (r Request) narrowed(ctx context.Context) (Request, map[string]*Contents) {
	narrow := r
	narrow.Narrowing, narrow.Wants = Always, func(name string) bool {
		isPlace := slices.ContainsFunc(r.Places, func(p Place) bool { return r.holds(p, name) })
		return r.Wants(name) && (r.UnderPaths(name) || isPlace)
	}
	if r.Narrowing == Always {
		return narrow, nil
	}
	if r.Narrowing != IfComplete {
		return r, nil
	}
	own := r
	own.Wants = func(name string) bool { return r.Wants(name) && r.UnderPaths(name) }
	files, found, parsed := own.list(), &Contents{}, map[string]*Contents{}
	for i, part := range r.readPlain(ctx, files.plain, nil) {
		if part != nil {
			parsed[files.plain[i]] = part
			found.Add(part)
		}
	}
	hasWorkloads := func() bool { return len(found.Workloads)+len(files.inCharts) > 0 }
	hasPools := func() bool {
		declarations := slices.Concat(found.declarations, pools.Read(found.specs).Declarations)
		return slices.ContainsFunc(declarations, func(d *pools.Declaration) bool { return len(d.Pools) > 0 })
	}
	if !hasWorkloads() || !hasPools() {
		for _, root := range list.Without(r.evaluateTerraform(ctx, files.modules), func(root *terraform.Root) bool { return root == nil || root.Library }) {
			found.Add(r.readRoot(root))
		}
	}
	if hasWorkloads() && hasPools() {
		return narrow, parsed
	}
	return r, parsed
}
