package workloads

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// gitLabJobs reads the pods that GitLab Runner's Kubernetes executor makes, one for each runner.
func gitLabJobs(s settings) (pods []pod) {
	for i, runner := range s.node.List() {
		executor := runner.Get("kubernetes")
		usesAnother := runner.Str("executor") != "" && runner.Str("executor") != "kubernetes"
		if !executor.Is(model.Map) || usesAnother {
			continue
		}
		spec := document.NewMap(executor.Span)
		put(spec, "nodeSelector", executor.Get("node_selector"))
		put(spec, "tolerations", gitLabTolerations(executor.Get("node_tolerations")))
		put(spec, "affinity", nestedUnder("nodeAffinity", gitLabAffinity(executor.Get("affinity", "node_affinity"))))
		put(spec, "runtimeClassName", executor.Get("runtime_class_name"))
		put(spec, "containers", listOf(gitLabContainer(executor, ""), gitLabContainer(executor, "helper_")))
		if len(spec.Fields) == 0 {
			continue
		}
		pods = append(pods, pod{spec: spec, at: itemAt(s.at, i), adjust: func(w *model.Workload) {
			patched := executor.Get("pod_spec").Filled()
			w.PartialSelector = w.PartialSelector || patched
			if patched || executor.Str("node_tolerations_overwrite_allowed") != "" {
				w.Tolerations = append(w.Tolerations, UnknownToleration(spec.Span))
			}
			doubtServer(w, executor.Get("host"))
		}})
	}
	return pods
}

// gitLabTolerations reads a table of "key=value" or "key" to an effect.
func gitLabTolerations(table *document.Node) *document.Node {
	if !table.Is(model.Map) {
		return table
	}
	list := document.NewList(table.Span)
	for _, field := range table.Fields {
		at := field.Key.Span
		if !field.Key.Known() {
			list.Items = append(list.Items, document.NewScalar(model.Hole, "", at))
			continue
		}
		item, parts, operator := document.NewMap(at), strings.Split(field.Key.Text, "="), "Exists"
		put(item, "key", document.NewScalar(model.String, parts[0], at))
		if len(parts) > 1 {
			operator = "Equal"
			put(item, "value", document.NewScalar(model.String, parts[1], at))
		}
		put(item, "operator", document.NewScalar(model.String, operator, at))
		put(item, "effect", field.Value)
		list.Items = append(list.Items, item)
	}
	return list
}

var gitLabNames = map[string]string{
	"required_during_scheduling_ignored_during_execution":  required,
	"preferred_during_scheduling_ignored_during_execution": preferred,
	"node_selector_terms": "nodeSelectorTerms", "match_expressions": "matchExpressions", "match_fields": "matchFields",
}

func gitLabAffinity(affinity *document.Node) *document.Node {
	return affinity.Map(func(node *document.Node) *document.Node {
		for i, field := range node.Fields {
			if name, found := gitLabNames[field.Key.Text]; found {
				node.Fields[i].Key.Text = name
			}
		}
		return node
	})
}

func gitLabContainer(executor *document.Node, prefix string) *document.Node {
	return containerOf(
		executor, prefix+"cpu_request", prefix+"memory_request", prefix+"cpu_limit", prefix+"memory_limit",
	)
}
