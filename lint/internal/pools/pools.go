// Package pools reads node pools from the formats in which teams keep them.
package pools

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// Declaration is what one spec says about one cluster: some of its pools, and whether there are more.
type Declaration struct {
	// Cluster is the cluster's name, or "" if the spec does not tell.
	Cluster string
	// Instance tells apart the clusters that Terraform makes, which may share a name.
	Instance string
	Pools    []*model.Pool
	// Source is the file through which it is deployed.
	Source string
	// Entries are the overlays and releases through which it is deployed, if it is rendered.
	Entries []string
	// Destination is where it is deployed, if the files show that.
	Destination model.Destination
	// Synced is set when Flux or Argo CD deploys it, whatever set them up.
	Synced bool
	// Root is the Terraform root that holds it, if any.
	Root terraform.Origin
	// DiscoveryTag is the value of karpenter.sh/discovery that a cluster has, or that a pool's nodes look for.
	DiscoveryTag string
	// Cloud is the API group of a Karpenter pool's node class, if it is known. EKS Auto Mode has that of AWS.
	Cloud string
	// Whole is set when the spec describes a whole cluster.
	Whole bool
	// ForTests is set on a cluster that counts only if it is named, or the only one.
	ForTests bool
	// Scripted is set when a command makes the pools, which proves little of today. ForTests is then set too.
	Scripted bool
	// OpenBecause says why the cluster may have more pools than are declared.
	OpenBecause string
	// Unreadable is set when the spec could not be read, so that nothing else is known.
	Unreadable bool
	OnDemand   bool
	CustomDNS  bool
	// VirtualNodes is set when AKS may run pods as container instances.
	VirtualNodes bool
	// RunsKarpenter is set when the cluster's other pools are NodePools.
	RunsKarpenter bool
	Fargate       []model.FargateSelector
}

// Found is what a set of documents says about pools.
type Found struct {
	Declarations []*Declaration
	TaintLists   []model.TaintList
	Unread       []model.Unread
	Addons       []Addon
}

// Read returns the pools of documents that are deployed together.
func Read(docs []document.Document) Found { return ReadAmongFiles(docs, nil) }

// FileReader returns the text of a file that a spec names, if it is there.
type FileReader func(file string) (text []byte, found bool)

// ReadAmongFiles is Read for specs that may name other files.
func ReadAmongFiles(docs []document.Document, readFile FileReader) Found {
	var found Found
	for _, doc := range docs {
		if format := formatOf(doc); format != nil && !format.optional {
			r := reading{Document: doc, all: docs, readFile: readFile, format: format, found: &found, declaration: &Declaration{Source: doc.File()}}
			format.read(&r)
			r.finish()
		}
	}
	return found
}

// reading is one document or Terraform block being read.
type reading struct {
	document.Document
	// all holds the documents that it may refer to.
	all []document.Document
	// readFile is nil if it has no files around it.
	readFile    FileReader
	format      *format
	found       *Found
	declaration *Declaration
	drafts      []*draft

	// These are set for Terraform. fallbackName is the block's address.
	root         *terraform.Root
	block        *terraform.Block
	fallbackName model.Value
	// cluster is the body of the resource that makes the cluster, if the root surely has it.
	cluster *document.Node
}

// fork returns a reading of the same document with a new declaration, which is kept only if finish is called.
func (r *reading) fork(cluster string) *reading {
	other := *r
	other.declaration, other.drafts = &Declaration{Source: r.declaration.Source, Cluster: cluster}, nil
	return &other
}

func (r *reading) finish() {
	declaration := r.declaration
	if r.Template {
		declaration.OpenBecause = "a template may make more pools than it shows"
	}
	for _, each := range r.drafts {
		each.finish()
		each.Cluster = declaration.Cluster
		declaration.Pools = append(declaration.Pools, each.Pool)
	}
	hasSettings := declaration.CustomDNS || declaration.VirtualNodes || declaration.RunsKarpenter || len(declaration.Fargate) > 0
	configuresCluster := declaration.Instance != "" && hasSettings
	if len(declaration.Pools) > 0 || declaration.Whole || declaration.OpenBecause != "" || configuresCluster {
		r.found.Declarations = append(r.found.Declarations, declaration)
	}
}

// eachOf calls read for each map in a list of pools. If the list is not fully known, it notes that more pools may exist.
func (r *reading) eachOf(list *document.Node, read func(*document.Node)) {
	unknown := list.Incomplete() || list.Present() && !list.Is(model.List)
	for _, item := range list.List() {
		if item.Is(model.Map) {
			read(item)
			continue
		}
		unknown = true
		if r.block != nil {
			r.pool(r.fallbackName).unknownNodes(item.Value)
		}
	}
	if unknown {
		r.declaration.OpenBecause = "a list of pools cannot be read in full"
	}
}

// nearest returns a document that passes a test, and prefers one in the same file.
func (r *reading) nearest(holds func(document.Document) bool) (found *document.Node) {
	for _, doc := range r.all {
		if holds(doc) && (found == nil || doc.File() == r.File()) {
			found = doc.Root
		}
	}
	return found
}

// find returns the object with a name, in the document's own namespace.
func (r *reading) find(group, kind, name string) *document.Node {
	namespace := r.Object().Namespace
	return r.nearest(func(doc document.Document) bool {
		return doc.Is(group, kind) && doc.Object().Name == name && doc.Object().Namespace == namespace
	})
}

func (r *reading) inSameFile(kind string) *document.Node {
	return r.nearest(func(doc document.Document) bool { return doc.Kind == kind && doc.File() == r.File() })
}
