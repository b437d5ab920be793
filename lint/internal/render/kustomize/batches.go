package kustomize

import (
	"bytes"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// kustomize compares each object with every other, so a large build is cut into batches. A batch holds some files
// and all that they need, which makes each of its objects what it is in the whole build.
// With 1,000 applications in one kustomization, batches take a tenth of the CPU time.
const (
	batchSize = 12
	// largeBuild is the number of files from which batches pay.
	largeBuild = 48
	// unitCost is what a unit costs by itself, in comparisons.
	unitCost = 100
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

// costOf estimates the time of a build: each unit is read and patched, and is compared with every other.
func costOf(units int) int { return units * (unitCost + units) }

// batchesOf covers the units in their order. It returns nil if the batches would cost more than the whole.
func batchesOf(units []*unit, top *unit) []batch {
	var batches []batch
	covered, cost := batch{}, 0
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
		cost += costOf(len(b))
		if cost >= costOf(len(units)) {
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
func (all *sources) buildInBatches(r *render.Session, top *kustomization, wrapperText []byte) ([]worker.File, bool) {
	if len(all.resources) < largeBuild {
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
			return all.serve(r, wrapperText, name)
		}
		result, err := r.Try(foreseeing(r, serve, roots), serve)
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
