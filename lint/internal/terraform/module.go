package terraform

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// IsFile reports whether a file is a part of a module.
func IsFile(name string) bool {
	switch path.Ext(strings.TrimSuffix(name, ".json")) {
	case ".tf", ".tofu":
		return true
	}
	return path.Base(name) == terragruntFile
}

// files reads a tree, and parses each module once. It may be used from several goroutines.
type files struct {
	tree *source.Tree
	// prefix is put before each file name in a position.
	prefix                    string
	texts, modules, templates sync.Map
}

func (f *files) read(name string) (shown string, data []byte, err error) {
	if target, err := f.tree.Resolve(name); err == nil {
		name = target
	}
	shown = path.Join(f.prefix, name)
	data, err = f.tree.ReadFile(name)
	if err == nil {
		data = document.Decode(data)
		f.texts.Store(shown, data)
	}
	return shown, data, err
}

func (f *files) bytesOf(shown string) []byte {
	stored, _ := f.texts.Load(shown)
	data, _ := stored.([]byte)
	return data
}

// in returns the names of the files directly in a folder.
func (f *files) in(dir string) []string {
	return slices.DeleteFunc(slices.Clone(f.tree.Files(dir)), func(name string) bool { return path.Dir(name) != dir })
}

// module is the parsed files of one folder.
type module struct {
	dir string
	// blocks are in the order of their files, and byAddress holds them by names such as "variable.stage".
	blocks    []*hclsyntax.Block
	byAddress map[string]*hclsyntax.Block
	locals    hclsyntax.Attributes
	// providers holds its provider blocks, by names such as "helm" and "helm.east".
	providers map[string]*hclsyntax.Block
	broken    []Broken
}

// Broken is a file that does not parse.
type Broken struct {
	model.Unread
	Text []byte
}

func (f *files) module(dir string) *module {
	return parallel.Once(&f.modules, dir, func() *module { return f.parseModule(dir) })
}

func (f *files) parseModule(dir string) *module {
	m := &module{dir: dir, byAddress: map[string]*hclsyntax.Block{}, locals: hclsyntax.Attributes{}}
	m.providers = map[string]*hclsyntax.Block{}
	names := f.in(dir)
	for _, overrides := range []bool{false, true} {
		for _, name := range names {
			stem, extension, _ := strings.Cut(path.Base(name), ".t")
			// OpenTofu reads a .tofu file in place of the .tf file of that name.
			shadowed := strings.HasPrefix(extension, "f") &&
				slices.Contains(names, path.Join(dir, stem+".tofu"+extension[1:]))
			isOverride := stem == "override" || strings.HasSuffix(stem, "_override")
			if !IsFile(name) || path.Base(name) == terragruntFile || shadowed || isOverride != overrides {
				continue
			}
			if body, broken := f.parse(name); broken != nil {
				m.broken = append(m.broken, *broken)
			} else {
				m.add(body, overrides)
			}
		}
	}
	return m
}

func (f *files) parse(name string) (*hclsyntax.Body, *Broken) {
	shown, data, err := f.read(name)
	if err != nil {
		return nil, &Broken{
			Unread: model.NotRead(model.Span{File: shown, Line: 1, Column: 1}, err.Error(), model.Remedy{}),
		}
	}
	return parseBody(shown, data)
}

// Syntax returns a file's syntax tree, or nil if it does not parse.
func Syntax(name string, data []byte) *hclsyntax.Body {
	body, _ := parseBody(name, data)
	return body
}

func parseBody(name string, data []byte) (*hclsyntax.Body, *Broken) {
	broken := func(at model.Span, reason string) *Broken {
		if document.HasPlaceholder(data, at.Line) {
			return &Broken{
				model.NotRead(at, "a template that does not parse until its placeholders are replaced",
					model.RemedyShowJSON), data,
			}
		}
		return &Broken{
			model.Broken(at, reason,
				model.Advice("mend the syntax here; Terraform would refuse the file too")), data,
		}
	}
	if strings.HasSuffix(name, ".json") {
		body, failure := parseJSON(name, data)
		if failure != nil {
			return nil, broken(failure.Span, failure.Reason)
		}
		return body, nil
	}
	if nesting(data) > maxNesting {
		return nil, broken(model.Span{File: name, Line: 1, Column: 1}, document.TooDeep)
	}
	file, problems := hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	if problems.HasErrors() {
		at := model.Span{File: name, Line: 1, Column: 1}
		if subject := problems[0].Subject; subject != nil {
			at = spanOf(*subject)
		}
		return nil, broken(at, strings.ToLower(problems[0].Summary))
	}
	body, _ := file.Body.(*hclsyntax.Body)
	return body, nil
}

// maxNesting is checked before parsing: the parser has no limit of its own, and a stack overflow cannot be recovered from.
const maxNesting = 1000

func nesting(data []byte) (deepest int) {
	depth := 0
	for _, c := range data {
		if bytes.IndexByte([]byte("([{"), c) >= 0 {
			depth++
		} else if bytes.IndexByte([]byte(")]}"), c) >= 0 {
			depth = max(depth-1, 0)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

func (m *module) add(body *hclsyntax.Body, overrides bool) {
	for _, block := range body.Blocks {
		address := strings.Join(append([]string{block.Type}, block.Labels...), ".")
		if block.Type == "provider" && len(block.Labels) == 1 {
			m.providers[strings.TrimSuffix(block.Labels[0]+"."+literalOf(block, "alias"), ".")] = block
		}
		switch original := m.byAddress[address]; {
		case block.Type == "locals":
			maps.Copy(m.locals, block.Body.Attributes)
		case overrides && original != nil:
			maps.Copy(original.Body.Attributes, block.Body.Attributes)
			kept := slices.DeleteFunc(original.Body.Blocks, func(old *hclsyntax.Block) bool {
				return slices.ContainsFunc(block.Body.Blocks,
					func(other *hclsyntax.Block) bool { return typeOf(other) == typeOf(old) })
			})
			original.Body.Blocks = slices.Concat(kept, block.Body.Blocks)
		case original == nil:
			m.blocks = append(m.blocks, block)
			m.byAddress[address] = block
		}
	}
}

// typeOf returns the type of a nested block, or of those that a dynamic block makes.
func typeOf(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

func sourceOf(block *hclsyntax.Block) string { return literalOf(block, "source") }

func literalOf(block *hclsyntax.Block, name string) string {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		if template, isText := attribute.Expr.(*hclsyntax.TemplateExpr); isText && template.IsStringLiteral() {
			written, _ := template.Value(nil)
			return written.AsString()
		}
	}
	return ""
}

// localModule returns the folder that a module's source names, if it is a local path.
func (f *files) localModule(from, source string) (dir string, isLocal bool) {
	if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") && source != "." && source != ".." {
		return "", false
	}
	dir, err := f.tree.Resolve(path.Join(from, source))
	if err != nil {
		return "..", true
	}
	return dir, true
}
