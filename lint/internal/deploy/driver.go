package deploy

import (
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// Driver follows one kind of deployer: a document that deploys a chart or a folder.
type Driver struct {
	Reads func(document.Document) bool
	// AsRoot describes a deployer in a plain file, for when nothing deploys that file.
	AsRoot func(*render.Session, document.Document) Root
	// Follow adds the deployer's edges to the step.
	Follow func(*Step, render.Object)
}

// Root is a deployer as a root of the graph.
type Root struct {
	To   Target
	Rank render.Rank
	// Covers holds the folders of the tree that it deploys.
	Covers []string
	// Lists holds the files of the tree that it is sure to use.
	Lists []string
	// HasOpenPath is that of render.Candidate.
	HasOpenPath bool
	// Bootstrap is a root of its own that the document declares, whatever deploys the document. It may be nil.
	Bootstrap Deployer
}

// Drivers is a table of drivers.
type Drivers []Driver

// Reads reports whether a document is a deployer.
func (d Drivers) Reads(doc document.Document) bool { return d.indexOf(doc) >= 0 }

func (d Drivers) indexOf(doc document.Document) int {
	return slices.IndexFunc(d, func(each Driver) bool { return each.Reads(doc) })
}

// Picked returns a map with some entries of another, under new names.
func Picked(from *document.Node, names map[string]string) *document.Node {
	result := document.NewMap(from.Scalar().Span)
	for _, theirs := range slices.Sorted(maps.Keys(names)) {
		if value := from.Get(theirs); value.Present() {
			result.Put(model.Literal(names[theirs]), value)
		}
	}
	return result
}

// OneOrMany returns a list's items, or anything else that is there as a list of one.
func OneOrMany(node *document.Node) []*document.Node {
	if node.Present() && !node.Is(model.List) {
		return []*document.Node{node}
	}
	return node.List()
}
