package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

func (c *chart) isRemote() bool { return source.IsRemote(c.dir) }

func (c *chart) hasRemotePart() bool {
	return c.isRemote() || slices.ContainsFunc(c.subcharts, func(sub subchart) bool { return sub.hasRemotePart() })
}

func (c *chart) title() string {
	return c.metadata.Str("name") + " " + c.metadata.Get("version").Scalar().Text
}

// newProber returns nil for a chart that is all in the repository, whose templates the user can read.
func (r *rendering) newProber(task chartTask, values *document.Node) *prober {
	if !r.chart.hasRemotePart() {
		return nil
	}
	declared := parallel.Once(&r.Memo, "keys "+r.chart.dir, func() map[string][]key {
		declared := map[string][]key{}
		for _, field := range probedFields {
			declared[field] = r.chart.declaredKeys(r.Session, nil, field)
		}
		return declared
	})
	probe := &prober{task: task, given: merged(r.Layers), values: values, declared: declared, later: r.TryLater()}
	for _, each := range r.dependencies {
		probe.subcharts = append(probe.subcharts, each.keys)
	}
	return probe
}

// ownValues returns what the user wrote of some layers of values.
func ownValues(layers []*document.Node) []*document.Node {
	return slices.DeleteFunc(slices.Clone(layers), func(layer *document.Node) bool {
		return source.IsRemote(layer.Span.File)
	})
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
		if keys := distinctKeys(t.keysNamed(prefix, field)); len(keys) == 1 {
			return model.Setting{Key: keys[0].String()}
		}
		return model.Setting{}
	}
}

// probeIgnored settles, for a remote chart, which of the release's values it never reads. The templates' text gives
// suspects, and so does any key that the chart does not declare. A mark that reaches the output clears one.
func (r *rendering) probeIgnored(suspects []render.Loss, outputs []worker.File) []render.Loss {
	if r.prober == nil {
		return suspects
	}
	suspectAt := func(field *document.Field) int {
		return slices.IndexFunc(suspects, func(loss render.Loss) bool { return loss.Span == field.Key.Span })
	}
	aliased := aliasedIn(r.prober.values)
	byField := map[string][]key{}
	walkKeys(r.own, nil, func(here key, field document.Field) bool {
		meant, _ := workloads.SchedulingField(here.last())
		declared, at := r.prober.declared[meant], suspectAt(&field)
		if at >= 0 && len(declared) > 0 {
			suspects[at].Field, suspects[at].Instead = here.String(), likeliest(here, declared)
		}
		undeclared := !slices.ContainsFunc(declared, func(each key) bool { return slices.Equal(each, here) })
		isProbed := meant == here.last() && slices.Contains(probedFields, meant)
		isSet := field.Value.Filled() && !field.Value.Empty() && field.Value.Known()
		if !isProbed || !isSet {
			return !isSchedulingKey(here.last())
		}
		mayBeIgnored := undeclared && r.isOn(here) && !aliased(field.Value)
		if at >= 0 || mayBeIgnored {
			byField[meant] = append(byField[meant], here)
		}
		return !isSchedulingKey(here.last())
	})
	for _, meant := range probedFields {
		if len(byField[meant]) == 0 {
			continue
		}
		unread, sure := r.prober.unread(r.Try, meant, byField[meant], outputs)
		for _, each := range byField[meant] {
			field := r.own.Get(each[:len(each)-1]...).Field(meant)
			at := suspectAt(field)
			isUnread := slices.ContainsFunc(unread, func(other key) bool { return slices.Equal(each, other) })
			switch {
			case at >= 0 && !isUnread:
				suspects = slices.Delete(suspects, at, at+1)
			case sure && at < 0 && isUnread:
				loss := render.Loss{
					Loss: model.Loss{
						Span: field.Key.Span, Field: each.String(), Ignored: true,
						Instead: likeliest(each, r.prober.declared[meant]),
					},
				}
				if meant == "tolerations" {
					loss.Tolerations = field.Value.Items
				}
				suspects = append(suspects, loss)
			}
		}
	}
	for i := range suspects {
		suspects[i].Remote = r.chart.isRemote()
	}
	return suspects
}

// isOn reports whether the part of the chart that a key is for is rendered, so that a mark there can show.
func (r *rendering) isOn(k key) bool {
	if k[0] == "global" && !r.chart.isWhole() {
		return false
	}
	for _, each := range r.dependencies {
		isOff := !each.enabled || each.isAbsent()
		if isOff && strings.HasPrefix(k.String()+".", key(each.keys).String()+".") {
			return false
		}
	}
	for i := range k {
		above := r.prober.values.Get(k[:i]...)
		if enabled := cmp.Or(above.Get("enabled"), above.Get("create")); enabled != nil && !enabled.True() {
			return false
		}
	}
	return true
}
