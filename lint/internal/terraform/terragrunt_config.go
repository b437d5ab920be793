package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads Terragrunt's configuration, and merges that of a unit with the files that it includes.
// https://github.com/gruntwork-io/terragrunt/blob/v1.0.6/pkg/config/include.go

const terragruntFile = "terragrunt.hcl"

// config is one of Terragrunt's files.
type config struct {
	*instance
	file string
	body *hclsyntax.Body
	// child is the file that includes it, or else itself. Paths and dependencies are those of the child.
	child *config
	// unknown is set, as a hole, if the file cannot be read.
	unknown  value
	includes []include
	// over is what a stack lays over it, or nil.
	over *config
}

// include is an include block with the file that it names.
type include struct {
	*config
	name, strategy string
}

// readConfig returns a file that is read by itself, with those that it includes.
func (r *run) readConfig(file string, at model.Span) *config {
	if r.configs[file] != nil {
		return r.configs[file]
	}
	c := r.parseConfig(file, at)
	r.configs[file], c.over = c, c.autoinclude()
	for _, block := range c.blocks("include") {
		included := r.parseConfig(c.pathOf(c.attribute(block, "path")), spanOf(block.TypeRange))
		included.child = c
		name, strategy := strings.Join(block.Labels, ""), c.attribute(block, "merge_strategy").Scalar()
		c.includes = append(c.includes, include{included, name, strategy.Text})
	}
	return c
}

// parseConfig reads a file, which at asks for.
func (r *run) parseConfig(file string, at model.Span) *config {
	c := &config{file: file, body: &hclsyntax.Body{}}
	switch parsed := r.files.parse(file); {
	case !r.files.tree.IsFile(file):
		c.unknown = hole(unreadConfig, at)
	case parsed.broken != nil:
		c.unknown, r.broken = hole(unreadConfig, at), append(r.broken, *parsed.broken)
	default:
		c.body = parsed.body
	}
	locals := newModule(path.Dir(file), nil)
	locals.add(&hclsyntax.Body{Blocks: c.blocks("locals")}, false)
	c.instance, c.child = r.newInstance(locals, nil), c
	c.config = c
	return c
}

func (c *config) blocks(kind string) []*hclsyntax.Block { return blocksOf(c.body, kind) }

func (c *config) attribute(block *hclsyntax.Block, name string) value {
	return scope{instance: c.instance}.attribute(block, name)
}

func (c *config) span() model.Span {
	if inputs := c.body.Attributes["inputs"]; inputs != nil {
		return spanOf(inputs.NameRange)
	}
	return c.files.start(c.file)
}

// dir is the folder from which the file's paths start, but for those of file() and its like.
func (c *config) dir() string { return path.Dir(c.child.file) }

// pathOf returns the name in the tree of a file or folder that the config names.
func (c *config) pathOf(written value) string {
	if !written.Is(model.String) {
		c.expectFiles(c.files.inTree(c.dir(), written.Scalar().Text))
		return outside
	}
	return c.files.inTree(c.dir(), written.Text)
}

// layers returns the files that are merged. A later one wins.
func (c *config) layers() (layers []*config) {
	for _, each := range c.includes {
		if each.strategy != "no_merge" {
			layers = append(layers, each.config)
		}
	}
	if c.over != nil {
		return append(layers, c, c.over)
	}
	return append(layers, c)
}

// inputs merges from the bottom up, so each include's strategy holds between it and all that follow.
func (c *config) inputs() value {
	return c.once("inputs", c.span(), func(scope) value {
		merged := c.mergeAll(c.span(), cmp.Or(c.unknown, c.attribute(&hclsyntax.Block{Body: c.body}, "inputs")))
		for _, each := range slices.Backward(c.includes) {
			switch each.strategy {
			case "no_merge":
			case "deep":
				merged = c.deepMerge(each.inputs(), merged)
			default:
				merged = c.mergeAll(c.span(), each.inputs(), merged)
			}
		}
		if c.over != nil {
			return c.mergeAll(c.span(), merged, c.over.inputs())
		}
		return merged
	})
}

