package helm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// releaseValues are the values that a release's templates see, and where they come from.
type releaseValues struct {
	// defaults are the layers below the release's own.
	defaults []*document.Node
	// base is the defaults merged, given the release's layers merged, and values the one laid over the other.
	base, given, values *document.Node
	// own holds what the user wrote of them.
	own          *document.Node
	dependencies []dependency
}

func (in Inputs) valuesFor(c *chart) releaseValues {
	rv := releaseValues{defaults: c.defaults(), given: merged(in.Layers)}
	if in.replacesChartValues {
		rv.defaults = slices.Concat(c.subchartDefaults(), in.chartValues)
	}
	// Helm merges the release's layers first, so a null that a later one overrides deletes no default.
	rv.base = merged(rv.defaults)
	rv.values = mergeValues(rv.base, rv.given)
	rv.own = merged(ownLayers(slices.Concat(rv.defaults, in.Layers)))
	rv.dependencies = c.dependenciesFor(rv.values, rv.values.Get("tags"), nil)
	return rv
}

// ownLayers returns those that the user wrote.
func ownLayers(layers []*document.Node) []*document.Node {
	return list.Without(layers, func(layer *document.Node) bool { return source.IsRemote(layer.Span.File) })
}

// merged lays values over each other as Helm does: maps merge, and anything else replaces.
func merged(layers []*document.Node) *document.Node {
	result := document.NewMap(model.Span{})
	for _, layer := range layers {
		result = mergeValues(result, layer)
	}
	return result
}

// withoutNullsOf returns a layer without the keys that are null in a patch, but for those that stay.
func withoutNullsOf(layer, patch *document.Node, stays func(key string) bool) *document.Node {
	if !layer.Is(model.Map) || !patch.Is(model.Map) {
		return layer
	}
	rest := layer.Copy()
	rest.Fields = slices.DeleteFunc(rest.Fields, func(f document.Field) bool {
		return patch.Get(f.Key.Text).Is(model.Null) && !stays(f.Key.Text)
	})
	for i, field := range rest.Fields {
		rest.Fields[i].Value = withoutNullsOf(field.Value, patch.Get(field.Key.Text), stays)
	}
	return rest
}

// mergeValues merges as MergeMaps does. A null stays, to delete a default of the chart.
// https://github.com/helm/helm/blob/v4.3.2/pkg/chart/v2/loader/load.go
var mergeValues = document.Merger{}.Merge

// hasHole reports whether the files leave a part of some values open. Helm's own {{ }} is for tpl to fill.
func hasHole(node *document.Node) bool {
	isHole := !node.Known() && !isForTpl(node.Text) && wholeHole.MatchString(node.Text)
	return node.Partial || isHole ||
		slices.ContainsFunc(node.Items, hasHole) ||
		slices.ContainsFunc(node.Fields, func(f document.Field) bool { return hasHole(f.Value) })
}

func isForTpl(text string) bool {
	readsRelease := strings.Contains(text, ".Values") || strings.Contains(text, ".Release")
	return readsRelease && strings.Contains(text, "{{")
}

// wholeHole is a hole that may stand for a switch or a whole map, and not just for a part of a name.
var wholeHole = regexp.MustCompile(`^(|\$\{[^}]*\}|\{\{[^}]*\}\}|\$\w+)$`)
