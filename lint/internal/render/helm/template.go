package helm

import (
	"path"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/model"
)

// template is one file under a chart's templates.
type template struct {
	// name is its path in the chart, and file its name in positions.
	name, file string
	text       []byte

	indexOnce sync.Once
	byKey     map[string][]textLine
}

// isHelper reports whether a template only defines others.
func isHelper(name string) bool { return strings.HasPrefix(path.Base(name), "_") }

func (t *template) isHelper() bool { return isHelper(t.name) }

// trees returns the template and those that it defines, by name. The render says what is wrong with one.
func (t *template) trees() map[string]*parse.Tree {
	tree, trees := parse.New(t.file), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	_, _ = tree.Parse(string(t.text), "", "", trees)
	return trees
}

func (t *template) start() model.Span { return model.Span{File: t.file, Line: 1, Column: 1} }

// textLine is a line of YAML, or of a template of it.
type textLine struct {
	number int
	// column is where the content starts, after the indentation and any dashes.
	column  int
	content string
	// key is the text before the colon, or the whole content.
	key string
}

func splitLine(number int, line string) textLine {
	content := strings.TrimLeft(line, " ")
	for strings.HasPrefix(content, "- ") {
		content = strings.TrimLeft(content[1:], " ")
	}
	result := textLine{number: number, column: len(line) - len(content) + 1, content: strings.TrimSpace(content)}
	result.key, _, _ = strings.Cut(result.content+" ", ": ")
	return result
}

func (t *template) lines(key string) []textLine {
	t.indexOnce.Do(func() {
		t.byKey = map[string][]textLine{}
		for i, text := range strings.Split(string(t.text), "\n") {
			line := splitLine(i+1, text)
			t.byKey[line.key] = append(t.byKey[line.key], line)
		}
	})
	return t.byKey[key]
}
