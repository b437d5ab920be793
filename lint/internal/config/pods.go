package config

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Pod says where some files hold pods, and in what shape.
type Pod struct {
	Files Patterns
	Path  string
	// These are paths below Path. An empty one is Kubernetes' own name.
	NodeSelector, Tolerations, Affinity, Resources string
	PerNode                                        bool
	Span                                           model.Span
}

func (d *decoder) pod(item *document.Node) Pod {
	pod := Pod{Span: item.Span}
	text := func(into *string, what string) func(*document.Node) {
		return func(n *document.Node) { *into = d.text(n, what).Text }
	}
	d.fields(item, "an entry of pods", handlers{
		"files":        func(n *document.Node) { pod.Files = Patterns{d.path(n, "files")} },
		"path":         text(&pod.Path, "path"),
		"nodeSelector": text(&pod.NodeSelector, "nodeSelector"),
		"tolerations":  text(&pod.Tolerations, "tolerations"),
		"affinity":     text(&pod.Affinity, "affinity"),
		"resources":    text(&pod.Resources, "resources"),
		"perNode":      func(n *document.Node) { pod.PerNode = d.flag(n, "perNode") },
	}, "files")
	return pod
}
