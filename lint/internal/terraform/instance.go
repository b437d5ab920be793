package terraform

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// instance is one call of a module. Its values are worked out when they are first needed.
type instance struct {
	*run
	module *module
	// config is set if it holds the locals of one of Terragrunt's files.
	config *config
	parent *instance
	// name is the call's address within its parent, as in `module.pool["a"]`.
	name string
	// call is the block that calls it. It is nil for a root.
	call *hclsyntax.Block
	// input returns what the caller gives a variable, or nil.
	input func(name string) value
	// uncertain is the unknown count or for_each of this call or of a caller, or nil.
	uncertain value
	// entry is the call in the user's own files that leads to it, and doubts are those about the modules on the way.
	entry  model.Span
	doubts []model.Doubt
	known  map[string]value
	calls  map[*hclsyntax.Block][]occurrence
}

func (r *run) instantiate(m *module, input func(string) value) *instance {
	r.instantiated[m.dir] = true
	return r.newInstance(m, input)
}

func (r *run) newInstance(m *module, input func(string) value) *instance {
	return &instance{
		run: r, module: m, input: input, known: map[string]value{}, calls: map[*hclsyntax.Block][]occurrence{},
	}
}

// once computes a value on first use and caches it. A value that depends on itself gets a hole.
func (in *instance) once(name string, at model.Span, compute func(scope) value) value {
	if in.known[name] == nil {
		in.known[name] = hole("cycle", at)
		fallbacks := in.workspaces.fallbacks // the first to ask for it may not be the only one
		in.workspaces.fallbacks = 0
		in.known[name] = compute(scope{instance: in})
		in.workspaces.fallbacks = fallbacks
	}
	return in.known[name]
}

func stepName(steps hcl.Traversal, at int) string {
	if at < len(steps) {
		if attribute, isName := steps[at].(hcl.TraverseAttr); isName {
			return attribute.Name
		}
	}
	return ""
}

// reference returns the value that a traversal starts at, and the steps that are left.
func (s scope) reference(steps hcl.Traversal) (value, hcl.Traversal) {
	root, name, at := steps.RootName(), stepName(steps, 1), spanOf(steps.SourceRange())
	if bound, found := s.names[root]; found {
		return bound, steps[1:]
	}
	if bound := s.config.reference(root, at); bound != nil {
		return bound, steps[1:]
	}
	address, used := root+"."+name, 2
	if root == "data" {
		address, used = address+"."+stepName(steps, 2), 3
	}
	block := cmp.Or(s.module.byAddress[address], s.module.byAddress["resource."+address],
		s.module.byAddress["variable."+name])
	var v value
	switch {
	case name == "" || used > len(steps):
	case address == "path.module":
		v = text(relativeTo(s.dirs.work, s.module.dir), at)
	case address == "path.root":
		v = text(".", at)
	case address == "path.cwd":
		v = text(s.files.absolute(s.dirs.work), at)
	case address == workspaceCause:
		v = s.workspaceAt(computedAt(steps.SourceRange()))
	case root == "local" && s.module.locals[name] != nil:
		v = s.local(name, at)
	case root == "var" && block == nil && s.input != nil: // a tool may generate the declaration
		v = s.input(name)
	case block == nil || (root == "var") != (block.Type == "variable"):
	case root == "var":
		v = s.once(address, at, func(top scope) value { return top.variable(block) })
	default:
		v = s.once(address, at, func(top scope) value { return top.collect(block) })
	}
	if v == nil {
		return hole(address, at), nil
	}
	return v, steps[used:]
}

func (s scope) local(name string, at model.Span) value {
	return s.once("local."+name, at, func(top scope) value { return top.eval(s.module.locals[name].Expr) })
}

// output returns the value of one of the module's outputs, or nil.
func (in *instance) output(name string, at model.Span) value {
	block := in.module.byAddress["output."+name]
	if block == nil {
		return nil
	}
	return in.once("output."+name, at, func(top scope) value { return cmp.Or(top.attribute(block, "value"), null(at)) })
}

func (s scope) attribute(block *hclsyntax.Block, name string) value {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		return s.eval(attribute.Expr)
	}
	return nil
}

func (s scope) variable(block *hclsyntax.Block) value {
	name, at := block.Labels[0], spanOf(block.TypeRange)
	v := s.input(name)
	isRefusedNull := !v.Present() && s.attribute(block, "nullable").Scalar().Is("false")
	if v == nil || isRefusedNull {
		v = s.attribute(block, "default")
	}
	if v == nil && s.parent == nil {
		v = s.guessStage(name, "var."+name, at)
	}
	if v == nil {
		return hole("var."+name, at)
	}
	if constraint := block.Body.Attributes["type"]; constraint != nil {
		return s.conform(v, constraint.Expr)
	}
	return v
}

// body evaluates a block. Its nested blocks become lists of maps, under their type.
func (s scope) body(body *hclsyntax.Body, at model.Span) value {
	result := document.NewMap(at)
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if name != "depends_on" && name != "provider" && name != "providers" {
			result.Put(text(name, spanOf(body.Attributes[name].NameRange)).Value, s.eval(body.Attributes[name].Expr))
		}
	}
	for _, block := range body.Blocks {
		name := text(typeOf(block), spanOf(block.TypeRange))
		if name.Text == "lifecycle" || name.Text == "provisioner" {
			continue
		}
		list := document.NewList(name.Span)
		if earlier := result.Get(name.Text); earlier.Is(model.List) {
			list = earlier.Copy()
		} else if earlier.Is(model.Map) {
			list.Items = []value{earlier}
		}
		if block.Type == "dynamic" {
			s.expand(block, list)
		} else {
			list.Items = append(list.Items, s.body(block.Body, name.Span))
		}
		result.Put(name.Value, list)
	}
	return result
}

// expand adds the blocks that a dynamic block makes to a list.
func (s scope) expand(block *hclsyntax.Block, list value) {
	collection, iterator := s.attribute(block, "for_each"), typeOf(block)
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	if collection == nil || len(block.Body.Blocks) == 0 {
		return
	}
	mayHoldMore(list, collection)
	for _, each := range s.elements(collection) {
		inner := s.with(iterator, document.NewMap(each.value.Span, entry("key", each.key), entry("value", each.value)))
		list.Items = append(list.Items, inner.body(block.Body.Blocks[0].Body, spanOf(block.TypeRange)))
	}
}
