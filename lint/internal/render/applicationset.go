package render

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// variables are what a generator gives one Application, by their dotted names.
type variables map[string]string

const maxApplications = 2000

// applicationSpecs returns the Application, or those that an ApplicationSet makes.
func (r *renderer) applicationSpecs(doc document.Document) []*document.Node {
	if doc.Kind == "Application" {
		return []*document.Node{doc.Root}
	}
	template := doc.Root.At("spec.template")
	if template == nil {
		return nil
	}
	var applications []*document.Node
	for _, generator := range doc.Root.At("spec.generators").List() {
		for _, each := range r.generate(doc, generator) {
			applications = append(applications, each.fill(template))
		}
	}
	if len(applications) == 0 {
		return []*document.Node{template}
	}
	return applications
}

// generate runs the generators that need no cluster and no other repository. Any other gives one empty set, which leaves holes.
func (r *renderer) generate(doc document.Document, generator *document.Node) (sets []variables) {
	for _, element := range generator.At("list.elements").List() {
		set := variables{}
		set.addAll("", element)
		sets = append(sets, set)
	}
	for _, dir := range r.directories(doc, generator.At("git.directories").List()) {
		sets = append(sets, variables{"path": dir, "path.path": dir, "path.basename": path.Base(dir)})
	}
	if pair := generator.At("matrix.generators").List(); len(pair) == 2 {
		for _, first := range r.generate(doc, pair[0]) {
			for _, second := range r.generate(doc, first.fill(pair[1])) {
				maps.Copy(second, first)
				if sets = append(sets, second); len(sets) > maxApplications {
					return []variables{{}}
				}
			}
		}
	}
	if len(sets) == 0 {
		return []variables{{}}
	}
	return sets
}

// directories returns the folders that a git generator picks, as paths from the top of their repository.
func (r *renderer) directories(doc document.Document, entries []*document.Node) []string {
	var dirs []string
	for _, entry := range entries {
		base, _ := doublestar.SplitPattern(entry.Str("path"))
		top := r.fromTop(doc, base)
		if top == "" {
			continue
		}
		for _, file := range r.Tree.Files(top) {
			for dir := path.Dir(file); dir != top && dir != "."; dir = path.Dir(dir) {
				dirs = append(dirs, path.Join(base, strings.TrimPrefix(dir, top+"/")))
			}
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(dirs))), func(dir string) bool {
		picks := func(exclude bool) bool {
			return slices.ContainsFunc(entries, func(entry *document.Node) bool {
				return entry.Get("exclude").Scalar().True() == exclude && doublestar.MatchUnvalidated(path.Clean(entry.Str("path")), dir)
			})
		}
		return !picks(false) || picks(true) || strings.HasPrefix(path.Base(dir), ".")
	})
}

func (v variables) addAll(prefix string, node *document.Node) {
	for _, field := range node.Entries() {
		if v.addAll(prefix+field.Key.Text+".", field.Value); field.Value.Known() {
			v[prefix+field.Key.Text] = field.Value.Text
		}
	}
}

// placeholder also takes the form that helmfile's release templates need, which is quoted for a first pass.
var placeholder = regexp.MustCompile("(?:\\{\\{\\s*`)?\\{\\{\\s*\\.?([\\w.]+)\\s*\\}\\}(?:`\\s*\\}\\})?")

// fill returns a copy of a template with the variables in place.
func (v variables) fill(template *document.Node) *document.Node {
	return template.Map(func(node *document.Node) *document.Node {
		if !node.Known() {
			node.Text = placeholder.ReplaceAllStringFunc(node.Text, func(hole string) string {
				if text := v[placeholder.FindStringSubmatch(hole)[1]]; text != "" {
					return text
				}
				return hole
			})
			if node.Span.Derived = true; !document.HasHole(node.Text) && node.Text != "" {
				node.Type = model.String
			}
		}
		return node
	})
}
