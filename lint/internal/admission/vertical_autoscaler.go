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

func (v verticalAutoscaler) Key() Key { return Key{Kind: verticalAutoscalerKind, Name: v.target} }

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
	return []Companion{read}
}

func applyVerticalAutoscalers(w *model.Workload, find Finder) {
	for _, target := range []string{w.ID(), ""} {
		for each := range found[verticalAutoscaler](find, Key{Kind: verticalAutoscalerKind, Name: target}) {
			eitherIsUnset := each.Namespace == "" || w.Namespace == ""
			mayShareNamespace := target != "" && eitherIsUnset
			if each.Namespace == w.Namespace || mayShareNamespace {
				w.Resized = each.Span
			}
		}
	}
}
