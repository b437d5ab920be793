package helm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// valueIndex finds a rendered part in a release's values.
type valueIndex struct {
	// equal holds the parts by their name and content, and alike the maps and lists by their name alone. A name says
	// what a part is: an entry with some key, a list's item with some "key", or requests and limits.
	equal, alike map[string][]written
	// found holds the answers, since a template that loops asks for the same part many times.
	found map[question]written
}

type question struct {
	content  string
	template *template
}

func isCollection(node *document.Node) bool { return node.Is(model.Map) || node.Is(model.List) }

func contentOf(name string, node *document.Node) string {
	if isCollection(node) {
		return name + "\n" + string(render.JSON(node))
	}
	return name + "\n\n" + node.Text
}

// written is a part of the values. key is its own if it is an entry, and place that of the list or map that holds it.
type written struct {
	key   model.Value
	node  *document.Node
	path  []string
	place model.Span
}

func indexValues(root *document.Node) *valueIndex {
	index := &valueIndex{map[string][]written{}, map[string][]written{}, map[question]written{}}
	index.addAll(root, nil, root.Span)
	return index
}

func (index *valueIndex) addAll(node *document.Node, path []string, place model.Span) {
	for _, item := range node.Items {
		if item.Is(model.Map) {
			index.add(nameOfItem(item), written{node: item, path: path, place: place})
		}
		index.addAll(item, path, place)
	}
	for _, field := range node.Fields {
		below := append(slices.Clip(path), field.Key.Text)
		_, schedules := workloads.SchedulingField(field.Key.Text)
		if schedules && strings.Contains(field.Value.Text, "\n") {
			docs, _ := document.ParseEmbedded(field.Value) // a string for tpl need not parse
			for _, doc := range docs {
				index.addAll(doc.Root, below, field.Key.Span)
			}
		}
		if holdsResources(field.Value) {
			index.add("resources", written{node: field.Value, path: below})
		}
		if field.Value.Text != "" || field.Value.Is(model.String) || schedules || holdsPodTerms(field) {
			index.add("entry "+field.Key.Text, written{field.Key, field.Value, path, place})
		}
		index.addAll(field.Value, below, field.Key.Span)
	}
}

func nameOfItem(item *document.Node) string { return "item " + item.Get("key").Scalar().Text }

func (index *valueIndex) add(name string, part written) {
	content := contentOf(name, part.node)
	index.equal[content] = append(index.equal[content], part)
	if isCollection(part.node) { // a template may add to it
		index.alike[name] = append(index.alike[name], part)
	}
}

// find returns the part that equals a rendered one, or else the one with the highest positive score.
func (index *valueIndex) find(name string, rendered *document.Node, t *template, score scoreFunc) written {
	asked := question{contentOf(name, rendered), t}
	if _, known := index.found[asked]; !known {
		candidates := index.equal[asked.content]
		if candidates == nil {
			candidates = index.alike[name]
		}
		index.found[asked] = best(candidates, rendered, t, score)
	}
	return index.found[asked]
}

type scoreFunc func(rendered, part *document.Node) int

// best returns the candidate with the highest positive score. Of equals, the template's text tells which one it prints.
func best(candidates []written, rendered *document.Node, t *template, score scoreFunc) (found written) {
	most := 0
	for _, each := range candidates {
		points := score(rendered, each.node) * 100
		if points <= 0 {
			continue
		}
		if t != nil {
			for skipped := range each.path {
				if bytes.Contains(t.text, []byte(".Values."+strings.Join(each.path[skipped:], "."))) {
					points += 50 + len(each.path) - 2*skipped
					break
				}
			}
			for _, step := range each.path {
				if bytes.Contains(t.text, []byte(step)) || strings.Contains(t.name, step) {
					points++
				}
			}
		}
		if points > most {
			found, most = each, points
		}
	}
	return found
}

func (index *valueIndex) item(rendered *document.Node, t *template) written {
	return index.find(nameOfItem(rendered), rendered, t, func(rendered, part *document.Node) int {
		for _, field := range part.Fields {
			ours := rendered.Get(field.Key.Text)
			differs := ours != nil && ours.Text != field.Value.Text && field.Value.Known()
			if ours == nil || differs {
				return 0
			}
		}
		return origin.Likeness(rendered, part)
	})
}

func (index *valueIndex) entry(rendered document.Field, t *template) written {
	return index.find("entry "+rendered.Key.Text, rendered.Value, t, origin.Likeness)
}

func holdsPodTerms(field document.Field) bool {
	keys := []string{"podAffinity", "podAntiAffinity", "topologySpreadConstraints"}
	return slices.Contains(keys, field.Key.Text) && field.Value.Filled()
}

func holdsResources(node *document.Node) bool {
	return node.Get("requests").Is(model.Map) || node.Get("limits").Is(model.Map)
}

// resources returns the values that give all of a container's requests and limits.
func (index *valueIndex) resources(rendered *document.Node, t *template) written {
	return index.find("resources", rendered, t, func(rendered, part *document.Node) int {
		for _, section := range rendered.Fields {
			for _, amount := range section.Value.Fields {
				if part.Get(section.Key.Text, amount.Key.Text).Scalar().Text != amount.Value.Text {
					return 0
				}
			}
		}
		return 1
	})
}

// at returns the value at a chain such as ".a.b", of the chart or of a subchart, if it is the rendered one.
func (index *valueIndex) at(chain string, rendered *document.Node) *document.Node {
	steps := strings.Split(strings.TrimPrefix(chain, "."), ".")
	above, name := steps[:len(steps)-1], "entry "+steps[len(steps)-1]
	for _, each := range index.equal[contentOf(name, rendered)] {
		if len(each.path) >= len(above) && slices.Equal(each.path[len(each.path)-len(above):], above) {
			return each.node
		}
	}
	return nil
}
