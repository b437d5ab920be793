package helm

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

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
	finder, oneByOne := r.keyFinder, len(r.typed) > 0
	route.Maker = &model.Maker{Remote: true, At: r.Owner.Span, Setting: func(part, field string) model.Setting {
		wanted := object
		wanted.part = part
		found, searched := finder.keyOf(wanted, field)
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
		setsIt := func(k key) bool { return k.sets(field) }
		if keys := list.Filter(keysInText(string(t.text), prefix), setsIt); len(keys) == 1 {
			return model.Setting{Key: keys[0].String()}
		}
		return model.Setting{}
	}
}
