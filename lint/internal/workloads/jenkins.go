package workloads

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// jenkinsClouds reads the pod templates of the Kubernetes plug-in in Jenkins' configuration as code.
func jenkinsClouds(s settings) (pods []pod) {
	for i, item := range s.node.List() {
		cloud := item.Get("kubernetes")
		for j, template := range cloud.Get("templates").List() {
			pods = append(pods, jenkinsPod(cloud, template, itemAt(itemAt(s.at, i)+".kubernetes.templates", j))...)
		}
	}
	return pods
}

// jenkinsAgent reads the values of Jenkins' chart, which hold one pod template, and more in strings.
func jenkinsAgent(s settings) []pod {
	hasTemplates := s.node.Get("yamlTemplate").Scalar().Text != "" || s.node.Get("podTemplates").Filled()
	if !hasTemplates || s.node.Str("enabled") == "false" {
		return nil
	}
	pods := jenkinsPod(s.node, s.node, s.at)
	for _, field := range s.node.Get("podTemplates").Entries() {
		for _, doc := range embedded(field.Value) {
			for i, template := range doc.Root.List() {
				if !doc.Template {
					at := itemAt(s.at+".podTemplates."+field.Key.Text, i)
					pods = append(pods, jenkinsPod(s.node, template, at)...)
				}
			}
		}
	}
	return pods
}

// jenkinsPod lays a template's own fields over the pod in its YAML. It returns none if neither places the pod.
func jenkinsPod(cloud, template *document.Node, at string) []pod {
	spec := document.NewMap(template.Get("name").Scalar().Or(template.Scalar()).Span)
	single := []*document.Node{template.Get("yaml"), template.Get("yamlTemplate")}
	texts := listOf(append(single, template.Get("yamls").List()...)...).List()
	// A template that inherits from another may tolerate anything.
	inherits := template.Get("inheritFrom").Scalar().Text+cloud.Get("defaultsProviderTemplate").Scalar().Text != ""
	open := len(texts) > 1 || inherits
	if len(texts) > 0 {
		docs := embedded(texts[len(texts)-1])
		if len(docs) == 1 && !docs[0].Template {
			spec.Fields = append(spec.Fields, docs[0].Root.Get("spec").Entries()...)
		} else {
			open = true
		}
	}
	put(spec, "nodeSelector", document.Overlay(spec.Get("nodeSelector"), jenkinsSelector(template.Get("nodeSelector"))))
	var containers []*document.Node
	for _, container := range template.Get("containers").List() {
		containers = append(containers, containerOf(
			container, "resourceRequestCpu", "resourceRequestMemory", "resourceLimitCpu", "resourceLimitMemory",
		))
	}
	put(spec, "containers", listOf(containers...))
	if len(spec.Fields) == 0 {
		return nil
	}
	return []pod{{spec: spec, at: at, adjust: func(w *model.Workload) {
		if open {
			w.PartialSelector, w.Tolerations = true, append(w.Tolerations, UnknownToleration(spec.Span))
		}
		doubtServer(w, cloud.Get("serverUrl"))
	}}}
}

// jenkinsSelector reads "a=b,c=d". The chart takes a map.
func jenkinsSelector(text *document.Node) *document.Node {
	if text.Scalar().Text == "" {
		return text
	}
	selector, start := document.NewMap(text.Span), 0
	for entry := range strings.SplitSeq(text.Text, ",") {
		key, value, _ := strings.Cut(entry, "=")
		if key == "" || value == "" || strings.ContainsAny(key+value, "= ") {
			selector.Partial = true
		} else {
			label := &document.Node{Value: text.Slice(start+len(key)+1, start+len(entry))}
			name := text.Slice(start, start+len(key))
			name.Span.Derived, label.Span.Derived = true, true // a fix may add quotes
			selector.Put(name, label)
		}
		start += len(entry) + 1
	}
	return selector
}
