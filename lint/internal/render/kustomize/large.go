package kustomize

import (
	"crypto/sha256"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// Many builds hold the same objects and files, so work on them is done once.

const largeFile = 16 << 10

// matters reports whether a document may bear on a finding.
func matters(r *render.Session, chunk document.Chunk) bool {
	sum := sha256.Sum256(chunk.Text)
	return parallel.Once(&r.Memo, "matters "+string(sum[:]), func() bool { return r.Matters(chunk) })
}

// writtenAs returns a file's objects of a kind, maybe among others. They must not be changed.
func writtenAs(r *render.Session, file, kind string) []document.Document {
	if len(r.Text(file)) < largeFile {
		return r.Parse(file).Docs
	}
	return parallel.Once(&r.Memo, "written as "+kind+"\n"+file, func() (docs []document.Document) {
		for chunk := range document.Split(r.Text(file)) {
			if only := chunk.OnlyKind(); only == "" || only == kind || chunk.Obscure() {
				parsed, _ := chunk.Parse(r.Shown(file)) // kustomize has read it
				docs = append(docs, parsed...)
			}
		}
		return docs
	})
}
