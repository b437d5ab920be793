package kustomize

import (
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// eachText calls visit with every scalar of a tree.
func eachText(node *document.Node, visit func(string)) {
	if node == nil {
		return
	}
	if node.Text != "" {
		visit(node.Text)
	}
	for _, item := range node.Items {
		eachText(item, visit)
	}
	for _, field := range node.Fields {
		eachText(field.Value, visit)
	}
}

// named returns the file or folder that a text of the kustomization may name, or "". A generator writes KEY=FILE.
func (k *kustomization) named(r *render.Session, text string) string {
	if found := k.resolve(r, text); found != "" {
		return found
	}
	return r.Resolve(k.dir, text[strings.IndexByte(text, '=')+1:])
}

// digest identifies all that a build may read. What kustomize did read would depend on where it was stopped.
func (all *sources) digest(r *render.Session, top *kustomization, post PostBuild) string {
	files := map[string]bool{}
	var addKustomization func(k *kustomization, holdsConfigs bool)
	var add func(k *kustomization, node *document.Node, holdsConfigs bool)
	add = func(k *kustomization, node *document.Node, holdsConfigs bool) {
		eachText(node, func(text string) {
			target := k.named(r, text)
			switch {
			case target == "" || files[target]:
			case r.Tree.IsDir(target):
				if FileIn(&r.Files, target) != "" {
					addKustomization(kustomizationOf(r, target), holdsConfigs)
				}
			default:
				files[target] = true
				if holdsConfigs { // a plug-in's config names more files
					for _, config := range r.Parse(target).Docs {
						add(k, config.Root, false)
					}
				}
			}
		})
	}
	addKustomization = func(k *kustomization, holdsConfigs bool) {
		if files[k.file] {
			return
		}
		files[k.file] = true
		for _, entry := range slices.Concat(k.list("transformers"), k.list("generators")) {
			add(k, entry, true)
			for _, config := range k.configs(r, entry) {
				add(k, config.Root, false)
			}
		}
		add(k, k.root, holdsConfigs)
	}
	addKustomization(top, false)
	parts := [][]byte{[]byte(top.dir), render.JSON(top.root)}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, r.Text(name))
	}
	for _, each := range all.resources {
		parts = append(parts, all.served[each.name]) // the output of a chart
	}
	if post != nil {
		for _, value := range post.Values() {
			parts = append(parts, render.JSON(value))
		}
	}
	return source.Digest(parts...)
}
