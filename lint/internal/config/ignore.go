package config

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

func (d *decoder) ignore(item *document.Node) model.Suppression {
	var rule model.Value
	var files Patterns
	object, namespace := "**", "**"
	d.fields(item, "an ignore entry", handlers{
		"rule":      func(n *document.Node) { rule = d.text(n, "rule") },
		"object":    func(n *document.Node) { object = d.glob(n, "object") },
		"namespace": func(n *document.Node) { namespace = d.glob(n, "namespace") },
		"path":      func(n *document.Node) { files = Patterns{d.path(n, "path")} },
		"reason":    func(n *document.Node) { d.text(n, "reason") },
	}, "rule")
	covers := func(f *model.Finding) bool {
		id := f.Object.ID()
		if !strings.Contains(object, "/") {
			id = f.Object.Name
		}
		if !doublestar.MatchUnvalidated(object, id) || !doublestar.MatchUnvalidated(namespace, f.Object.Namespace) {
			return false
		}
		return files == nil || files.Match(f.Span.File) || files.Match(f.Object.Span.File)
	}
	return model.Suppression{Rule: rule, Object: literal(object), Matches: covers}
}

// literal returns the only text that a glob matches, or "" if it may match several.
func literal(glob string) string {
	if strings.ContainsAny(glob, `*?[{\`) {
		return ""
	}
	return glob
}
