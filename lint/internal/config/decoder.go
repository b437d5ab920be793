package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// decoder reads nodes strictly, and keeps the first error.
type decoder struct {
	locate func(string) string
	err    error
}

// handlers maps each allowed key to the reader of its value.
type handlers map[string]func(*document.Node)

// accept is the handler of a key that is read elsewhere.
func accept(*document.Node) {}

func (d *decoder) failf(at model.Span, format string, args ...any) {
	if d.err == nil {
		d.err = Errorf(at, format, args...)
	}
}

// Unknown returns the message for an unknown name, which suggests the nearest known ones.
func Unknown(what, name string, known []string) string {
	if nearest, found := spelling.Nearest(name, known); found {
		return fmt.Sprintf("unknown %s %q; did you mean %q?", what, name, nearest)
	}
	if len(known) == 0 {
		return fmt.Sprintf("unknown %s %q", what, name)
	}
	if len(known) > 15 {
		nearest := list.SortedSet(known)
		slices.SortStableFunc(nearest, func(a, b string) int {
			return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
		})
		return fmt.Sprintf("unknown %s %q; the nearest are %s", what, name,
			strings.Join(nearest[:min(3, len(nearest))], ", "))
	}
	return fmt.Sprintf("unknown %s %q; use one of %s", what, name, strings.Join(known, ", "))
}

func (d *decoder) fields(node *document.Node, what string, known handlers, required ...string) {
	for _, field := range d.entries(node, what) {
		if read, found := known[field.Key.Text]; !found {
			d.failf(field.Key.Span, "%s", Unknown("key", field.Key.Text, slices.Sorted(maps.Keys(known))))
		} else if field.Value.Present() {
			read(field.Value)
		}
	}
	for _, key := range required {
		if !node.Get(key).Present() {
			d.failf(node.Span, "%s needs the key %q", what, key)
		}
	}
}

func (d *decoder) entries(node *document.Node, what string) []document.Field {
	if !node.Is(model.Map) {
		d.failf(node.Span, "%s must be a map, not %s", what, node.Type)
	}
	for _, field := range node.Fields {
		if field.Earlier != nil {
			d.failf(field.Key.Span, "the key %q is written twice", field.Key.Text)
		}
	}
	return node.Fields
}

func (d *decoder) list(node *document.Node, what string) []*document.Node {
	if !node.Is(model.List) {
		d.failf(node.Span, "%s must be a list, not %s", what, node.Type)
	}
	return node.Items
}

func (d *decoder) text(node *document.Node, what string) model.Value {
	if node.Text == "" {
		d.failf(node.Span, "%s must be a text that is not empty", what)
	}
	return node.Value
}

func (d *decoder) flag(node *document.Node, what string) bool {
	if !node.Is(model.Bool) {
		d.failf(node.Span, "%s must be true or false", what)
	}
	return node.True()
}

// IsPercentage holds from 0 to 100, and not for NaN.
func IsPercentage(number float64) bool { return number >= 0 && number <= 100 }

func (d *decoder) percentage(node *document.Node, what string) float64 {
	number, err := strconv.ParseFloat(node.Text, 64)
	if err != nil || node.Is(model.String) || !IsPercentage(number) {
		d.failf(node.Span, "%s must be a number from 0 to 100", what)
	}
	return number
}

func (d *decoder) glob(node *document.Node, what string) string {
	if !doublestar.ValidatePattern(d.text(node, what).Text) {
		d.failf(node.Span, "%q is not a valid glob", node.Text)
	}
	return node.Text
}

func (d *decoder) path(node *document.Node, what string) model.Value {
	value := node.Value
	value.Text = d.locate(d.glob(node, what))
	return value
}

func (d *decoder) paths(node *document.Node, what string) []model.Value {
	var paths []model.Value
	for _, item := range d.list(node, what) {
		paths = append(paths, d.path(item, "an entry of "+what))
	}
	return paths
}
