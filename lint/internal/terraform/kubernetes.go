package terraform

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// typedResources maps the Kubernetes provider's resources, without "kubernetes_" and a version, to their apiVersion and
// kind.
var typedResources = map[string][2]string{
	"pod": {"v1", "Pod"}, "replication_controller": {"v1", "ReplicationController"},
	"deployment": {"apps/v1", "Deployment"}, "stateful_set": {"apps/v1", "StatefulSet"},
	"daemonset": {"apps/v1", "DaemonSet"}, "daemon_set": {"apps/v1", "DaemonSet"},
	"job": {"batch/v1", "Job"}, "cron_job": {"batch/v1", "CronJob"},
}

func typedResource(resourceType string) ([2]string, bool) {
	name, isKubernetes := strings.CutPrefix(resourceType, "kubernetes_")
	typed, found := typedResources[strings.TrimSuffix(name, "_v1")]
	return typed, found && isKubernetes
}

// HoldsObjects reports whether resources of a type hold Kubernetes objects.
func HoldsObjects(resourceType string) bool {
	_, typed := typedResource(resourceType)
	return typed || resourceType == "kubectl_manifest" || resourceType == "kubernetes_manifest"
}

// Objects returns the Kubernetes objects in a block. unknown is a hole if it may hold others.
func (b Block) Objects() (docs []document.Document, unknown model.Value, broken *document.Error) {
	if typed, found := typedResource(b.Type); found {
		object := asKubernetes("", b.Body)
		object.Put(model.Literal("apiVersion"), text(typed[0], b.Body.Span))
		object.Put(model.Literal("kind"), text(typed[1], b.Body.Span))
		return document.New(object), unknown, nil
	}
	holder := b.Body.Get("yaml_body")
	if b.Type == "kubernetes_manifest" {
		holder = b.Body.Get("manifest")
		if holder.Present() {
			docs = document.New(holder)
		}
	} else {
		docs, broken = document.ParseEmbedded(holder)
		if broken != nil && !holder.Known() {
			broken.Template = true
		}
	}
	showsNoKind := len(docs) == 0 || docs[0].Kind == ""
	if holder.Incomplete() && showsNoKind {
		return nil, holder.Value, nil
	}
	return docs, unknown, broken
}

// listFields maps the nested blocks that are lists in Kubernetes to their names there.
var listFields = map[string]string{
	"toleration": "tolerations", "container": "containers", "init_container": "initContainers",
	"node_selector_term": "nodeSelectorTerms",
	"match_expressions":  "matchExpressions", "match_fields": "matchFields", "values": "values",
	"topology_spread_constraint": "topologySpreadConstraints", "namespaces": "namespaces",
	"match_label_keys": "matchLabelKeys", "mismatch_label_keys": "mismatchLabelKeys",
	"preferred_during_scheduling_ignored_during_execution": "preferredDuringSchedulingIgnoredDuringExecution",
}

var (
	numberFields = []string{"toleration_seconds", "weight", "max_skew", "min_domains"}
	mapFields    = []string{"labels", "annotations", "node_selector", "match_labels", "limits", "requests"}

	// spreadDefaults are the provider's. The API server has none.
	spreadDefaults = document.NewMap(model.Span{},
		entry("maxSkew", number(1, model.Span{})), entry("whenUnsatisfiable", text("DoNotSchedule", model.Span{})))
)

// asKubernetes converts a block of the Kubernetes provider to the object that it makes, with the provider's type
// conversions.
func asKubernetes(name string, block value) value {
	if !block.Is(model.Map) {
		return asText(block)
	}
	object := document.NewMap(block.Span)
	object.Partial = block.Partial
	for _, field := range block.Fields {
		key, v := field.Key, field.Value.Copy()
		plural, isList := listFields[key.Text]
		if key.Text == "required_during_scheduling_ignored_during_execution" && name != "node_affinity" {
			plural, isList = spelling.CamelCase(key.Text), true
		}
		switch {
		case !v.Filled() || v.Empty():
			continue
		case isList && v.Is(model.Map):
			v = document.NewList(v.Span, asKubernetes(key.Text, v))
		case isList:
			for i, item := range v.Items {
				v.Items[i] = asKubernetes(key.Text, item)
			}
		case v.Is(model.List):
			v = asKubernetes(key.Text, v.Items[0])
		case slices.Contains(numberFields, key.Text):
			if v.Is(model.String) {
				v.Type = model.Number
			}
		case slices.Contains(mapFields, key.Text):
			for i := range v.Fields {
				v.Fields[i].Value = asText(v.Fields[i].Value)
			}
		default:
			v = asKubernetes(key.Text, v)
		}
		if isList {
			key.Text = plural
		} else {
			key.Text = spelling.CamelCase(key.Text)
		}
		object.Put(key, v)
	}
	if name == "topology_spread_constraint" && !block.Partial {
		object = document.Overlay(spreadDefaults, object)
	}
	return object
}
