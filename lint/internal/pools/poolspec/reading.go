// Package poolspec holds what the readers of all formats share.
//
// A Reading is one document or Terraform block. Its reader starts a Draft for each pool, and fills it in this order:
// what the spec declares, then what the platform adds, which never overrides that. Most formats only give a Layout,
// the paths to a pool's parts. What the files do not tell becomes a gap, and never a default. Finish marks the labels
// of other platforms' pools as absent, and keeps the Declaration.
package poolspec

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// FileReader returns the text of a file that a spec names, if it is there.
type FileReader func(file string) (text []byte, found bool)

// Reading is one document or Terraform block being read.
type Reading struct {
	document.Document
	// All holds the documents that it may refer to.
	All []document.Document
	// ReadFile is nil if it has no files around it.
	ReadFile    FileReader
	Format      *Format
	Found       *Found
	Declaration *Declaration
	Drafts      []*Draft

	// These are set for Terraform. fallbackName is the block's address.
	TerraformRoot *terraform.Root
	Block         *terraform.Block
	FallbackName  model.Value
	// Cluster is the body of the resource that makes the cluster, if the root surely has it.
	Cluster *document.Node
}

// Fork returns a reading of the same document with a new declaration, which is kept only if finish is called.
func (r *Reading) Fork(cluster string) *Reading {
	other := *r
	other.Declaration, other.Drafts = &Declaration{Source: r.Declaration.Source, Cluster: cluster}, nil
	return &other
}

// Finish completes the drafts, and keeps the declaration if it says anything.
func (r *Reading) Finish() {
	declaration := r.Declaration
	if r.Template || slices.ContainsFunc(r.Drafts, (*Draft).hasPlaceholder) {
		declaration.MorePools = model.OpenBecause("a template may make more pools than it shows")
	}
	for _, each := range r.Drafts {
		each.finish()
		each.Cluster = declaration.Cluster
		declaration.Pools = append(declaration.Pools, each.Pool)
	}
	hasSettings := declaration.CustomDNS || declaration.VirtualNodes || declaration.RunsKarpenter ||
		len(declaration.Fargate) > 0
	configuresCluster := declaration.Instance != "" && hasSettings
	if len(declaration.Pools) > 0 || declaration.Whole || declaration.MorePools.Exists() || configuresCluster {
		r.Found.Declarations = append(r.Found.Declarations, declaration)
	}
}

// EachOf calls read for each map in a list of pools. If the list is not fully known, it notes that more pools may exist.
func (r *Reading) EachOf(list *document.Node, read func(*document.Node)) {
	isNoList := list.Present() && !list.Is(model.List)
	unknown := list.Incomplete() || isNoList
	for _, item := range list.List() {
		if item.Is(model.Map) {
			read(item)
			continue
		}
		unknown = true
		if r.Block != nil {
			r.NewPool(r.FallbackName).UnknownNodes(item.Value)
		}
	}
	if unknown {
		r.Declaration.MorePools = model.OpenBecause("a list of pools cannot be read in full")
	}
}

// Nearest returns a document that passes a test, and prefers one in the same file.
func (r *Reading) Nearest(holds func(document.Document) bool) (found *document.Node) {
	for _, doc := range r.All {
		isNearer := found == nil || doc.File() == r.File()
		if holds(doc) && isNearer {
			found = doc.Root
		}
	}
	return found
}

// Find returns the object with a name, in the document's own namespace.
func (r *Reading) Find(group, kind, name string) *document.Node {
	namespace := r.Object().Namespace
	return r.Nearest(func(doc document.Document) bool {
		return doc.Is(group, kind) && doc.Object().Name == name && doc.Object().Namespace == namespace
	})
}

// InSameFile returns a document of a kind in the same file, or nil.
func (r *Reading) InSameFile(kind string) *document.Node {
	return r.Nearest(func(doc document.Document) bool { return doc.Kind == kind && doc.File() == r.File() })
}

// Label returns a label of the document's object, or "" if it is not known.
func (r *Reading) Label(key string) string {
	if value := r.Root.Get("metadata", "labels", key).Scalar(); value.Known() {
		return value.Text
	}
	return ""
}

// FileStem names a pool whose file gives it no name.
func (r *Reading) FileStem() model.Value {
	name := path.Base(r.File())
	return model.Literal(strings.TrimSuffix(name, path.Ext(name)))
}

// Scratch returns a reading of which nothing is kept.
func (r *Reading) Scratch() *Reading {
	scratch := r.Fork("")
	scratch.Found = &Found{}
	return scratch
}

// NoPools is the reader of a document that only others refer to.
func NoPools(*Reading) {}

// BlocksOf returns nested blocks, also the one that the JSON syntax writes without a list.
func BlocksOf(node *document.Node) []*document.Node {
	if node.Is(model.Map) || node.Is(model.Hole) {
		return []*document.Node{node}
	}
	return node.List()
}

// MayBeOn reports whether a boolean is true or unknown.
func MayBeOn(node *document.Node) bool { return node.Scalar().True() || node.Is(model.Hole) }

// Input returns a module's input, which is unknown if the map that would hold it may hold more.
func Input(spec *document.Node, name string) *document.Node {
	if found := spec.Get(name); found != nil || !spec.Incomplete() {
		return found
	}
	return document.NewScalar(model.Hole, spec.Text, spec.Span)
}
