package kustomize

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// edited returns a copy with more fields, as Flux and Argo CD write them into the folder's own kustomization.
func (k *kustomization) edited(r *render.Session, fields *document.Node) *kustomization {
	if k.root == nil || !fields.Filled() {
		return k
	}
	edits := &kustomization{dir: k.dir, root: document.Overlay(document.NewMap(k.root.Span), fields)}
	edits.sanitize(r)
	result := *k
	result.root, result.removed = k.root.Copy(), slices.Concat(k.removed, edits.removed)
	for _, field := range edits.root.Fields {
		name, value := field.Key.Text, field.Value
		switch own := k.root.Get(name); {
		case value.Is(model.List):
			value = document.NewList(value.Span, joinEntries(name, own.List(), value.Items)...)
		case value.Is(model.Map):
			value = document.Overlay(own, value)
		}
		result.root.Put(field.Key, value)
	}
	return &result
}

// joinEntries appends to a list. An entry of images or replicas changes the one with its name.
func joinEntries(field string, own, added []*document.Node) []*document.Node {
	entries := slices.Clone(own)
	for _, entry := range added {
		same := slices.IndexFunc(entries, func(other *document.Node) bool {
			return other.Str("name") == entry.Str("name")
		})
		mergesByName := field == "images" || field == "replicas"
		if same >= 0 && mergesByName {
			entries[same] = document.Overlay(entries[same], entry)
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

// without returns a generated kustomization without the omitted files. Those get only the validity rules.
func (k *kustomization) without(s *render.Step, omits render.Matcher) *kustomization {
	if omits == nil || s.Tree.IsFile(k.file) {
		return k
	}
	result := *k
	result.root = k.root.Copy()
	result.filter("resources", func(entry *document.Node) bool {
		name := path.Join(k.dir, entry.Text)
		own := FileIn(&s.Files, name)
		if !omits.Match(cmp.Or(own, name)) {
			return false
		}
		s.Unbuilt = append(s.Unbuilt, s.Shown(name))
		if own != "" {
			for _, file := range s.Tree.Files(name) {
				s.Unbuilt = append(s.Unbuilt, s.Shown(file))
			}
		}
		return true
	})
	return &result
}
