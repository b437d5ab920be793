package admission

import (
	"cmp"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// scaler is a HorizontalPodAutoscaler or a KEDA ScaledObject, which decides its target's replicas.
type scaler struct {
	kind, name, namespace string
	minimum               model.Value
}

func (s scaler) Key() Key { return scalerKey(s.kind, s.namespace, s.name) }

func scalerKey(kind, namespace, name string) Key { return Key{"scaler of " + kind, namespace, name} }

func readHorizontalAutoscaler(doc document.Document) []Companion {
	return readScaler(doc, doc.Root.At("spec.minReplicas").Scalar(), "1")
}

func readScaledObject(doc document.Document) []Companion {
	minimum := doc.Root.At("spec.idleReplicaCount").Scalar().Or(doc.Root.At("spec.minReplicaCount").Scalar())
	if paused := doc.Root.Get("metadata", "annotations", "autoscaling.keda.sh/paused-replicas"); paused.Present() {
		minimum = model.Value{Type: model.Hole, Span: paused.Span}
	}
	return readScaler(doc, minimum, "0")
}

func readScaler(doc document.Document, minimum model.Value, byDefault string) []Companion {
	object, name := doc.Object(), doc.Root.Str("spec.scaleTargetRef.name")
	if name == "" {
		return nil
	}
	fallback := model.Value{Text: byDefault, Type: model.Number, Span: object.Span}
	if doc.Root.Get("spec").Incomplete() {
		fallback = model.Value{Type: model.Hole, Span: object.Span}
	}
	kind := cmp.Or(doc.Root.Str("spec.scaleTargetRef.kind"), "Deployment")
	read := scaler{kind: kind, name: name, namespace: object.Namespace, minimum: minimum.Or(fallback)}
	return []Companion{read, everywhere{read}}
}

// applyScalers replaces the replicas with an autoscaler's minimum. One that is not proven to be there can only lower
// them.
func applyScalers(w *model.Workload, find Finder) {
	if w.Replicas.Is("0") || w.Part != "" { // an autoscaler leaves alone what is scaled to zero
		return
	}
	var proven model.Value
	lowest := w.Replicas
	for each, isProven := range foundNear[scaler](find, scalerKey(w.Kind, w.Namespace, w.Name)) {
		switch {
		case !isProven:
			lowest = fewer(lowest, each.minimum)
		case proven.Set():
			proven = fewer(proven, each.minimum)
		default:
			proven = each.minimum
		}
	}
	w.Replicas = proven.Or(lowest)
}

// fewer returns the lower of two counts, or one that is not known. An unset count is one.
func fewer(a, b model.Value) model.Value {
	first, firstKnown := a.Int()
	if !a.Set() {
		first, firstKnown = 1, true
	}
	second, secondKnown := b.Int()
	mayBeLower := !secondKnown || second < first
	if firstKnown && mayBeLower {
		return b
	}
	return a
}
