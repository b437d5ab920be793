// Package terraform evaluates Terraform and OpenTofu statically, with no init and no provider.
//
// Evaluate parses each folder, and takes those that no other calls for roots. A root is evaluated once for each
// environment that its tfvars files form, and for each workspace that it names. Terragrunt's stacks are generated
// before that, and a unit's module and variables are put together as Terragrunt would. Evaluation is lazy: it starts at
// the blocks that the caller wants, expands their count and for_each, enters the modules that can be found, and works
// out only the values that those blocks refer to. These may be the outputs of another root.
//
// Each value keeps the position at which it is written. What only a plan could tell stays a hole, beside the parts
// that are known. Limits on steps, depth and CPU time stop a root that grows without end. A state or a plan gives the
// same blocks without any evaluation.
package terraform

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Block is one instance of a resource, or a call of a module whose source is not here.
type Block struct {
	// Type is the resource's type, or "module".
	Type    string
	Address string
	// Body holds the attributes, and a list of maps for each type of nested block.
	Body *document.Node
	// Uncertain is a hole if the count or for_each of the block, or of a module call above it, is unknown.
	Uncertain model.Value
	// Unread says, of a call, why the module's code is not read.
	Unread Resolved
	// Doubts say why the module that holds it may not be the one that is applied.
	Doubts []model.Doubt
	// Source is the root's file through which the block is deployed.
	Source string
	// Server is the address or context with which its provider reaches a cluster, if the files tell.
	Server model.Value
	// ignored holds the last name of each entry of ignore_changes.
	ignored []string
	dirs    workDirs
}

// Path returns the name in the tree of a file or folder that the block names.
func (b Block) Path(name string) string {
	if b.dirs.files == nil { // a state has no folder
		return path.Clean(name)
	}
	return b.dirs.files.tree.original(b.dirs.find(name))
}

// Ignores reports whether ignore_changes lets a field of this name differ from what is written.
func (b Block) Ignores(field string) bool {
	return slices.Contains(b.ignored, field) || slices.Contains(b.ignored, "all")
}

// HasID reports whether a value is the block's id itself, and not something that was computed from it.
func (b Block) HasID(v model.Value) bool {
	if v.Known() {
		return !v.Empty() && v.Text == b.Body.Str("id")
	}
	return v.Text == "${"+sanitize(b.Address+".id")+"}" && !v.Span.Derived
}

// Names reports whether a hole stands for an attribute of the block.
func (b Block) Names(v model.Value) bool {
	rest, found := strings.CutPrefix(v.Text, "${"+sanitize(b.Address))
	endsAddress := strings.HasPrefix(rest, ".") || rest == "}"
	return found && !v.Known() && endsAddress
}

// IsMentionedIn reports whether a value was computed from an attribute of the block.
func (b Block) IsMentionedIn(v model.Value) bool {
	start := "${" + sanitize(b.Address)
	return strings.Contains(v.Text, start+".") || strings.Contains(v.Text, start+"}")
}

// Origin is what a root was evaluated from. A state or plan has none.
type Origin struct {
	Dir string
	// Environment tells apart the evaluations of one folder with different tfvars files or workspaces.
	Environment string
	// Workspace is the one that was found for it, if any.
	Workspace string
	// VarFiles are the tfvars files that were found for it, and that Terraform reads only with -var-file.
	VarFiles []string
	// ChosenBy holds the clusters of the config that take this evaluation of the folder, and no other.
	ChosenBy []string
}

// Root is an evaluated root module, or a state or plan.
type Root struct {
	// Name is its folder, or the file of a state or plan. With an Environment, it is "folder@environment".
	Name string
	Origin
	Blocks []Block
	Broken []Broken
	// Unchosen is a tfvars file that it was not given, and that may change which blocks exist.
	Unchosen string
	// Library is set on a module that is written to be called, and that nothing calls.
	Library bool
	// Modules are the folders in the tree of the modules that it uses.
	Modules []string
	// Providers holds the versions of the providers that it pins.
	Providers map[string]*semver.Version
	// Stopped is set when it ran past a limit.
	Stopped *model.Unread

	byType        sync.Map
	of            evaluation
	looseDefaults []model.Span
	readKeys      map[model.Span]bool
	upstream      []readRoot
	// inWorkspaces holds the evaluations that take its place.
	inWorkspaces []evaluation
}

// Reads reports whether the root's own code asks a map for one of its keys.
func (r *Root) Reads(key model.Value) bool { return r.readKeys[key.Span] }

// OfType returns the blocks of one type, which each of many pools may ask for.
func (r *Root) OfType(blockType string) []Block {
	return parallel.Once(&r.byType, blockType, func() []Block {
		return list.Without(r.Blocks, func(b Block) bool { return b.Type != blockType })
	})
}
