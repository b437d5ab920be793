// Package pools reads node pools from the formats in which teams keep them.
//
// Each document is matched against the table of formats, by its kind and API group or else by its shape. The format's
// reader drafts pools (package poolspec), and gives a Declaration: some pools of one cluster, and whether there may be
// more. Which declarations form a cluster is decided elsewhere; ResolveMachines and ResolveGPUTaints then finish what
// depends on the whole cluster.
//
// Small formats are rows in this package. Those with rules of their own are in karpenter, talos, tf and scripts.
package pools

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
)

// Read returns the pools of documents that are deployed together.
func Read(docs []document.Document) Found { return ReadAmongFiles(docs, nil) }

// ReadAmongFiles is Read for specs that may name other files.
func ReadAmongFiles(docs []document.Document, readFile FileReader) Found {
	var found Found
	for _, doc := range docs {
		if format := formatOf(doc); format != nil && !format.Optional {
			r := poolspec.Reading{
				Document: doc, All: docs, ReadFile: readFile, Format: format, Found: &found,
				Declaration: &poolspec.Declaration{Source: doc.File()},
			}
			format.Read(&r)
			r.Finish()
		}
	}
	return found
}

// Declaration is what one spec says about one cluster.
type Declaration = poolspec.Declaration

// Found is what a set of documents says about pools.
type Found = poolspec.Found

// FileReader returns the text of a file that a spec names, if it is there.
type FileReader = poolspec.FileReader

type paths = poolspec.Paths

// InValues returns the specs that a chart's values hold whole, as maps or as texts, for the chart to pass on.
func InValues(values *document.Node) (specs []document.Document) {
	switch {
	case values.Get("apiVersion").Present() && values.Get("kind").Present():
		specs = document.New(values)
	case strings.Contains(values.Scalar().Text, "apiVersion:"):
		specs, _ = document.ParseEmbedded(values) // a template may not parse until it is rendered
	default:
		for _, item := range values.List() {
			specs = append(specs, InValues(item)...)
		}
		for _, field := range values.Entries() {
			specs = append(specs, InValues(field.Value)...)
		}
	}
	return list.Filter(specs, func(doc document.Document) bool { return doc.Kind != "" && Concerns(doc) })
}
