package terraform

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var modulesFolder = regexp.MustCompile(`(^|[/_-])modules?/`)

var catalogFolder = regexp.MustCompile(`(^|[/_-])(modules?|catalog|units)/`)

// isLibrary reports whether a folder is written to be called, and not to be applied.
func (r *run) isLibrary() bool {
	f, dir := r.files, r.of.dir
	if r.lacksStack {
		return catalogFolder.MatchString(dir)
	}
	isInput := func(name string) bool { return strings.Contains(name, ".tfvars") || path.Ext(name) == ".hcl" }
	if slices.ContainsFunc(f.in(dir), isInput) || f.module(dir).backend() != nil {
		return false
	}
	has := map[string]bool{}
	required, missing := 0, 0
	for _, block := range f.module(dir).blocks {
		has[block.Type] = true
		if block.Type == "variable" && len(block.Labels) == 1 && block.Body.Attributes["default"] == nil {
			required++
			if r.input(block.Labels[0]) == nil {
				missing++
			}
		}
	}
	if modulesFolder.MatchString(dir) {
		cannotRunAlone := required == 0 && !has["provider"]
		return missing > 0 || cannotRunAlone
	}
	hasValuesBelow := func(name string) bool { return strings.Contains(name, ".tfvars") }
	return missing > 0 && has["output"] && !has["provider"] && !slices.ContainsFunc(f.tree.Files(dir), hasValuesBelow)
}
