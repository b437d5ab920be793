package terraform

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	// repositoryTop starts the absolute paths that Terragrunt gives, so that no value depends on where the checkout is.
	repositoryTop = "/@repository"
	// outside is a name that no tree holds.
	outside = ".."
)

// shown returns the name that positions give a file of the tree.
func (f *files) shown(name string) string {
	if source.IsRemote(name) {
		return name
	}
	return path.Join(f.request.Prefix, name)
}

// start returns the first position of a file.
func (f *files) start(name string) model.Span {
	return model.Span{File: f.shown(name), Line: 1, Column: 1}
}

func (f *files) absolute(name string) string { return path.Join(f.top, name) }

// inTree returns the name in the tree of a path from a folder.
func (f *files) inTree(dir, name string) string {
	switch {
	case strings.HasPrefix(name, "~"):
		return outside
	case path.IsAbs(name):
		return relativeTo(f.top, name)
	}
	return path.Join(dir, name)
}

func withoutTop(name string) string { return strings.TrimPrefix(name, repositoryTop+"/") }

func relativeTo(dir, name string) string {
	relative, err := filepath.Rel(dir, name)
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// workDirs are where a root's relative paths start. Terragrunt works in a copy of the module that it deploys, with the
// unit's own files over it.
type workDirs struct {
	files     *files
	own, work string
}

// find returns the name in the tree of what Terraform opens at a path.
func (w workDirs) find(name string) string {
	own, copied, tree := w.files.inTree(w.own, name), w.files.inTree(w.work, name), w.files.tree
	if own == copied || !source.Under(own, w.own) {
		return copied
	}
	isOnlyOwnFolder := tree.IsDir(own) && !tree.IsDir(copied)
	if isOnlyOwnFolder || tree.IsFile(own) {
		return own
	}
	return copied
}
