package judge

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/model"
)

// comparison looks for what some edits changed in the objects beside the fields that they are about.
// A rendered node knows where it was written, so a change is intended only if its node was written where an edit is.
type comparison struct {
	// edits are by their position, and onLine by that of their line.
	edits, onLine map[position][]model.Edit
	// texts holds the files as they are after the edits.
	texts map[string]bool
	// isLabel tells, for each edit that was met, whether it changed a label.
	isLabel map[position]bool
	// object is the one being compared, as it is after the edits.
	object document.Document
}

func newComparison(fixed []model.Finding, files map[string][]byte) *comparison {
	c := &comparison{
		edits: map[position][]model.Edit{}, onLine: map[position][]model.Edit{},
		texts: map[string]bool{}, isLabel: map[position]bool{},
	}
	for _, f := range fixed {
		for _, edit := range f.Fix.Edits {
			at, line := positionOf(edit.At.Span), lineOf(edit.At.Span)
			c.edits[at], c.onLine[line] = append(c.edits[at], edit), append(c.onLine[line], edit)
		}
	}
	for _, text := range files {
		c.texts[string(document.Decode(text))] = true
	}
	return c
}

// sideEffects returns the objects that came, went, or changed in a way that was not intended.
func (c *comparison) sideEffects(before, after []reader.Object) (harms []model.Harm) {
	harm := func(object reader.Object, what string) {
		harms = append(harms, model.Harm{
			Does: "change more than its own field", File: object.Document().File(), Object: object.Object,
			Detail: object.Title() + what,
		})
	}
	unmatched := map[objectID][]*reader.Object{}
	for i, each := range after {
		id := idOf(each)
		unmatched[id] = append(unmatched[id], &after[i])
	}
	for _, was := range before {
		id := idOf(was)
		if len(unmatched[id]) == 0 {
			harm(was, " would be gone, or be renamed")
			continue
		}
		is := unmatched[id][0]
		if unmatched[id] = unmatched[id][1:]; is.IsSame(was) {
			continue
		}
		c.object = is.Document()
		if path, differs := c.unintended(was.Document().Root, c.object.Root, ""); differs {
			harm(was, " would differ in "+strings.TrimPrefix(path, "."))
		}
	}
	for i, each := range after {
		if left := unmatched[idOf(each)]; len(left) > 0 && left[0] == &after[i] {
			harm(each, " would be added")
		}
	}
	return harms
}

// generatedHash ends the name of what kustomize generates, and changes with its content.
var generatedHash = regexp.MustCompile(`-[2456789bcdfghkmt]{10}$`)

func withoutHash(name string) string { return generatedHash.ReplaceAllString(name, "-") }

// objectID tells an object from the others that a root deploys.
type objectID struct {
	site                           topology.Site
	entries, kind, namespace, name string
}

func idOf(each reader.Object) objectID {
	entries := strings.Join(each.Origin.Entries, "\x00")
	return objectID{each.Origin.Site, entries, each.Kind, each.Namespace, withoutHash(each.Name)}
}

// areIdentical settles nearly all nodes, at far less cost than unintended does.
func areIdentical(a, b *document.Node) bool {
	if a == nil || b == nil || a.Type != b.Type || a.Text != b.Text {
		return false
	}
	sameField := func(a, b document.Field) bool { return a.Key.Text == b.Key.Text && areIdentical(a.Value, b.Value) }
	return slices.EqualFunc(a.Items, b.Items, areIdentical) && slices.EqualFunc(a.Fields, b.Fields, sameField)
}

// unintended returns the path of the first difference between two trees that no edit accounts for.
func (c *comparison) unintended(old, fixed *document.Node, path string) (string, bool) {
	switch {
	case areIdentical(old, fixed):
		return "", false
	case old.Is(model.Map) && fixed.Is(model.Map):
		return c.unintendedInMap(old, fixed, path)
	case old.Is(model.List) && fixed.Is(model.List) && len(old.Items) == len(fixed.Items):
		for i, item := range old.Items {
			if at, differs := c.unintended(item, fixed.Items[i], path+"["+strconv.Itoa(i)+"]"); differs {
				return at, true
			}
		}
		return "", false
	case !isScalar(old) || !isScalar(fixed):
		return path, true
	}
	intended := c.rewrites(old, fixed, path) || c.editsWithin(old) || c.isGenerated(old, fixed)
	return path, !intended
}

