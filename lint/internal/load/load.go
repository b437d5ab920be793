// Package load reads a tree's files, in parallel, into workloads and pools.
package load

import (
	"context"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// Request says what to read.
type Request struct {
	Tree *source.Tree
	// Prefix is the path from the root of the run to the tree. It starts every file name in the result.
	Prefix string
	// Wants picks the files to read, by their names in the tree.
	Wants func(name string) bool
	// Named is one more file that is read whatever its type.
	Named string
	// KeepManifests keeps every object whole.
	KeepManifests bool
	// ReadsStates is set where the user points at pools, which may be in a Terraform state or plan.
	ReadsStates bool
	VarFiles    []terraform.VarFile
}

// Contents is what files hold, in the order of their names.
type Contents struct {
	Files          int
	Workloads      []*model.Workload
	RuntimeClasses []*model.RuntimeClass
	Groups         []*pools.Group
	TaintLists     []model.TaintList
	Unread         []model.Unread
	Skipped        []model.Skipped
	Suppressions   []model.Suppression
	Manifests      []model.Manifest

	// clusters holds the units that are known to be one cluster.
	clusters []string
	// specs are kept whole until all are read, since one may refer to another.
	specs []document.Document
	// used holds the files that are deployed through something else, and so are not judged alone.
	used []string
}

// Add appends other contents.
func (c *Contents) Add(other *Contents) {
	c.Files += other.Files
	c.Workloads = append(c.Workloads, other.Workloads...)
	c.RuntimeClasses = append(c.RuntimeClasses, other.RuntimeClasses...)
	c.Groups = append(c.Groups, other.Groups...)
	c.TaintLists = append(c.TaintLists, other.TaintLists...)
	c.Unread = append(c.Unread, other.Unread...)
	c.Skipped = append(c.Skipped, other.Skipped...)
	c.Suppressions = append(c.Suppressions, other.Suppressions...)
	c.Manifests = append(c.Manifests, other.Manifests...)
	c.used = append(c.used, other.used...)
	c.specs = append(c.specs, other.specs...)
}

// IsCluster reports whether a unit is known to be one cluster.
func (c *Contents) IsCluster(unit string) bool { return slices.Contains(c.clusters, unit) }

func (c *Contents) readPools() {
	c.AddPools(pools.Read(c.specs))
	c.specs = nil
}

// AddPools appends what was found of pools.
func (c *Contents) AddPools(found pools.Found) {
	c.Add(&Contents{Groups: found.Groups, TaintLists: found.TaintLists, Unread: found.Unread})
}

// Load reads the files of a request.
func Load(ctx context.Context, request Request) (*Contents, error) {
	var names, modules []string
	for _, name := range request.Tree.Files(".") {
		switch {
		case !request.Wants(name):
		case terraform.IsFile(name):
			modules = append(modules, name)
		case request.readable(name):
			names = append(names, name)
		}
	}
	parts := make([]*Contents, len(names))
	parallel.Each(ctx, len(names), func(i int) { parts[i] = request.readFile(names[i]) })
	roots := request.evaluateTerraform(ctx, modules)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	deployed := &Contents{Files: len(modules)}
	for _, name := range modules {
		if data, err := request.Tree.ReadFile(name); err == nil {
			deployed.Suppressions = append(deployed.Suppressions, suppression.InComments(path.Join(request.Prefix, name), document.Decode(data))...)
		}
	}
	for _, root := range roots {
		deployed.Add(request.readRoot(root))
	}

	all, used := &Contents{}, map[string]bool{}
	for _, file := range deployed.used {
		used[file] = true
	}
	for i, part := range parts {
		if used[path.Join(request.Prefix, names[i])] {
			part = &Contents{Files: part.Files, Suppressions: part.Suppressions}
		}
		all.Add(part)
	}
	request.skipAll(all, request.Tree.Submodules, "a git submodule; pass its path to read it")
	request.skipAll(all, request.Tree.Unlisted, "a folder that cannot be opened")
	all.readPools()
	all.Add(deployed)
	return all, nil
}

// Stream reads text that is in no tree, such as standard input.
func (r Request) Stream(name string, data []byte) *Contents {
	text := document.Decode(data)
	contents := &Contents{Files: 1, Suppressions: suppression.InComments(name, text)}
	r.readManifests(contents, name, text)
	contents.readPools()
	return contents
}

// Documents reads objects that are parsed already.
func (r Request) Documents(docs []document.Document) *Contents {
	contents, files := &Contents{}, map[string]bool{}
	for _, doc := range docs {
		if r.Wants(doc.File()) {
			r.extract(contents, doc)
			files[doc.File()] = true
		}
	}
	contents.Files = len(files)
	contents.readPools()
	return contents
}

func (r Request) skipAll(into *Contents, names []string, reason string) {
	for _, name := range names {
		if r.Wants(name) {
			into.skip(path.Join(r.Prefix, name), reason)
		}
	}
}
