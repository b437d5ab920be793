package terraform

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Call is a call of a module.
type Call struct {
	Source, Version model.Value
	// Root is the folder of the root that makes it. Without one, only the repository's own files are looked at.
	Root string
	// Exact is set if the repository's own copy of the module is known to be of another version.
	Exact bool
	// Folder replaces the one that Source names within its package.
	Folder string
}

// Resolved is where a module's source leads.
type Resolved struct {
	// Dir is its folder in the tree, or "" if its code is not read.
	Dir string
	// Doubt says why the code in Dir may not be what is applied, or why there is none.
	Doubt model.Doubt
	// Missing is set on a local module that is not there, or that calls itself.
	Missing bool
}

var localPath = regexp.MustCompile(`^\.\.?(/|$)`)

// resolve finds the module that one in a folder calls.
func (f *files) resolve(from string, call Call) Resolved {
	isLocal := localPath.MatchString(call.Source.Text) || path.IsAbs(call.Source.Text)
	if !isLocal || !call.Source.Known() {
		return f.request.Resolve(f.tree.Tree, call)
	}
	dir, err := f.tree.Resolve(f.inTree(from, call.Source.Text))
	if err != nil || source.MountOf(dir) != source.MountOf(from) || !slices.ContainsFunc(f.in(dir), MarksFolder) {
		return missing(call, "is not in the repository")
	}
	return Resolved{Dir: dir}
}

var inInstalledPackage = regexp.MustCompile(`^(?:\./)?\.terraform/modules/([\w-]+)/+(.+)`)

// callOf returns the module that a block calls. Its source may be a path into the package of another of the root's
// calls.
func (s scope) callOf(block *hclsyntax.Block) Call {
	call := Call{Source: s.attribute(block, "source").Scalar(), Version: s.attribute(block, "version").Scalar()}
	if parts := inInstalledPackage.FindStringSubmatch(call.Source.Text); parts != nil && s.parent == nil {
		if other := s.module.byAddress["module."+parts[1]]; other != nil {
			call.Source.Text, call.Folder = literalOf(other, "source"), path.Clean(parts[2])
			call.Version = s.attribute(other, "version").Scalar()
		}
	}
	call.Root = s.of.dir
	return call
}

func missing(call Call, why string) Resolved {
	why = "the module " + withoutTop(call.Source.Text) + " " + why
	return Resolved{Missing: true, Doubt: model.Doubt{Span: call.Source.Span, Why: why, Remedy: model.RemedyShowJSON}}
}

var metaArguments = []string{"source", "version", "count", "for_each", "providers", "depends_on"}

// takes reports whether a module declares all that a call gives it.
func (m *module) takes(call *hclsyntax.Block) bool {
	return list.All(slices.Collect(maps.Keys(call.Body.Attributes)), func(name string) bool {
		return m.byAddress["variable."+name] != nil || slices.Contains(metaArguments, name)
	})
}
