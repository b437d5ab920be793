package helm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// valueIndex finds a rendered part in a release's values.
type valueIndex struct {
	root *document.Node
	// items holds the maps in lists by their "key", and entries the scalars and pod terms by their own key.
	items, entries map[string][]written
	// resources holds the maps of requests and limits.
	resources []written
}

// written is a part of the values. place is the key of the list or map that holds it.
type written struct {
	node  *document.Node
	path  []string
	place model.Span
}

func indexValues(root *document.Node) *valueIndex {
	index := &valueIndex{root: root, items: map[string][]written{}, entries: map[string][]written{}}
	var walk func(node *document.Node, path []string, place model.Span)
	walk = func(node *document.Node, path []string, place model.Span) {
		for _, item := range node.Items {
			if item.Is(model.Map) {
				key := item.Get("key").Scalar().Text
				index.items[key] = append(index.items[key], written{item, path, place})
			}
			walk(item, path, place)
		}
		for _, field := range node.Fields {
			below := append(slices.Clip(path), field.Key.Text)
			_, schedules := workloads.SchedulingField(field.Key.Text)
			if schedules && strings.Contains(field.Value.Text, "\n") {
				docs, _ := document.ParseEmbedded(field.Value) // a string for tpl need not parse
				for _, doc := range docs {
					walk(doc.Root, below, field.Key.Span)
				}
			}
			if holdsResources(field.Value) {
				index.resources = append(index.resources, written{field.Value, below, field.Key.Span})
			}
			if field.Value.Text != "" || field.Value.Is(model.String) || holdsPodTerms(field) {
				index.entries[field.Key.Text] = append(index.entries[field.Key.Text], written{
					document.NewMap(field.Key.Span, field), path, place,
				})
			}
			walk(field.Value, below, field.Key.Span)
		}
	}
	walk(root, nil, root.Span)
	return index
}

// best returns the candidate with the highest positive score. Of equals, the template's text tells which one it prints.
func best(candidates []written, t *template, score func(*document.Node) int) (found written) {
	most := 0
	for _, each := range candidates {
		points := score(each.node) * 100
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
	if !rendered.Is(model.Map) {
		return written{}
	}
	return best(index.items[rendered.Get("key").Scalar().Text], t, func(candidate *document.Node) int {
		for _, field := range candidate.Fields {
			ours := rendered.Get(field.Key.Text)
			differs := ours != nil && ours.Text != field.Value.Text && field.Value.Known()
			if ours == nil || differs {
				return 0
			}
		}
		return origin.Likeness(rendered, candidate)
	})
}

func (index *valueIndex) entry(rendered document.Field, t *template) written {
	return best(index.entries[rendered.Key.Text], t, func(candidate *document.Node) int {
		return origin.Likeness(rendered.Value, candidate.Fields[0].Value)
	})
}

func holdsPodTerms(field document.Field) bool {
	keys := []string{"podAffinity", "podAntiAffinity", "topologySpreadConstraints"}
	return slices.Contains(keys, field.Key.Text) && field.Value.Filled()
}

func holdsResources(node *document.Node) bool {
	return node.Get("requests").Is(model.Map) || node.Get("limits").Is(model.Map)
}

// resourcesOf returns the values that give all of a container's requests and limits.
func (index *valueIndex) resourcesOf(rendered *document.Node, t *template) written {
	return best(index.resources, t, func(candidate *document.Node) int {
		for _, section := range rendered.Fields {
			for _, amount := range section.Value.Fields {
				if candidate.Get(section.Key.Text, amount.Key.Text).Scalar().Text != amount.Value.Text {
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
	for _, each := range index.entries[steps[len(steps)-1]] {
		value := each.node.Fields[0].Value
		above := steps[:len(steps)-1]
		endsAlike := len(each.path) >= len(above) && slices.Equal(each.path[len(each.path)-len(above):], above)
		if endsAlike && value.Text == rendered.Text {
			return value
		}
	}
	return nil
}
