package terraform

import (
	"path"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// outline is what planning needs of a folder, which spares parsing it while it stays the same.
type outline struct {
	calls []string
	// makesAnything is set if it has a resource or calls a module.
	makesAnything bool
	// isRequired holds each of its variables, and isAutomatic those that Terraform's own tfvars files set.
	isRequired, isAutomatic map[string]bool
}

func (f *files) outline(dir string) outline {
	return once(f, &f.outlines, dir, func(f *files) outline {
		return kept(f, dir, func(f *files) outline { return f.readOutline(dir) })
	})
}

func (f *files) readOutline(dir string) outline {
	o := outline{calls: f.calledBy(dir), isRequired: map[string]bool{}, isAutomatic: map[string]bool{}}
	for _, block := range f.module(dir).blocks {
		o.makesAnything = o.makesAnything || block.Type == "resource" || block.Type == "module"
		if block.Type == "variable" && len(block.Labels) == 1 {
			o.isRequired[block.Labels[0]] = block.Body.Attributes["default"] == nil
		}
	}
	for _, file := range f.module(dir).automatic {
		for _, name := range file.variables() {
			o.isAutomatic[name] = true
		}
	}
	return o
}

// setsAutomatically reports whether the files that Terraform reads by itself set all of some variables.
// They then describe an environment of their own.
func (o outline) setsAutomatically(variables []string) bool {
	return len(o.isAutomatic) > 0 && list.All(variables, func(name string) bool { return o.isAutomatic[name] })
}

// calledBy returns the repository's folders that a folder calls or copies, or whose terragrunt.hcl is only included.
func (f *files) calledBy(dir string) (targets []string) {
	for _, block := range f.module(dir).blocks {
		if block.Type == "module" {
			targets = append(targets, f.resolve(dir, Call{Source: model.Literal(literalOf(block, "source"))}).Dir)
		}
	}
	for _, each := range f.componentsOf(dir) {
		targets = append(targets, each.Dir)
	}
	f.probe(dir, func(r *run) {
		if r.openUnit() == nil {
			return
		}
		for _, each := range r.unit.includes {
			parent := path.Dir(each.file)
			if path.Base(each.file) == terragruntFile && len(f.module(parent).blocks) == 0 {
				targets = append(targets, parent)
			}
		}
		if source := r.unit.source(); source.Present() {
			targets = append(targets, r.unit.resolveSource(source, "").Dir)
		}
	})
	return list.Filter(targets, func(target string) bool { return target != "" })
}
