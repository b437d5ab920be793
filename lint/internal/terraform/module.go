package terraform

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// IsFile reports whether a file is a part of a module, or may be one of Terragrunt's.
func IsFile(name string) bool {
	isConfig := path.Ext(name) == ".hcl" && !strings.HasSuffix(name, ".lock.hcl")
	return isCode(name) || isConfig
}

// MarksFolder reports whether a file makes its folder a module, or a unit or stack of Terragrunt.
func MarksFolder(name string) bool {
	return isCode(name) || path.Base(name) == terragruntFile || isStack(name)
}

func isCode(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// isOfModule reports whether Terraform reads a file that lies in a module's folder.
func isOfModule(name string) bool { return isCode(name) || isAutomatic(name) }

// files is one piece of work's view of a tree. It may be used from several goroutines.
type files struct {
	*shared
	tree tree
}

// shared is the same for all the work of a request. It parses each file once.
type shared struct {
	ctx     context.Context
	request Request
	// whole is the view of the work that plans all other.
	whole *files
	// top is the tree's absolute path.
	top                                                     string
	texts, bodies, modules, templates, outlines, components sync.Map
	// stacks is nil until they are generated.
	stacks *stacks
	// planned holds the evaluations of each root of the request. The three after it are about the whole tree.
	planned  map[string][]evaluation
	allRoots func() []string
	optional func() []optionalFile
	states   func() map[string][]state
}

func (f *files) read(name string) (shown string, data []byte, err error) {
	name = f.tree.original(name)
	if target, err := f.tree.Resolve(name); err == nil {
		name = target
	}
	shown = f.shown(name)
	data, err = f.tree.ReadFile(name)
	if err == nil {
		data = document.Decode(data)
		f.texts.Store(shown, data)
	}
	return shown, data, err
}

// in returns the names of the files directly in a folder.
func (f *files) in(dir string) []string {
	return list.Without(f.tree.Files(dir), func(name string) bool { return path.Dir(name) != dir })
}

// module is the parsed files of one folder.
type module struct {
	dir string
	// blocks are in the order of their files, and byAddress holds them by names such as "variable.stage".
	blocks    []*hclsyntax.Block
	byAddress map[string]*hclsyntax.Block
	locals    hclsyntax.Attributes
	// settings holds the blocks inside its terraform blocks.
	settings []*hclsyntax.Block
	// providers holds its provider blocks, by names such as "helm" and "helm.east".
	providers map[string]*hclsyntax.Block
	// automatic holds the tfvars files that Terraform reads by itself, in their order.
	automatic []parsed
	broken    []Broken
}

// Broken is a file that does not parse, or something that cannot be followed. Only the first has a Text.
type Broken struct {
	model.Unread
	Text []byte
}

// parsed is a file's syntax tree, which must not be changed, or else why it has none.
type parsed struct {
	body   *hclsyntax.Body
	broken *Broken
}

// folder holds the files that Terraform reads in a folder, by their base names.
type folder map[string]parsed

func (f *files) folder(dir string) folder {
	all := folder{}
	for _, name := range f.in(dir) {
		if isOfModule(name) {
			all[path.Base(name)] = f.parse(name)
		}
	}
	return all
}

func (f *files) module(dir string) *module {
	return once(f, &f.modules, dir, func(f *files) *module { return newModule(dir, f.folder(dir)) })
}

func newModule(dir string, all folder) *module {
	m := &module{dir: dir, byAddress: map[string]*hclsyntax.Block{}, locals: hclsyntax.Attributes{}}
	m.providers = map[string]*hclsyntax.Block{}
	var overrides []*hclsyntax.Body
	for _, name := range slices.Sorted(maps.Keys(all)) {
		stem, extension, _ := strings.Cut(name, ".tf")
		// OpenTofu reads a .tofu file in place of the .tf file of that name.
		_, isShadowed := all[stem+".tofu"+extension]
		stem, _, _ = strings.Cut(name, ".t")
		switch file := all[name]; {
		case strings.HasPrefix(name, "terraform.tfvars") && isAutomatic(name):
			m.automatic = slices.Insert(m.automatic, 0, file)
		case isAutomatic(name):
			m.automatic = append(m.automatic, file)
		case isShadowed:
		case file.broken != nil:
			m.broken = append(m.broken, *file.broken)
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, file.body)
		default:
			m.add(file.body, false)
		}
	}
	for _, body := range overrides {
		m.add(body, true)
	}
	return m
}

