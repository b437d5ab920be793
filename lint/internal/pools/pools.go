// Package pools reads node pools from the formats in which teams keep them.
package pools

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Group is what one spec says about one cluster: some of its pools, and whether there are more.
type Group struct {
	// Cluster is the cluster's name, or "" if the spec does not tell.
	Cluster string
	Pools   []*model.Pool
	// Source is the file or folder through which the group is deployed.
	Source string
	// Whole is set when the spec describes a whole cluster.
	Whole bool
	// OpenBecause says why more pools may exist all the same.
	OpenBecause string
	// Unreadable is set when nothing is known but that a spec could not be read.
	Unreadable bool
	OnDemand   bool
	CustomDNS  bool
	// RunsKarpenter is set when the cluster's other pools are NodePools.
	RunsKarpenter bool
	Fargate       []model.FargateSelector
}

// Found is what a set of documents says about pools.
type Found struct {
	Groups     []*Group
	TaintLists []model.TaintList
	Unread     []model.Unread
}

// format is one way of writing pools.
type format struct {
	// name is the format's name in JSON output.
	name string
	// consumer names what refuses a wrong taint.
	consumer string
	groups   []string
	kinds    []string
	read     func(*reading)
}

const apiServer = "the API server"

var formats = []format{nodeFormat, karpenterFormat, provisionerFormat, eksctlFormat, ownFormat}

func (f *format) takes(doc document.Document) bool {
	return f.hasKind(doc.Kind) && slices.Contains(f.groups, doc.Group())
}

// Concerns reports whether Read needs the document.
func Concerns(doc document.Document) bool { return formatOf(doc) != nil }

func formatOf(doc document.Document) *format {
	for i := range formats {
		if formats[i].takes(doc) {
			return &formats[i]
		}
	}
	return nil
}

// LooksLikeSpec reports, without parsing, whether a text seems to define pools.
func LooksLikeSpec(chunk document.Chunk, kinds []string) bool {
	for i := range formats {
		if f := &formats[i]; slices.ContainsFunc(kinds, f.hasKind) && chunk.Mentions(f.groups...) {
			return true
		}
	}
	return false
}

func (f *format) hasKind(kind string) bool { return slices.Contains(f.kinds, kind) }

// Read returns the pools of documents that are deployed together.
func Read(docs []document.Document) Found {
	var found Found
	for _, doc := range docs {
		if format := formatOf(doc); format != nil {
			r := reading{Document: doc, format: format, found: &found, group: &Group{Source: doc.File()}}
			format.read(&r)
			r.finish()
		}
	}
	return found
}

// reading is one document being read.
type reading struct {
	document.Document
	format *format
	found  *Found
	group  *Group
	drafts []*draft
}

func (r *reading) finish() {
	if r.Template {
		r.group.OpenBecause = "a template may make more pools than it shows"
	}
	for _, each := range r.drafts {
		each.finish()
		each.Cluster = r.group.Cluster
		r.group.Pools = append(r.group.Pools, each.Pool)
	}
	if len(r.group.Pools) > 0 || r.group.Whole || r.group.OpenBecause != "" {
		r.found.Groups = append(r.found.Groups, r.group)
	}
}

// eachOf calls read for each map of a list of pools, and opens the cluster if the list may hold more.
func (r *reading) eachOf(list *document.Node, read func(*document.Node)) {
	unknown := list.Incomplete() || list.Present() && !list.Is(model.List)
	for _, item := range list.List() {
		if item.Is(model.Map) {
			read(item)
		} else {
			unknown = true
		}
	}
	if unknown {
		r.group.OpenBecause = "a list of pools cannot be read in full"
	}
}
