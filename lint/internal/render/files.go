package render

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Files reads a tree for drivers and engines. A file has its name in the tree, and a shown name in positions.
type Files struct {
	Tree *source.Tree
	// Prefix starts every shown name.
	Prefix string

	// tables is nil outside a session.
	tables *tables
}

// tables hold what a session has worked out once.
type tables struct{ texts, parsed, others sync.Map }

// Confidential tells, by shown names, which text of the tree no message may quote.
func (s *Session) Confidential() *confidential.Files {
	return Once(s, "confidential", func(s *Session) *confidential.Files {
		names := func() []string { return list.Map(s.Tree.FilesWithSubmodules("."), s.Shown) }
		return confidential.New(names, func(shown string) ([]byte, error) {
			return s.Tree.ReadFile(s.InTree(shown))
		}, nil)
	})
}

// Shown returns the name that positions give a file.
func (f *Files) Shown(name string) string {
	if source.IsRemote(name) {
		return name
	}
	return path.Join(f.Prefix, name)
}

// InTree is the inverse of Shown.
func (f *Files) InTree(shown string) string {
	if f.Prefix == "" || f.Prefix == "." {
		return shown
	}
	return strings.TrimPrefix(shown, f.Prefix+"/")
}

// Start returns the first position of a file.
func (f *Files) Start(name string) model.Span {
	return model.Span{File: f.Shown(name), Line: 1, Column: 1}
}

// Resolve follows the links in a path from a folder. It returns "" for one that leaves the tree, or leads to nothing.
func (f *Files) Resolve(dir, name string) string {
	target, err := f.Tree.Resolve(path.Join(dir, name))
	isRelative := err == nil && name != "" && !path.IsAbs(name)
	if !isRelative || source.MountOf(target) != source.MountOf(dir) || !f.holds(target) {
		return ""
	}
	return target
}

// OutOfReach says why a path that was not found may exist all the same, as the end of a sentence, or returns "".
func (f *Files) OutOfReach(name string) string {
	if !source.Under(name, ".") {
		return "is outside the root"
	}
	if submodule := f.Tree.MissingSubmodule(name); submodule != "" {
		return "needs the submodule " + f.Shown(submodule) + ", which is not checked out"
	}
	return ""
}

// IsMissing reports whether a path from a folder is sure to lead to nothing.
func (f *Files) IsMissing(dir, name string) bool {
	return f.Resolve(dir, name) == "" && f.OutOfReach(path.Join(dir, name)) == ""
}

// Absence says why a path was not found, as the end of a sentence.
func (f *Files) Absence(name string) string {
	return cmp.Or(f.OutOfReach(path.Clean(name)), "is not in the repository")
}

// FromTop finds a path, written in the shown file, that starts at the top of a git repository.
// The tree may lie above or below that top.
func (f *Files) FromTop(shown, name string) string {
	name = strings.TrimPrefix(name, "/")
	if found := f.Resolve(".", name); found != "" || name == "" || source.IsRemote(shown) {
		return found
	}
	for dir := path.Dir(f.InTree(shown)); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if found := f.Resolve(dir, name); found != "" {
			return found
		}
	}
	if within, found := strings.CutPrefix(path.Clean(name), f.Tree.PathInRepository()+"/"); found {
		return f.Resolve(".", within)
	}
	return ""
}

// IsDir reports whether what Resolve returned is a folder.
func (f *Files) IsDir(resolved string) bool { return resolved != "" && f.Tree.IsDir(resolved) }

// Text returns a file's text, which must not be changed.
// One that cannot be read is empty here, and reported where plain files are read.
func (f *Files) Text(name string) []byte {
	return source.Once(f.Tree, &f.tables.texts, name, func(view *source.Tree) []byte {
		data, _ := view.ReadFile(name)
		return slices.Clip(document.Decode(data))
	})
}

// Parsed is a file's documents, which must not be changed.
type Parsed struct {
	Docs    []document.Document
	Failure error
}

// Parse parses a file once.
func (f *Files) Parse(name string) Parsed {
	return source.Once(f.Tree, &f.tables.parsed, name, func(view *source.Tree) Parsed {
		f := Files{view, f.Prefix, f.tables}
		docs, err := document.ParseFile(f.Shown(name), f.Text(name))
		return Parsed{docs, err}
	})
}

// OfKind returns the objects of a kind in a file, and parses no text that surely holds none. They must not be changed.
func (f *Files) OfKind(name, kind string) []document.Document {
	return source.Once(f.Tree, &f.tables.parsed, name+"\x00"+kind, func(view *source.Tree) (docs []document.Document) {
		f := Files{view, f.Prefix, f.tables}
		for chunk := range document.Split(f.Text(name)) {
			if only := chunk.OnlyKind(); only == kind || only == "" || chunk.Obscure() {
				parsed, _ := chunk.Parse(f.Shown(name)) // a broken one is reported where plain files are read
				docs = append(docs, list.Filter(parsed, func(doc document.Document) bool { return doc.Kind == kind })...)
			}
		}
		return docs
	})
}

// Root returns the first document of a file, or nil.
func (f *Files) Root(name string) *document.Node {
	if docs := f.Parse(name).Docs; len(docs) > 0 {
		return docs[0].Root
	}
	return nil
}

// IsYAML reports whether a file's name is that of YAML.
func IsYAML(name string) bool { return slices.Contains([]string{".yaml", ".yml"}, path.Ext(name)) }

func (f *Files) holds(name string) bool { return f.Tree.IsFile(name) || f.Tree.IsDir(name) }