// deepMerge merges maps at every depth, and joins lists.
func (c *config) deepMerge(parent, child value) value {
	mayBeAlike := parent.Type == child.Type || !parent.Known()
	switch {
	case isFailure(parent) || !mayBeAlike || !isCollection(child):
		return child
	case child.Is(model.List):
		return call{c.bareScope(), child.Span, []value{parent, child}}.concat()
	}
	merged := c.mergeAll(child.Span, parent, child)
	for _, field := range child.Fields {
		below := c.index(parent, &document.Node{Value: field.Key}, parent.Span)
		c.put(merged, field.Key, c.deepMerge(below, field.Value))
	}
	return merged
}

// setting returns an attribute of the last block that has it, among those of one type and label.
func (c *config) setting(name, kind string, labels ...string) value {
	for _, layer := range slices.Backward(c.layers()) {
		for _, block := range layer.blocks(kind) {
			if slices.Equal(block.Labels, labels) && block.Body.Attributes[name] != nil {
				return layer.attribute(block, name)
			}
		}
	}
	return nil
}

// source returns the module that the file deploys, or nil.
func (c *config) source() value { return c.setting("source", "terraform") }

// section returns the settings of a kind that is written as a block or as an attribute. Blocks with a label come as a
// map by their labels.
func (c *config) section(kind string) value {
	return c.once(kind, c.span(), func(scope) value {
		var parts []value
		for _, layer := range c.layers() {
			parts = append(parts, layer.attribute(&hclsyntax.Block{Body: layer.body}, kind))
			for _, block := range layer.blocks(kind) {
				part := scope{instance: layer.instance}.body(block.Body, spanOf(block.TypeRange))
				if len(block.Labels) > 0 {
					part = document.NewMap(part.Span, entry(block.Labels[0], part))
				}
				parts = append(parts, part)
			}
		}
		return c.mergeAll(c.span(), parts...)
	})
}

// reference returns what a name means in the file, or nil for a local and for what the command line may set.
func (c *config) reference(name string, at model.Span) value {
	switch {
	case c == nil, name == "local", name == "feature":
		return nil
	case name == "values" && isStack(c.file):
		return c.values(path.Dir(c.file), at)
	case name == "values" && isStack(c.child.file):
		return c.values(c.dir(), at)
	case name == "values":
		return c.values(c.of.dir, at)
	case name == "unit", name == "stack":
		return c.destinations(name, at)
	case name == "dependency":
		return c.child.dependencies(at)
	case name != "include":
		return failure(at)
	case len(c.includes) == 1 && c.includes[0].name == "":
		return c.includes[0].exposed(at)
	}
	byName := document.NewMap(at)
	for _, each := range c.includes {
		byName.Put(model.Literal(each.name), each.exposed(at))
	}
	return byName
}

// exposed returns the file as another one sees it.
func (c *config) exposed(at model.Span) value {
	if c.unknown != nil {
		return c.unknown
	}
	return c.lazyObject("config", at, func(name string, at model.Span) value {
		switch name {
		case "locals":
			return c.once("locals", at, func(top scope) value { return top.allLocals(at) })
		case "inputs":
			return c.inputs()
		case "dependency":
			return c.dependencies(at)
		case "terraform", "generate", "remote_state":
			return c.section(name)
		}
		return hole(name, at)
	})
}

// dependencies returns the outputs of other units. Their mocks count only where Terragrunt never asks the unit.
func (c *config) dependencies(at model.Span) value {
	return c.lazyObject("dependency", at, func(name string, at model.Span) value {
		setting := func(attribute string) value { return c.setting(attribute, "dependency", name) }
		return c.once("dependency."+name, at, func(scope) value {
			var outputs value
			if setting("skip_outputs").Scalar().True() || setting("enabled").Scalar().Is("false") {
				outputs = setting("mock_outputs")
			} else {
				dir := c.pathOf(setting("config_path"))
				if c.files.tree.IsFile(dir) {
					dir = path.Dir(dir)
				}
				outputs = c.outputsOf(dir, c.workspace, at)
			}
			dependency := document.NewMap(at)
			mayHoldMore(dependency, hole("dependency."+name, at))
			if outputs != nil {
				dependency.Put(model.Literal("outputs"), outputs)
			}
			return dependency
		})
	})
}
