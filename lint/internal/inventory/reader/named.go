package reader

import (
	"bytes"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// isNamed reports whether the user named the file itself, and not only a folder above it.
func (r Request) isNamed(name string) bool {
	return slices.Contains(r.Tree.Spec.Named, name) || slices.ContainsFunc(r.Places, func(p Place) bool { return p.Path == name })
}

// spellsOut is isNamed, and holds too for a path of the config that ends in the file's extension.
func (r Request) spellsOut(name string) bool {
	return r.isNamed(name) || slices.ContainsFunc(r.Paths, func(named model.Value) bool {
		return path.Ext(named.Text) == path.Ext(name) && config.Patterns{named}.Match(name)
	})
}

// skipIfBarren lists a named input that gave no object, which would otherwise look clean.
func (r Request) skipIfBarren(c *Contents, file string, text []byte) {
	found := len(c.Workloads) + len(c.declarations) + len(c.specs) + len(c.deployers) + len(c.Skipped)
	if found > 0 || path.Base(file) == config.FileName || path.Ext(file) == ".tfvars" {
		return
	}
	if terraform.IsState(text) {
		if !r.readsState(file) {
			c.skip(file, "a Terraform state or plan; give it to --pools")
		}
		return
	}
	for chunk := range document.Split(text) {
		if chunk.HasKind() && len(chunk.Kinds()) > 0 {
			return
		}
	}
	if reason := whyNoObject(file, text); reason != "" {
		c.skip(file, reason)
	}
}

// whyNoObject returns "" if the text does hold an object.
func whyNoObject(file string, text []byte) string {
	docs, err := document.ParseFile(file, text)
	switch {
	case slices.ContainsFunc(docs, func(doc document.Document) bool { return doc.Kind != "" }):
		return ""
	case len(bytes.TrimSpace(text)) == 0:
		return "it is empty"
	case bytes.HasPrefix(text, []byte("version https://git-lfs.github.com/spec/")):
		return "it is a Git LFS pointer; run git lfs pull"
	case bytes.Contains(text, []byte("\x1b[")):
		return "it holds a terminal's colour codes; write it again without colour"
	case err != nil:
		return "it does not parse: " + err.Error()
	case len(docs) == 0:
		return "it holds only comments or empty documents"
	}
	return "it holds no object with a kind, no pod's settings and no pool"
}
