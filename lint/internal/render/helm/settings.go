package helm

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func (c *chart) isRemote() bool { return source.IsRemote(c.dir) }

func (c *chart) hasRemotePart() bool {
	return c.isRemote() || slices.ContainsFunc(c.subcharts, func(sub subchart) bool { return sub.hasRemotePart() })
}

func (c *chart) title() string {
	return c.metadata.Str("name") + " " + c.metadata.Get("version").Scalar().Text
}

func (r *rendering) newProber(task chartTask, values *document.Node) *prober {
	probe := &prober{task: task, given: merged(r.Layers), values: values, later: r.TryLater()}
	for _, each := range r.dependencies {
		probe.subcharts = append(probe.subcharts, each.keys)
	}
	if r.chart.hasRemotePart() {
		probe.declared = parallel.Once(&r.Memo, "keys "+r.chart.dir, func() map[string][]key {
			declared := map[string][]key{}
			for _, field := range probedFields {
				declared[field] = r.chart.declaredKeys(r.Session, nil, field)
			}
			return declared
		})
	}
	return probe
}

// holderOf returns the chart or subchart that a key is for.
func (r *rendering) holderOf(k key) *chart {
	holder := r.chart
	for _, step := range k {
		at := slices.IndexFunc(holder.subcharts, func(sub subchart) bool { return sub.key == step })
		if at < 0 {
			break
		}
		holder = holder.subcharts[at].chart
	}
	return holder
}

// ownValues returns what the user wrote of some layers of values.
func ownValues(layers []*document.Node) []*document.Node {
	return list.Without(layers, func(layer *document.Node) bool { return source.IsRemote(layer.Span.File) })
}

// where says how the deployer takes a key that is not written yet.
func (r *rendering) where() string {
	switch {
	case len(r.Layers) > 0:
		return ""
	case r.build != nil:
		return "under valuesInline"
	}
	return map[string]string{
		"HelmRelease": "under spec.values", "Application": "under helm.valuesObject",
		"Release": "in the release's values",
	}[r.Owner.Kind]
}

// fromTemplate tells a route which template makes an object, and how to find the values that place it.
func (r *rendering) fromTemplate(route render.Route, object pod) render.Route {
	t, holder := r.chart.template(object.output)
	own, where, prefix := r.own, r.where(), prefixOf(object.output)
	if !holder.isRemote() {
		route.Maker = &model.Maker{At: r.Owner.Span, Setting: namedSettings(t, prefix)}
		return route
	}
	probe, oneByOne := r.prober, len(r.typed) > 0
	route.Maker = &model.Maker{Remote: true, At: r.Owner.Span, Setting: func(part, field string) model.Setting {
		wanted := object
		wanted.part = part
		found, searched := probe.keyOf(wanted, field)
		if found == nil {
			return model.Setting{Missing: searched}
		}
		setting := settingAt(found, own, where)
		if oneByOne && field == "tolerations" {
			setting.Where = "in the values, or field by field, as in " + setting.Key + "[0].key"
		}
		return setting
	}}
	for _, c := range []*chart{holder, r.chart} {
		route.Maker.Versions = append(route.Maker.Versions, c.metadata.Get("version").Scalar().Text,
			c.metadata.Get("appVersion").Scalar().Text)
	}
	name := object.output
	if t != nil {
		name = t.name
	}
	what := fmt.Sprintf("%s of the chart %s", name, holder.title())
	if holder != r.chart && r.chart.isRemote() {
		what += ", a part of " + r.chart.title()
	}
	return route.SeenThrough(r.Owner.Span, what)
}

// namedSettings finds a key without a render, where a template makes one object and names one key for the field.
func namedSettings(t *template, prefix key) func(part, field string) model.Setting {
	return func(part, field string) model.Setting {
		if t == nil || part != "" || len(t.lines("kind")) != 1 {
			return model.Setting{}
		}
		if keys := distinctKeys(t.keysFor(prefix, field)); len(keys) == 1 {
			return model.Setting{Key: keys[0].String()}
		}
		return model.Setting{}
	}
}
