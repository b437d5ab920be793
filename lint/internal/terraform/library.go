package terraform

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var modulesFolder = regexp.MustCompile(`(^|[/_-])modules?/`)

// isLibrary reports whether a folder is written to be called, and not to be applied. given holds the variables that have a value.
func (f *files) isLibrary(dir string, given map[string]value) bool {
	isInput := func(name string) bool { return strings.Contains(name, ".tfvars") || path.Ext(name) == ".hcl" }
	if slices.ContainsFunc(f.in(dir), isInput) {
		return false
	}
	has := map[string]bool{}
	required, missing := 0, 0
	for _, block := range f.module(dir).blocks {
		has[block.Type] = true
		if block.Type == "terraform" && slices.ContainsFunc(block.Body.Blocks, keepsState) {
			return false
		}
		if block.Type == "variable" && len(block.Labels) == 1 && block.Body.Attributes["default"] == nil {
			required++
			if given[block.Labels[0]] == nil {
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

func keepsState(block *hclsyntax.Block) bool { return block.Type == "backend" || block.Type == "cloud" }

// keepCalledByAddress clears Library on a module that another root calls by a source which ends in its folder, such as this repository's URL.
func (f *files) keepCalledByAddress(roots []*Root) {
	var sources []string
	for _, root := range roots {
		for _, block := range root.Blocks {
			if address, _, _ := strings.Cut(block.Body.Str("source"), "?"); block.Type == "module" && !root.Library {
				sources = append(sources, strings.TrimSuffix(address, "/"))
			}
		}
	}
	for _, root := range roots {
		isItsAddress := func(address string) bool {
			return strings.HasSuffix(address, "/"+relativeTo(f.prefix, root.Dir))
		}
		root.Library = root.Library && !slices.ContainsFunc(sources, isItsAddress)
	}
}
