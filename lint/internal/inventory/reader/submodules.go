package reader

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/render"
)

// usedInSubmodules returns the files of submodules that a render has used, whose suppressions count.
func (r Request) usedInSubmodules(used map[string]bool) (names []string) {
	files := render.Files{Prefix: r.Prefix}
	for shown := range used {
		if name := files.InTree(shown); r.Tree.SubmoduleOf(name) != "" && r.Tree.IsFile(name) && !r.Tree.Lists(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r Request) skipSubmodules(into *Contents) {
	for _, dir := range r.Tree.Submodules {
		reason := "a git submodule, of which only what the root deploys is read; give it to --pools, or run taintlint in it"
		if r.Wants(dir) && r.Tree.MissingSubmodule(dir) != "" {
			reason = "a git submodule that is not checked out; run git submodule update --init"
		}
		r.skipAll(into, []string{dir}, reason)
	}
}
