package reader

import (
	"context"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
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

// readEarly is what had to be read to decide on narrowing.
type readEarly struct {
	plain map[string]*Contents
	// evaluated is nil, or else is from the files in modules.
	modules   []string
	evaluated *evaluated
}

// narrowed decides what is read, before anything is rendered.
func (r Request) narrowed(ctx context.Context) (Request, readEarly) {
	narrow := r
	narrow.Narrowing, narrow.Wants = Always, func(name string) bool {
		isPlace := slices.ContainsFunc(r.Places, func(p Place) bool { return r.holds(p, name) })
		return r.Wants(name) && (r.UnderPaths(name) || isPlace)
	}
	if r.Narrowing == Always {
		return narrow, readEarly{}
	}
	if r.Narrowing != IfComplete {
		return r, readEarly{}
	}
	own := r
	own.Wants = func(name string) bool { return r.Wants(name) && r.UnderPaths(name) }
	files, found, early := own.list(), &Contents{}, readEarly{plain: map[string]*Contents{}}
	for i, part := range r.readPlain(ctx, files.plain, nil) {
		if part != nil {
			early.plain[files.plain[i]] = part
			found.Add(part)
		}
	}
	hasWorkloads := func() bool { return len(found.Workloads)+len(files.inCharts) > 0 }
	hasPools := func() bool {
		declarations := slices.Concat(found.declarations, pools.Read(found.specs).Declarations)
		return slices.ContainsFunc(declarations, func(d *pools.Declaration) bool { return len(d.Pools) > 0 })
	}
	if !hasWorkloads() || !hasPools() {
		early.modules, early.evaluated = files.modules, r.readTerraform(files.modules)
		for _, root := range list.Without(early.evaluated.roots, func(each root) bool { return each.isLibrary }) {
			found.Add(root.contents)
		}
	}
	if hasWorkloads() && hasPools() {
		return narrow, early
	}
	return r, early
}
