package helm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// ignoredIn finds the scheduling values that no template reads. It goes by the templates' text, so that a part of
// the chart that is switched off still counts, and errs on the side of silence.
// parents are the templates of the charts above.
func (c *chart) ignoredIn(
	values *document.Node, parents []*template, outputs []worker.File, aliased func(*document.Node) bool,
) []render.Loss {
	var losses []render.Loss
	var text []byte
	for _, t := range slices.Concat(c.allTemplates(), parents) {
		text = append(text, t.text...)
	}
	for _, file := range c.files {
		lacksValues := func(d *document.Node) bool { return values.Get(keyOf(d)) == nil }
		if strings.HasSuffix(file.Name, ".tgz") && slices.ContainsFunc(c.packed, lacksValues) {
			return nil // a packed library may read anything
		}
		if mayGoThroughTpl(file) && bytes.Contains(file.Data, []byte(".Values")) {
			text = append(text, file.Data...)
		}
	}
	var chains []string
	for _, chain := range valuesChain.FindAllSubmatch(text, -1) {
		chains = append(chains, string(chain[1]))
	}
	var walk func(node *document.Node, above string)
	walk = func(node *document.Node, above string) {
		for _, field := range node.Entries() {
			key, here := field.Key.Text, above+"."+field.Key.Text
			meant, schedules := workloads.SchedulingField(key)
			at := slices.IndexFunc(c.subcharts, func(sub subchart) bool { return sub.key == key })
			switch {
			case above == "" && c.passesToUnseen(key, len(parents) > 0):
			case above == "" && at >= 0:
				losses = append(losses,
					c.subcharts[at].ignoredIn(field.Value, slices.Concat(parents, c.templates), outputs, aliased)...)
			case !schedules && !workloads.HoldsTolerations(key):
				walk(field.Value, here)
			case field.Value.Filled() && !field.Value.Empty() && !isRead(here, chains, text, len(parents) > 0) &&
				!passesThrough(field, here, chains, outputs) &&
				!aliased(field.Value):
				loss := render.Loss{
					Loss: model.Loss{
						Span: field.Key.Span, Field: here[1:], Ignored: true, Instead: instead(here, meant, chains),
					},
				}
				if meant == "tolerations" || !schedules {
					loss.Tolerations = field.Value.Items
				}
				losses = append(losses, loss)
			}
		}
	}
	walk(values, "")
	return losses
}

// markRead tells the session of the scheduling values of the release's own layers that its chart may read.
func (r *rendering) markRead(losses []render.Loss) {
	var walk func(node *document.Node, above string)
	walk = func(node *document.Node, above string) {
		for _, field := range node.Entries() {
			here := above + "." + field.Key.Text
			if !isSchedulingKey(field.Key.Text) {
				walk(field.Value, here)
			} else if !slices.ContainsFunc(losses, ignores(here)) {
				r.MarkRead(field.Key.Span)
			}
		}
	}
	for _, layer := range r.Layers {
		walk(layer, "")
	}
}

func isSchedulingKey(key string) bool {
	_, schedules := workloads.SchedulingField(key)
	return schedules || workloads.HoldsTolerations(key)
}

// isWhole reports whether every template that can read the chart's global values is here as text.
func (c *chart) isWhole() bool {
	hasGap := func(sub subchart) bool { return !sub.isWhole() }
	return len(c.absent)+len(c.packed) == 0 && !slices.ContainsFunc(c.subcharts, hasGap)
}

// aliasedIn returns a test of whether a value stands in several places of the values.
// One of them may only hold its anchor.
func aliasedIn(values *document.Node) func(*document.Node) bool {
	return func(wanted *document.Node) bool {
		places := 0
		var count func(node *document.Node)
		count = func(node *document.Node) {
			isSamePlace := node.Type == wanted.Type && node.Span.Compare(wanted.Span) == 0
			if isSamePlace && len(node.Fields) == len(wanted.Fields) {
				places++
				return
			}
			for _, field := range node.Fields {
				count(field.Value)
			}
			for _, item := range node.Items {
				count(item)
			}
		}
		for _, field := range values.Entries() {
			count(field.Value)
		}
		return places > 1
	}
}

// isRead reports whether a template may name the value: by its whole path, or by its key below a part of the path.
func isRead(path string, chains []string, text []byte, inSubchart bool) bool {
	key := path[strings.LastIndexByte(path, '.')+1:]
	named := bytes.Contains(text, []byte("."+key)) || bytes.Contains(text, []byte(`"`+key+`"`))
	return slices.ContainsFunc(chains, func(chain string) bool {
		readsAbove := named && strings.HasPrefix(path, chain+".")
		readsFromParent := inSubchart && strings.HasSuffix(chain, path)
		return strings.HasPrefix(chain+".", path+".") || readsAbove || readsFromParent
	}) || bytes.Contains(text, []byte(".Values)"+path[:strings.IndexByte(path[1:]+".", '.')+1]))
}

// passesThrough reports whether a template may print the value as a part of a whole map.
func passesThrough(field document.Field, path string, chains []string, outputs []worker.File) bool {
	below := slices.ContainsFunc(chains, func(chain string) bool { return strings.HasPrefix(path, chain+".") })
	meant, _ := workloads.SchedulingField(field.Key.Text)
	if !below {
		return false
	}
	printsKey := func(output worker.File) bool { return bytes.Contains(output.Data, []byte(field.Key.Text)) }
	return meant == field.Key.Text || slices.ContainsFunc(outputs, printsKey)
}

// instead returns the path that the chart reads, and that the author may have meant.
func instead(path, meant string, chains []string) string {
	var candidates []string
	for _, chain := range chains {
		if meant != "" && strings.HasSuffix(strings.ToLower(chain), strings.ToLower(meant)) {
			candidates = append(candidates, chain[1:])
		}
	}
	if nearest, found := spelling.Nearest(path[1:], candidates); found || len(candidates) == 0 {
		return nearest
	}
	return candidates[0]
}

// passesToUnseen reports whether a top-level key of the values may be read by templates that are not at hand.
func (c *chart) passesToUnseen(key string, isSubchart bool) bool {
	isShared := isSubchart || !c.isWhole()
	if key == "global" && isShared {
		return true
	}
	return slices.ContainsFunc(slices.Concat(c.absent, c.packed), func(d *document.Node) bool {
		return keyOf(d) == key
	})
}

// ignores returns a test of whether a loss says that the value at a path is ignored.
func ignores(path string) func(render.Loss) bool {
	return func(loss render.Loss) bool { return loss.Ignored && strings.HasSuffix(path, "."+loss.Field) }
}
