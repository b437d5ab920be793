package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Policy holds the settings of one policy.
type Policy struct {
	Name model.Value
	// Data is what the policy sees under data.config.
	Data any
	// Targets holds the clusters and pools that a bundled policy's entries name. They must exist.
	Targets []Target
}

// Target is the cluster, pools and workloads that an entry names. Any part may be absent.
type Target struct {
	Cluster, Pool model.Value
	PoolLabels    map[string]string
	// Namespaces and Labels choose workloads.
	Namespaces []model.Value
	Labels     map[string]string
	Span       model.Span
}

// entryShape says which keys an entry of a bundled policy takes, beside "cluster".
type entryShape struct{ required, oneOf, optional []string }

var bundledPolicies = map[string]entryShape{
	"reserved-pool": {
		required: []string{"pool"}, oneOf: []string{"namespaces", "labels"}, optional: []string{"daemonSets"},
	},
	"required-pool":          {required: []string{"pool"}, oneOf: []string{"namespaces", "labels"}},
	"required-everywhere":    {oneOf: []string{"namespaces", "labels"}, optional: []string{"exceptPools"}},
	"required-taint":         {required: []string{"taint"}, oneOf: []string{"pool", "poolLabels"}},
	"allowed-tolerations":    {required: []string{"namespaces", "keys"}},
	"max-toleration-seconds": {required: []string{"key", "seconds"}},
}

func (d *decoder) policy(field document.Field) Policy {
	policy := Policy{Name: field.Key, Data: field.Value.Plain()}
	if shape, bundled := bundledPolicies[field.Key.Text]; bundled && field.Value.Present() {
		items := d.list(field.Value, field.Key.Text)
		policy.Data = list.Map(items, func(item *document.Node) any { return d.policyEntry(item, shape) })
		policy.Targets = list.Map(items, targetOf)
	}
	return policy
}

// NeedsWholePods reports whether a bundled policy passes over the pods that were found by their shape.
func NeedsWholePods(policy string) bool { return policy == "required-pool" }

// NeedsPerNodePods reports whether a bundled policy passes over all but DaemonSets and their like.
func NeedsPerNodePods(policy string) bool { return policy == "required-everywhere" }

func targetOf(entry *document.Node) Target {
	return Target{
		Cluster:    entry.Get("cluster").Scalar(),
		Pool:       entry.Get("pool").Scalar(),
		PoolLabels: entry.Get("poolLabels").Strings(),
		Namespaces: list.Map(entry.Get("namespaces").List(), (*document.Node).Scalar),
		Labels:     entry.Get("labels").Strings(),
		Span:       entry.Span,
	}
}

func (d *decoder) policyEntry(item *document.Node, shape entryShape) map[string]any {
	entry, known := map[string]any{}, handlers{}
	for _, key := range slices.Concat(shape.required, shape.oneOf, shape.optional, []string{"cluster"}) {
		known[key] = func(n *document.Node) { entry[key] = d.setting(key, n) }
	}
	d.fields(item, "an entry", known, shape.required...)
	isGiven := func(key string) bool { return item.Get(key).Present() }
	if len(shape.oneOf) > 0 && !slices.ContainsFunc(shape.oneOf, isGiven) {
		d.failf(item.Span, "an entry needs %s", strings.Join(shape.oneOf, " or "))
	}
	return entry
}

func (d *decoder) setting(key string, node *document.Node) any {
	switch key {
	case "namespaces", "keys", "exceptPools":
		return list.Map(d.list(node, key), func(item *document.Node) any { return d.glob(item, "an entry of "+key) })
	case "labels", "poolLabels":
		labels := map[string]any{}
		for _, field := range d.entries(node, key) {
			labels[field.Key.Text] = ""
			if !field.Value.Empty() {
				labels[field.Key.Text] = d.glob(field.Value, field.Key.Text)
			}
		}
		return labels
	case "daemonSets":
		return d.flag(node, key)
	case "seconds":
		seconds, whole := node.Int()
		if !whole || seconds < 0 {
			d.failf(node.Span, "seconds must be a whole number, 0 or more")
		}
		return seconds
	case "taint":
		return d.taint(node)
	}
	return d.glob(node, key)
}

func (d *decoder) taint(node *document.Node) map[string]any {
	taint := poolspec.ParseTaint(node.Value)
	if node.Is(model.Map) {
		parts := map[string]*model.Value{"key": &taint.Key, "value": &taint.Value, "effect": &taint.Effect}
		known := handlers{}
		for name := range maps.Keys(parts) {
			known[name] = func(n *document.Node) { *parts[name] = n.Value }
		}
		d.fields(node, "taint", known)
	}
	switch {
	case taint.Key.Empty() || taint.Effect.Empty():
		d.failf(node.Span, "taint must be written as key=value:Effect or key:Effect")
	case taint.KubernetesEffect() == "":
		d.failf(node.Span, "%s", Unknown("effect", taint.Effect.Text, model.CamelCase.Effects()))
	}
	return map[string]any{
		"key": taint.Key.Text, "value": taint.Value.Or(model.Literal("*")).Text, "effect": taint.Effect.Text,
		"written": fmt.Sprint(taint),
	}
}
