package terraform

import (
	"cmp"
	"path"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// run is a root module as it is applied: with its variables, in one workspace.
type run struct {
	*evaluator
	of        evaluation
	dirs      workDirs
	workspace value
	// prefix starts the addresses of a root whose outputs another reads.
	prefix string
	top    *instance
	// unit is nil unless Terragrunt applies it. deployed is what its source resolves to, if it has one.
	unit     *config
	deployed *Resolved
	configs  map[string]*config
	// given holds what tfvars files and arguments set.
	given  value
	broken []Broken
	// lacksStack is set if it asks for values or for a parent's file that a stack would give it.
	lacksStack bool
}

func (e *evaluator) newRun(of evaluation) *run {
	return &run{
		evaluator: e, of: of, dirs: workDirs{e.files, of.dir, of.dir}, workspace: of.workspaceValue(),
		configs: map[string]*config{},
	}
}

// start puts the root's module and variables together.
func (r *run) start() *run {
	m := r.files.module(r.of.dir)
	if r.openUnit() != nil {
		m = r.workingCopy()
	}
	r.broken = append(r.broken, m.broken...)
	r.given = r.readVariables(m)
	r.top = r.instantiate(m, r.input)
	for _, made := range r.files.tree.lineage(r.of.dir) {
		r.top.enter(made.source.Span, made.Resolved)
	}
	if r.deployed != nil && r.deployed.Dir != "" {
		r.top.enter(r.unit.source().Span, *r.deployed)
	}
	return r
}

// input returns what a variable is given, or nil. Terragrunt passes its inputs in the environment, so any file wins.
func (r *run) input(name string) value {
	mayHaveIt := func(variables value) bool { return variables.Partial || r.field(variables, name) != nil }
	variables := r.given
	if !mayHaveIt(variables) && r.unit != nil {
		variables = r.unit.environment()
	}
	if !mayHaveIt(variables) {
		return nil
	}
	return r.index(variables, text(name, variables.Span), variables.Span)
}

// emit adds the root's blocks.
func (r *run) emit(root *Root) {
	if r.deployed != nil && r.deployed.Dir == "" {
		inputs := r.mergeAll(r.unit.span(), r.unit.environment(), r.given)
		r.emitCall(root, "module."+path.Base(root.Name), inputs, r.unit.source().Value, *r.deployed, r.unit.span())
	}
	r.emitUncopied(root)
	r.top.emit(root, r.appliedBy())
	for _, broken := range r.broken {
		if broken.Text == nil {
			broken.Span = r.top.visibleAt(broken.Span)
		}
		root.Broken = append(root.Broken, broken)
	}
}

// appliedBy returns the file of Terragrunt's through which the root is applied, or "".
func (r *run) appliedBy() string {
	switch lineage := r.files.tree.lineage(r.of.dir); {
	case len(lineage) > 0:
		return r.files.shown(path.Join(lineage[0].stack, stackFile))
	case r.unit != nil:
		return r.files.shown(r.unit.file)
	}
	return ""
}

// emitCall adds a module that Terragrunt deploys, and whose code is not read.
func (r *run) emitCall(root *Root, address string, inputs value, source model.Value, unread Resolved, at model.Span) {
	inputs.Span, unread.Doubt.Span = at, r.top.visibleAt(unread.Doubt.Span)
	inputs.Put(model.Literal("source"), &document.Node{Value: source})
	inputs.Put(model.Literal("version"), null(source.Span))
	root.Blocks = append(root.Blocks, Block{
		Type: "module", Address: address, Source: cmp.Or(r.appliedBy(), at.File), dirs: r.dirs, Unread: unread,
		Body: r.inUserFiles(r.forReaders(inputs), r.top.visibleAt(at)), Doubts: r.top.doubts,
	})
}

func (in *instance) emit(root *Root, through string) {
	for _, block := range in.module.blocks {
		isCall := block.Type == "module" && len(block.Labels) == 1
		isWanted := resourceType(block) != "" && in.files.request.Wants(resourceType(block))
		if !isCall && !isWanted {
			continue
		}
		from, at := cmp.Or(through, block.TypeRange.Filename), in.visibleAt(spanOf(block.TypeRange))
		for _, o := range in.occurrences(block) {
			if o.called != nil {
				for _, broken := range o.called.module.broken {
					in.addBroken(broken, o.called.entry)
				}
				o.called.emit(root, from)
				continue
			}
			uncertain := in.inUserFiles(cmp.Or(o.uncertain, in.uncertain), at)
			server := in.serverOf(block)
			server.Span = in.userSpan(server.Span, at)
			root.Blocks = append(root.Blocks, Block{
				Type: cmp.Or(resourceType(block), "module"), Address: o.address(),
				Body: in.inUserFiles(in.forReaders(o.arguments(block)), at), Uncertain: uncertain.Scalar(),
				Source: from, dirs: in.dirs, Server: server, Unread: o.resolved, Doubts: in.doubts,
				ignored: ignoredChanges(block),
			})
		}
	}
}

// resourceType returns the type of a resource or a data source, or else "".
func resourceType(block *hclsyntax.Block) string {
	switch {
	case len(block.Labels) != 2:
	case block.Type == "resource":
		return block.Labels[0]
	case block.Type == "data":
		return "data." + block.Labels[0]
	}
	return ""
}

// mergeAll is Terraform's merge, for maps that may be absent. One that fails may have set anything.
func (r *run) mergeAll(at model.Span, maps ...value) value {
	merge := call{scope: r.bareScope(), at: at}
	for _, each := range maps {
		if each.Incomplete() {
			merge.at = each.Span // a hole in the result points at its cause
		}
		switch {
		case each.Is(model.Map):
			merge.args = append(merge.args, each)
		case each.Present():
			merge.args = append(merge.args, document.NewScalar(model.Hole, unknownAs(each).Text, each.Span))
		}
	}
	return merge.merge()
}

// bareScope is that of a tfvars file, in which nothing has a name.
func (r *run) bareScope() scope { return scope{instance: &instance{run: r, module: &module{}}} }
