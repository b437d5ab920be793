package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func isAutomatic(name string) bool {
	name = "/" + strings.TrimSuffix(name, ".json")
	return strings.HasSuffix(name, "/terraform.tfvars") || strings.HasSuffix(name, ".auto.tfvars")
}

// variables returns the sorted names that a tfvars file sets. It is nil only for a broken one.
func (p parsed) variables() []string {
	if p.body == nil {
		return nil
	}
	return list.Keys(p.body.Attributes)
}

// mayChangeBlocks reports whether a tfvars file may add or remove pools.
// A string is usually a name or a size. Only a list, a map or a boolean is likely to.
func (in *instance) mayChangeBlocks(name string) bool {
	body := in.files.parse(name).body
	return body != nil && slices.ContainsFunc(slices.Collect(maps.Keys(body.Attributes)), func(variable string) bool {
		used := in.known["var."+variable]
		return isCollection(used) || used.Is(model.Bool)
	})
}

// variables returns the names of those that the module declares or uses. A tool may generate the declarations.
func (m *module) variables() (names []string) {
	note := func(node hclsyntax.Node) hcl.Diagnostics {
		if reference, is := node.(*hclsyntax.ScopeTraversalExpr); is && reference.Traversal.RootName() == "var" {
			names = append(names, stepName(reference.Traversal, 1))
		}
		return nil
	}
	_ = hclsyntax.VisitAll(m.locals, note)
	for _, block := range m.blocks {
		_ = hclsyntax.VisitAll(block, note)
		if block.Type == "variable" {
			names = append(names, block.Labels...)
		}
	}
	return names
}

// readVariables reads the automatic files, then Terragrunt's arguments, then the named files. The last value wins.
func (r *run) readVariables(m *module) value {
	sets := list.Map(m.automatic, r.variablesIn)
	if r.unit != nil {
		sets = append(sets, r.unit.arguments()...)
	}
	for _, file := range r.of.varFiles {
		r.texts[file.Name] = file.Data
		sets = append(sets, r.variablesIn(parseBody(file.Name, file.Data)))
	}
	return r.mergeAll(model.Span{}, sets...)
}

// variablesAt reads a tfvars file of the tree, which at names.
func (r *run) variablesAt(name string, at model.Span) value {
	if !r.files.tree.IsFile(name) {
		r.expectFiles(name)
		return hole(unreadVarFile, at)
	}
	return r.variablesIn(r.files.parse(name))
}

// variablesIn returns what a tfvars file sets. One that is encrypted or broken may set anything.
func (r *run) variablesIn(file parsed) value {
	if file.broken != nil {
		if !(document.Chunk{Text: file.broken.Text}).IsSealed() {
			r.addBroken(*file.broken, r.files.start(path.Join(r.of.dir, terragruntFile)))
		}
		return hole(unreadVarFile, model.Span{File: file.broken.Span.File, Line: 1, Column: 1})
	}
	variables := document.NewMap(spanOf(file.body.SrcRange))
	for _, name := range slices.Sorted(maps.Keys(file.body.Attributes)) {
		attribute := file.body.Attributes[name]
		r.put(variables, text(name, spanOf(attribute.NameRange)).Value, r.bareScope().eval(attribute.Expr))
	}
	return variables
}
