package terraform

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file does what "terragrunt stack generate" does: it copies each unit and inner stack to its place.
// https://github.com/gruntwork-io/terragrunt/blob/v1.0.6/pkg/config/stack.go

const (
	stackFile  = "terragrunt.stack.hcl"
	valuesFile = "terragrunt.values.hcl"
	// maxComponents stops stacks that multiply each other.
	maxComponents = 20_000
)

// component is a unit block or a stack block.
type component struct {
	// Resolved is the folder that is copied, and dir the place of the copy.
	Resolved
	source model.Value
	// stack is the folder of the stack that has it.
	stack, dir string
	block      *hclsyntax.Block
}

func isStack(name string) bool { return path.Base(name) == stackFile }

// componentsOf returns those of the stack in a folder, if there is one.
func (f *files) componentsOf(dir string) []*component {
	return once(f, &f.components, dir, func(f *files) (all []*component) {
		if !f.tree.IsFile(path.Join(dir, stackFile)) {
			return nil
		}
		f.probe(dir, func(r *run) {
			byAddress := map[string]*component{}
			for _, layer := range r.stackIn(dir).layers() {
				for _, block := range slices.Concat(layer.blocks("unit"), layer.blocks("stack")) {
					byAddress[addressOf(block)] = layer.component(block)
				}
			}
			for _, address := range slices.Sorted(maps.Keys(byAddress)) {
				all = append(all, byAddress[address])
			}
		})
		return all
	})
}

func (r *run) stackIn(dir string) *config {
	file := path.Join(dir, stackFile)
	return r.readConfig(file, r.files.start(file))
}

func (c *config) component(block *hclsyntax.Block) *component {
	source := cmp.Or(c.attribute(block, "source"), failure(spanOf(block.TypeRange)))
	made := &component{source: source.Value, stack: c.dir(), dir: c.destination(block), block: block}
	if made.dir == outside {
		made.Resolved = missing(Call{Source: made.source}, "has no path within its stack that the files tell")
	} else {
		made.Resolved = c.resolveSource(source, c.dir())
	}
	return made
}

// destination returns the folder that a unit block or a stack block fills, or else outside.
func (c *config) destination(block *hclsyntax.Block) string {
	written := c.attribute(block, "path")
	switch {
	case !written.Is(model.String), path.IsAbs(written.Text), strings.HasPrefix(path.Clean(written.Text), outside):
		return outside
	case c.attribute(block, "no_dot_terragrunt_stack").Scalar().True():
		return path.Join(c.dir(), written.Text)
	}
	return path.Join(c.dir(), ".terragrunt-stack", written.Text)
}

// destinations returns what a stack knows as "unit" or as "stack".
func (c *config) destinations(kind string, at model.Span) value {
	all := document.NewMap(at)
	for _, block := range c.stackIn(path.Dir(c.file)).blocks(kind) {
		dir := c.once(addressOf(block), at, func(scope) value {
			return text(c.files.absolute(c.stackIn(path.Dir(c.file)).destination(block)), at)
		})
		c.put(all, model.Literal(strings.Join(block.Labels, "")), document.NewMap(at, entry("path", dir)))
	}
	return all
}

// stacks holds what the copies in the tree rest on.
type stacks struct {
	dirs []string
	view *source.Tree
}

func (f *files) generateStacks() *stacks {
	f = f.through(f.tree.Traced(source.Basis{}))
	f.whole.tree.RestOn(f.tree.Tree)
	dirs := f.foldersOf(list.Filter(f.request.Files, isStack))
	for _, dir := range f.uncalled(slices.Clone(dirs)) {
		f.generateStack(dir)
	}
	return &stacks{dirs, f.tree.Tree}
}

// generateStack adds the copies that a stack makes to the tree.
func (f *files) generateStack(dir string) {
	for _, each := range f.componentsOf(dir) {
		hasSameSource := func(outer *component) bool { return outer.Dir == each.Dir }
		switch {
		case each.Dir == "":
		case each.dir == dir && each.block.Type == "stack", slices.ContainsFunc(f.tree.lineage(dir), hasSameSource):
			each.Resolved = missing(Call{Source: each.source}, "holds itself")
		case f.tree.copies[each.dir] != nil:
			each.Resolved = missing(Call{Source: each.source}, "has the same path as another")
		case len(f.tree.copies) >= maxComponents:
			each.Resolved = missing(Call{Source: each.source}, "is past the limit of 20,000 units and stacks")
		default:
			each.Dir = f.tree.original(each.Dir)
			f.tree.copies[each.dir] = each
			if each.dir != dir {
				f.generateStack(each.dir)
			}
		}
	}
}

// values returns what the stack gives to the unit or the inner stack in a folder.
func (r *run) values(dir string, at model.Span) value {
	if made := r.files.tree.copies[dir]; made != nil {
		return r.valuesFor(made)
	}
	if file := path.Join(dir, valuesFile); r.files.tree.IsFile(file) {
		return r.variablesAt(file, at)
	}
	r.lacksStack = true
	return hole("values", at)
}

func (r *run) valuesFor(made *component) value {
	at := spanOf(made.block.TypeRange)
	return r.stackIn(made.stack).once("values of "+addressOf(made.block), at, func(top scope) value {
		return cmp.Or(top.attribute(made.block, "values"), document.NewMap(at))
	})
}

// autoinclude returns the settings that a stack lays over a file that it has copied, or nil.
// https://github.com/gruntwork-io/terragrunt/blob/v1.1.3/pkg/config/config.go
func (c *config) autoinclude() *config {
	made := c.files.tree.copies[c.dir()]
	if made == nil || made.stack == made.dir || !MarksFolder(c.file) {
		return nil
	}
	for _, block := range blocksOf(made.block.Body, "autoinclude") {
		over := c.parseConfig(path.Join(made.stack, stackFile), spanOf(block.TypeRange))
		over.body, over.child = block.Body, c
		return over
	}
	return nil
}

// emitUncopied says which of a stack's components are not at hand. Each is taken for a module, whose inputs are its
// values.
func (r *run) emitUncopied(root *Root) {
	if !r.files.tree.IsFile(path.Join(r.of.dir, stackFile)) {
		return
	}
	r.noteUnreadLayers(r.stackIn(r.of.dir))
	for _, each := range list.Filter(r.files.componentsOf(r.of.dir), func(c *component) bool { return c.Dir == "" }) {
		at := spanOf(each.block.TypeRange)
		r.emitCall(root, addressOf(each.block), r.mergeAll(at, r.valuesFor(each)), each.source, each.Resolved, at)
		r.cannotFollow(each.source.Span, each.Doubt.Why, each.Doubt.Remedy)
	}
}
