package terraform

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// inTree makes a path relative to the tree. Terraform starts from the root's folder, and Terragrunt from the file's.
func (c call) inTree(v value) string {
	if c.config != nil {
		return c.files.inTree(c.module.dir, v.Text)
	}
	return c.dirs.find(v.Text)
}

func (c call) absolutePath() value {
	if !c.args[0].Known() {
		return unknownAs(c.args[0])
	}
	return text(c.files.absolute(c.inTree(c.args[0])), c.at)
}

// baseName is unknown for the checkout's own folder, which may have any name.
func (c call) baseName() value {
	if path.Clean(c.args[0].Text) == repositoryTop {
		return hole("path.cwd", c.at)
	}
	return onText(path.Base).run(c)
}

func (c call) file() value {
	if !c.args[0].Known() {
		c.expectFiles(c.inTree(c.args[0]))
		return unknownAs(c.args[0])
	}
	name, data, err := c.files.read(c.inTree(c.args[0]))
	if err != nil {
		return hole("file()", c.at)
	}
	c.tick(len(data) / bytesPerStep)
	return fileText(name, data)
}

func fileText(name string, data []byte) value {
	result := text(string(data), model.Span{File: name, Line: 1, Column: 1})
	result.Origin = document.Verbatim(result.Text, result.Span, 0)
	return result
}

// File returns the text of a file that the block names, or nil if it is not here.
func (b Block) File(name model.Value) *document.Node {
	if b.dirs.files == nil || !name.Known() {
		return nil
	}
	shown, data, err := b.dirs.files.read(b.Path(name.Text))
	switch {
	case err != nil:
		return nil
	case source.IsRemote(shown):
		return text(string(data), name.Span)
	}
	return fileText(shown, data)
}

// fileExists is unknown for a file that is not here, since a pipeline may write it.
func (c call) fileExists() value {
	if c.args[0].Known() && c.files.tree.IsFile(c.inTree(c.args[0])) {
		return boolean(true, c.at)
	}
	return hole("file()", c.at)
}

func (c call) fileSet() value {
	if unknown := c.unknownIn(c.args...); unknown != nil {
		return unknown
	}
	dir := c.inTree(c.args[0])
	pattern := path.Join(dir, c.args[1].Text)
	base, _ := doublestar.SplitPattern(pattern)
	if !c.files.tree.IsDir(base) {
		return hole("file()", c.at)
	}
	result := document.NewList(c.at)
	for _, name := range c.files.tree.Files(base) {
		if doublestar.MatchUnvalidated(pattern, name) {
			result.Items = append(result.Items, text(relativeTo(dir, name), c.at))
		}
	}
	c.sets[result] = true
	return result
}

func (c call) templateFile() value {
	source := c.file()
	if !source.Known() {
		return source
	}
	template := parallel.Once(&c.files.templates, source.Span.File,
		func() hclsyntax.Expression { return parseTemplate(source) })
	if template == nil || c.depth > maxDepth {
		return hole("templatefile()", c.at)
	}
	inner := scope{instance: c.instance, names: map[string]value{}}
	for _, traversal := range template.Variables() {
		inner.names[traversal.RootName()] = c.index(c.args[1], text(traversal.RootName(), c.at), c.at)
	}
	c.depth++
	defer func() { c.depth-- }()
	return inner.eval(template)
}

// HCL takes the square of a template's lines to parse it, so a long one must show that it is about pods or nodes.
// Most are API specs and dashboards.
const longTemplateLines = 1000

var podWords = []string{
	"apiVersion:", "olerations", "odeSelector", "ffinity", "taint", "Taint", "node-labels", "nodeLabels", "resources:",
}

// parseTemplate returns nil for one that is broken or of no use.
func parseTemplate(source value) hclsyntax.Expression {
	text := document.Chunk{Text: []byte(source.Text)}
	isLongWithoutPods := strings.Count(source.Text, "\n") > longTemplateLines && !text.Mentions(podWords...)
	if nesting(text.Text) > maxNesting || isLongWithoutPods {
		return nil
	}
	template, problems := hclsyntax.ParseTemplate(text.Text, source.Span.File, hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	return template
}