func isScalar(node *document.Node) bool {
	return node != nil && !node.Is(model.Map) && !node.Is(model.List)
}

func (c *comparison) unintendedInMap(old, fixed *document.Node, path string) (string, bool) {
	left := make(map[string]*document.Node, len(old.Fields))
	for _, field := range old.Fields {
		left[field.Key.Text] = field.Value
	}
	for _, field := range fixed.Fields {
		key, now := field.Key.Text, field.Value
		was := left[key]
		delete(left, key)
		if was == nil && c.addsField(old, field) {
			continue
		}
		if key == "tolerations" && len(now.Items) > len(was.List()) {
			was, now = document.NewList(now.Span, was.List()...), c.withoutAdded(now, len(was.List()), old)
		}
		if at, differs := c.unintended(was, now, path+"."+key); differs {
			return at, true
		}
	}
	if len(left) > 0 {
		return path + "." + slices.Min(slices.Collect(maps.Keys(left))), true
	}
	return "", false
}

// rewrites reports whether an edit turns one scalar into the other.
func (c *comparison) rewrites(old, fixed *document.Node, path string) bool {
	at := positionOf(old.Span)
	rewrites := func(edit model.Edit) bool {
		if edit.Kind == model.Quote {
			return fixed.Text == edit.At.Text
		}
		return edit.Kind == model.Replace && fixed.Text == edit.Text
	}
	if old.Span.Derived || !slices.ContainsFunc(c.edits[at], rewrites) {
		return false
	}
	// A chart may print one map as a selector and as labels, which are two fields.
	isLabel := strings.Contains(strings.ToLower(path), "labels.")
	if first, met := c.isLabel[at]; met {
		return first == isLabel
	}
	c.isLabel[at] = isLabel
	return true
}

// editsWithin reports whether an edit is made inside a string, such as a taint or a block of values.
func (c *comparison) editsWithin(text *document.Node) bool {
	if text.Span.Derived {
		return false
	}
	isInside := func(edit model.Edit) bool {
		isWhole := edit.At.Text == text.Text
		return !isWhole && edit.At.Span.Compare(text.Span) >= 0 && strings.Contains(text.Text, edit.At.Text)
	}
	last := text.Span.Line
	if breaks := strings.Count(text.Text, "\n"); breaks > 0 || text.Span.Width == 1 {
		last += breaks + 1 // a block starts below its indicator
	}
	for line := text.Span.Line; line <= last; line++ {
		if slices.ContainsFunc(c.onLine[position{file: text.Span.File, line: line}], isInside) {
			return true
		}
	}
	return false
}

// isGenerated reports whether a string is a generator's copy of an edited file, or the name of what holds one.
func (c *comparison) isGenerated(old, fixed *document.Node) bool {
	if old.Type == fixed.Type && withoutHash(old.Text) == withoutHash(fixed.Text) {
		return true
	}
	data := document.NewScalar(model.String, fixed.Text, fixed.Span)
	return c.texts[string(document.Decode([]byte(render.DataText(c.object, data).Text)))]
}

// addsField reports whether an edit adds a field to a map.
func (c *comparison) addsField(to *document.Node, added document.Field) bool {
	adds := func(edit model.Edit) bool {
		return edit.Kind == model.AddField && edit.Name == added.Key.Text && edit.Text == added.Value.Text
	}
	return slices.ContainsFunc(to.Fields, func(field document.Field) bool {
		return slices.ContainsFunc(c.edits[positionOf(field.Value.Span)], adds)
	})
}

// withoutAdded returns a list of tolerations less those that edits add to a pod's spec, down to the length that it had.
func (c *comparison) withoutAdded(list *document.Node, length int, spec *document.Node) *document.Node {
	var taints []*model.Taint
	spec.Walk(func(_ string, at model.Span) {
		for _, edit := range c.edits[positionOf(at)] {
			if edit.Kind == model.AddToleration {
				taints = append(taints, edit.Taint)
			}
		}
	})
	items := slices.Clone(list.Items)
	for i, item := range slices.Backward(list.Items) {
		isFor := func(taint *model.Taint) bool {
			hasValue := item.Str("operator") == "Exists" || item.Str("value") == taint.Value.Text
			return hasValue && item.Str("key") == taint.Key.Text && item.Str("effect") == taint.KubernetesEffect()
		}
		if len(items) > length && slices.ContainsFunc(taints, isFor) {
			items = slices.Delete(items, i, i+1)
		}
	}
	return document.NewList(list.Span, items...)
}
