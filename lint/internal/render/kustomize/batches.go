package kustomize

import (
	"bytes"
	"iter"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// kustomize compares each object with every other, so a large build is cut into batches. A batch holds some files
// and all that they need, which makes each of its objects what it is in the whole build.
// With 1,000 applications in one kustomization, batches take a tenth of the CPU time.
const (
	batchSize = 12
	// leastCost is what a small file costs by itself, in comparisons. A larger one costs one for every bytesPerCost.
	leastCost    = 80
	bytesPerCost = 8
)

// batch is a set of units.
type batch map[*unit]bool

func (b batch) add(u *unit) {
	if !b[u] {
		b[u] = true
		for _, needed := range u.needs {
			b.add(needed)
		}
	}
}

func costOfFile(r *render.Session, name string) int {
	return max(leastCost, len(r.Text(name))/bytesPerCost)
}

// costOf estimates the time of a build: each unit is read and patched, and is compared with every other.
func costOf(units iter.Seq[*unit]) (cost int) {
	count := 0
	for u := range units {
		cost, count = cost+u.cost, count+1
	}
	return cost + count*count
}

// comparesMuch reports whether the comparisons are enough of a build that it may pay to relate its files.
func (all *sources) comparesMuch(r *render.Session) bool {
	reading := 0
	for _, each := range all.resources {
		reading += costOfFile(r, each.name)
	}
	return 2*len(all.resources)*len(all.resources) > reading
}

// batchesOf covers the units in their order. It returns nil if the batches would cost more than the whole.
func batchesOf(units []*unit, top *unit) []batch {
	var batches []batch
	covered, cost, whole := batch{}, 0, costOf(slices.Values(units))
	for next := 0; next < len(units); {
		b := batch{}
		b.add(top)
		for taken := 0; taken < batchSize && next < len(units); next++ {
			if !covered[units[next]] {
				b.add(units[next])
				taken++
			}
		}
		for u := range b {
			covered[u] = true
		}
		if cost += costOf(maps.Keys(b)); cost >= whole {
			return nil
		}
		batches = append(batches, b)
	}
	return batches
}

// root returns a kustomization without the resources and replacements that are outside the batch.
func (b batch) root(u *unit) *document.Node {
	root := u.root.Copy()
	for field, entries := range u.entries {
		kept := document.NewList(root.Span)
		for _, each := range entries {
			if each.unit == nil || b[each.unit] {
				kept.Items = append(kept.Items, each.node)
			}
		}
		root.Put(root.Field(field).Key, kept)
	}
	return root
}

// buildInBatches returns the objects of a large build. It reports false if the build must be done whole, which is also
// how kustomize gets to word a failure.
func (all *sources) buildInBatches(r *render.Session, top *kustomization) ([]worker.File, bool) {
	if !all.comparesMuch(r) {
		return nil, false
	}
	graph := relate(r, all, top)
	if graph.entangled {
		return nil, false
	}
	var objects []worker.File
	byID, batches := map[string][]byte{}, batchesOf(graph.units, graph.top)
	for _, b := range batches {
		roots := map[string]*document.Node{}
		for u := range b {
			if u.root != nil {
				roots[u.file] = b.root(u)
			}
		}
		serve := func(name string) worker.Entry {
			if u := graph.byFile[inTree(r, name)]; u != nil && u.root != nil {
				return worker.Entry{Exists: true, Data: render.JSON(b.root(u))}
			}
			return all.serve(r, name)
		}
		result, err := r.Try(foreseeing(r, top, serve, roots), serve)
		if err != nil || result.Failure != "" {
			return nil, false
		}
		for _, object := range result.Files {
			earlier, seen := byID[object.Name]
			if !seen {
				byID[object.Name], objects = object.Data, append(objects, object)
			} else if !bytes.Equal(earlier, object.Data) { // the text names its file, so two objects share an id
				return nil, false
			}
		}
	}
	return objects, len(batches) > 0
}
