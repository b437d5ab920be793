package admission

import (
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const verticalAutoscalerKind = "VerticalPodAutoscaler"

// verticalAutoscaler rewrites the requests of its target's pods.
type verticalAutoscaler struct {
	model.Object
	// target is empty if the files do not tell it.
	target string
}

func (v verticalAutoscaler) Key() Key { return Key{verticalAutoscalerKind, v.Namespace, v.target} }

func readVerticalAutoscaler(doc document.Document) []Companion {
	mode := doc.Root.Get("spec", "updatePolicy", "updateMode").Scalar()
	if mode.Text == "Off" {
		return nil
	}
	read := verticalAutoscaler{Object: doc.Object()}
	target := doc.Root.Get("spec", "targetRef")
	if kind, name := target.Get("kind").Scalar(), target.Get("name").Scalar(); kind.Known() && name.Known() {
		read.target = kind.Text + "/" + name.Text
	}
	return []Companion{read, everywhere{read}}
}

func applyVerticalAutoscalers(w *model.Workload, find Finder) {
	for each := range foundNear[verticalAutoscaler](find, Key{verticalAutoscalerKind, w.Namespace, w.ID()}) {
		w.Resized = each.Span
	}
	for each := range found[verticalAutoscaler](find, Key{Kind: verticalAutoscalerKind, Namespace: w.Namespace}) {
		w.Resized = each.Span
	}
}
