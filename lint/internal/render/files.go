package render

import (
	"path"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/model"
)

func (r *renderer) shown(name string) string { return path.Join(r.Prefix, name) }

// inTree is the inverse of shown.
func (r *renderer) inTree(shown string) string {
	if r.Prefix == "" || r.Prefix == "." {
		return shown
	}
	return strings.TrimPrefix(shown, r.Prefix+"/")
}

func (r *renderer) start(name string) model.Span {
	return model.Span{File: r.shown(name), Line: 1, Column: 1}
}

// resolve follows the links in a path from a folder. It returns "" for one that leaves the tree, or leads to nothing.
func (r *renderer) resolve(dir, name string) string {
	target, err := r.Tree.Resolve(path.Join(dir, name))
	if err != nil || name == "" || path.IsAbs(name) || !r.Tree.IsFile(target) && !r.Tree.IsDir(target) {
		return ""
	}
	return target
}

func (r *renderer) text(name string) []byte {
	data, _ := r.Tree.ReadFile(name) // one that cannot be read is empty here, and reported where plain files are read
	return document.Decode(data)
}

type parsedFile struct {
	docs    []document.Document
	failure error
}

// parse returns a file's documents, which must not be changed.
func (r *renderer) parse(name string) parsedFile {
	return parallel.Once(&r.parsed, name, func() parsedFile {
		docs, err := document.ParseFile(r.shown(name), r.text(name))
		return parsedFile{docs, err}
	})
}

// root returns the first document of a file, or nil.
func (r *renderer) root(name string) *document.Node {
	if docs := r.parse(name).docs; len(docs) > 0 {
		return docs[0].Root
	}
	return nil
}
