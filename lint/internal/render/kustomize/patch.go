package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// patch is a strategic merge patch or a JSON patch, as the parts of an object that it sets.
type patch struct {
	written document.Document
	// file is set unless the patch is inline.
	file string
	// kind and name are regular expressions, and the others label selectors. An empty one matches all.
	kind, name, labels, annotations string
	// kindPattern and namePattern are compiled. One is nil if it is not valid.
	kindPattern, namePattern *regexp.Regexp
	// parts are sparse objects, in the order in which they apply.
	parts []*document.Node
}

// patches returns the kustomization's patches in the order in which kustomize applies them.
func (k *kustomization) patches(r *render.Session) []*patch {
	entries := slices.Concat(k.list("patchesStrategicMerge"), k.list("patches"), k.list("patchesJson6902"))
	for _, entry := range k.list("transformers") {
		for _, config := range k.configs(r, entry) {
			if strings.HasPrefix(config.Kind, "Patch") {
				entries = append(append(entries, config.Root), config.Root.Get("paths").List()...)
			}
		}
	}
	return list.FlatMap(entries, func(entry *document.Node) []*patch { return k.patchesOf(r, entry) })
}

func (k *kustomization) patchesOf(r *render.Session, entry *document.Node) []*patch {
	reference, inline := entry.Get("path"), entry.Get("patch")
	if !entry.Is(model.Map) {
		reference, inline = entry, entry
	}
	file := k.resolve(r, reference.Scalar().Text)
	docs := r.Parse(file).Docs
	if file == "" {
		docs, _ = document.ParseEmbedded(inline) // kustomize says what is wrong with it
	} else {
		file = r.Shown(file)
	}
	var patches []*patch
	for _, doc := range docs {
		p := &patch{written: doc, file: file, kind: doc.Kind, name: regexp.QuoteMeta(doc.Object().Name)}
		if target := entry.Get("target"); target.Present() {
			p.kind, p.name = target.Str("kind"), target.Get("name").Scalar().Text
			p.labels, p.annotations = target.Str("labelSelector"), target.Str("annotationSelector")
		}
		p.kindPattern, p.namePattern = whole(r, p.kind), whole(r, p.name)
		for _, each := range operationsOf(doc.Root) {
			if each.setsValue() {
				p.parts = append(p.parts, each.sparse(each.value))
			}
		}
		if doc.Root.Is(model.Map) {
			p.parts = []*document.Node{withoutName(doc.Root)}
		}
		if len(p.parts) > 0 {
			patches = append(patches, p)
		}
	}
	return patches
}

// withoutName leaves out what only picks a patch's target.
func withoutName(root *document.Node) *document.Node {
	root = root.Without("apiVersion", "kind")
	if metadata := root.Field("metadata"); metadata != nil {
		metadata.Value = metadata.Value.Without("name")
	}
	return root
}

// appliesTo reports whether the patch is for an object, which had another name at first if it was given a prefix.
func (p *patch) appliesTo(built, original document.Document) bool {
	matches := func(pattern *regexp.Regexp, texts ...string) bool {
		return pattern != nil && slices.ContainsFunc(texts, pattern.MatchString)
	}
	selects := func(selector, field string) bool {
		parsed, err := labels.Parse(selector)
		return err == nil && parsed.Matches(labels.Set(built.Root.Get("metadata", field).Strings()))
	}
	first, last := original.Object().Name, built.Object().Name
	between := strings.Contains(p.name, first) && strings.Contains(last, p.name)
	isKind := p.kind == built.Kind || matches(p.kindPattern, built.Kind)
	isName := between || matches(p.namePattern, first, last)
	return isKind && isName && selects(p.labels, "labels") && selects(p.annotations, "annotations")
}

// whole compiles a pattern that must match all of a text, or returns nil. An empty one matches any.
func whole(r *render.Session, pattern string) *regexp.Regexp {
	return render.Once(r, "pattern "+pattern, func(*render.Session) *regexp.Regexp {
		compiled, _ := regexp.Compile("^(?:" + cmp.Or(pattern, "(?s).*") + ")$") // kustomize says what is wrong with it
		return compiled
	})
}