func (f *files) parse(name string) parsed {
	return once(f, &f.bodies, f.tree.original(name), func(f *files) parsed {
		shown, data, err := f.read(name)
		if err != nil {
			at := model.Span{File: shown, Line: 1, Column: 1}
			return parsed{broken: &Broken{model.NotRead(at, err.Error(), model.Remedy{}), []byte{}}}
		}
		return parseBody(shown, data)
	})
}

// Syntax returns a file's syntax tree, or nil if it does not parse.
func Syntax(name string, data []byte) *hclsyntax.Body { return parseBody(name, data).body }

func parseBody(name string, data []byte) parsed {
	broken := func(at model.Span, reason string) *Broken {
		if document.HasPlaceholder(data, at.Line) {
			const why = "a template that does not parse until its placeholders are replaced"
			return &Broken{model.NotRead(at, why, model.RemedyShowJSON), data}
		}
		advice := model.Advice("mend the syntax here; Terraform would refuse the file too")
		return &Broken{model.Broken(at, reason, advice), data}
	}
	if strings.HasSuffix(name, ".json") {
		body, failure := parseJSON(name, data)
		if failure != nil {
			return parsed{broken: broken(failure.Span, failure.Reason)}
		}
		return parsed{body: body}
	}
	if nesting(data) > maxNesting {
		return parsed{broken: broken(model.Span{File: name, Line: 1, Column: 1}, document.TooDeep)}
	}
	file, problems := hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	if problems.HasErrors() {
		at := model.Span{File: name, Line: 1, Column: 1}
		if subject := problems[0].Subject; subject != nil {
			at = spanOf(*subject)
		}
		if isForVersion011(data, problems[0]) {
			return parsed{broken: &Broken{model.NotRead(at, "it is written for Terraform 0.11", model.RemedySnapshot), data}}
		}
		return parsed{broken: broken(at, strings.ToLower(problems[0].Summary))}
	}
	body, _ := file.Body.(*hclsyntax.Body)
	return parsed{body: body}
}

// bareReference is a value that only Terraform 0.12 and later takes without "${...}".
var bareReference = regexp.MustCompile(`(?m)^[ \t]*[\w-]+[ \t]*=[ \t\[]*[a-z]\w*[.(]`)

// isForVersion011 reports whether a file fails only at what Terraform took until 0.12: a quoted name in a block, or a
// block that is repeated as an argument.
func isForVersion011(data []byte, problem *hcl.Diagnostic) bool {
	repeatsBlock := problem.Summary == "Attribute redefined" && bytes.Contains(data, []byte(`"${`))
	wasAllowed := repeatsBlock || problem.Summary == "Invalid argument name"
	return wasAllowed && !bareReference.Match(data)
}

// maxNesting is checked before parsing: the parser has no limit of its own, and a stack overflow cannot be recovered
// from.
const maxNesting = 1000

func nesting(data []byte) (deepest int) {
	depth := 0
	for _, c := range data {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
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
		case block.Type == "terraform":
			m.settings = append(m.settings, block.Body.Blocks...)
		case overrides && original != nil:
			m.byAddress[address] = overridden(original, block)
			m.blocks[slices.Index(m.blocks, original)] = m.byAddress[address]
		case original == nil:
			m.blocks = append(m.blocks, block)
			m.byAddress[address] = block
		}
	}
}

func overridden(original, override *hclsyntax.Block) *hclsyntax.Block {
	kept := list.Without(original.Body.Blocks, func(old *hclsyntax.Block) bool {
		replacesIt := func(other *hclsyntax.Block) bool { return typeOf(other) == typeOf(old) }
		return slices.ContainsFunc(override.Body.Blocks, replacesIt)
	})
	merged := *original
	merged.Body = &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: slices.Concat(kept, override.Body.Blocks)}
	maps.Copy(merged.Body.Attributes, original.Body.Attributes)
	maps.Copy(merged.Body.Attributes, override.Body.Attributes)
	return &merged
}

// backend returns the block that says where the module keeps its state, or nil.
func (m *module) backend() (last *hclsyntax.Block) {
	for _, block := range m.settings {
		if block.Type == "backend" || block.Type == "cloud" {
			last = block
		}
	}
	return last
}

// typeOf returns the type of a nested block, or of those that a dynamic block makes.
func typeOf(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

func literalOf(block *hclsyntax.Block, name string) string {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		if template, isText := attribute.Expr.(*hclsyntax.TemplateExpr); isText && template.IsStringLiteral() {
			written, _ := template.Value(nil)
			return written.AsString()
		}
	}
	return ""
}
