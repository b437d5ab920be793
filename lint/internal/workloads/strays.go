package workloads

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// strayFinder records scheduling fields that are written where Kubernetes does not look.
type strayFinder struct {
	workload *model.Workload
	podSpec  []string
	path     []string
}

func findStrays(workload *model.Workload, root *document.Node, podSpec []string) {
	finder := strayFinder{workload: workload, podSpec: podSpec, path: make([]string, 0, 16)}
	finder.walk(root, false)
}

// SchedulingField returns the scheduling field of a pod that a key is, or is a misspelling of.
func SchedulingField(key string) (string, bool) {
	if len(key) < len("afinity") {
		return "", false
	}
	var candidates []string
	switch key[0] {
	case 't', 'T':
		candidates = []string{"tolerations"}
	case 'n', 'N':
		candidates = []string{"nodeSelector", "nodeAffinity"}
	case 'a', 'A':
		candidates = []string{"affinity"}
	}
	for _, field := range candidates {
		isNear := max(len(key)-len(field), len(field)-len(key)) <= 2 && spelling.Typo(key, field)
		if key == field || isNear {
			return field, true
		}
	}
	return "", false
}

func isTaintsKey(key string) bool { return key == "taints" || key == "taint" }

// freeForm names the maps whose keys are the author's own.
func freeForm(key string) bool {
	switch key {
	case "labels", "annotations", "matchLabels", "selector", "nodeSelector", "volumeAttributes", "options":
		return true
	}
	return false
}

func (f *strayFinder) walk(node *document.Node, inFreeForm bool) {
	for _, item := range node.Items {
		f.path = append(f.path, "[]")
		f.walk(item, false)
		f.path = f.path[:len(f.path)-1]
	}
	inPodSpec := slices.Equal(f.path, f.podSpec)
	for i := range node.Fields {
		field := &node.Fields[i]
		key := field.Key.Text
		isScalar := len(field.Value.Items)+len(field.Value.Fields) == 0
		isFreeText := inFreeForm && isScalar
		if isFreeText || key == "status" || key == "managedFields" {
			continue
		}
		if f.record(field, inPodSpec) || isScalar || f.refused(field) {
			continue
		}
		f.path = append(f.path, key)
		f.recordLostSpec(field)
		f.walk(field.Value, freeForm(key))
		f.path = f.path[:len(f.path)-1]
	}
}

// record reports whether the field is dealt with, so that nothing below it needs a look.
func (f *strayFinder) record(field *document.Field, inPodSpec bool) bool {
	key := field.Key.Text
	meant, scheduling := SchedulingField(key)
	oddity := model.Oddity{Kind: model.Misplaced, Field: key, Found: field.Key}
	switch {
	case inPodSpec && slices.Contains(tolerationFields, key):
		oddity.Kind = model.Outdented
		if slices.ContainsFunc(f.workload.Oddities, func(o model.Oddity) bool { return o.Kind == model.Outdented }) {
			return true
		}
		if last := len(f.workload.Tolerations) - 1; last >= 0 {
			f.workload.Tolerations[last].Partial = true
		}
	case isTaintsKey(key):
		oddity.Kind, oddity.Want = model.Misspelled, "tolerations"
	case !scheduling:
		return false
	case meant == "nodeAffinity" && f.in("affinity"):
		return true // readScheduling knows the fields of affinity
	case meant == "nodeAffinity":
		oddity.Want = strings.Join(f.podSpec, ".") + ".affinity.nodeAffinity"
	case !inPodSpec:
		oddity.Want = strings.Join(f.podSpec, ".") + "." + meant
	case key != meant:
		oddity.Kind, oddity.Want = model.Misspelled, meant
	default:
		return key == "tolerations"
	}
	// The reader of the enclosing section saw an unknown field here. This says more.
	f.workload.Oddities = slices.DeleteFunc(f.workload.Oddities, func(o model.Oddity) bool {
		return o.Found.Span == field.Key.Span
	})
	f.workload.Oddities = append(f.workload.Oddities, oddity)
	return true
}

// in reports whether the walk is right below one of the pod's fields.
func (f *strayFinder) in(field string) bool {
	return len(f.path) == len(f.podSpec)+1 && f.path[len(f.podSpec)] == field
}

// refused reports a map or list that is itself the mistake, whatever it holds.
func (f *strayFinder) refused(field *document.Field) bool {
	isUnknownAffinity := f.in("affinity") && !slices.Contains(affinityFields, field.Key.Text)
	return f.in("nodeSelector") || isUnknownAffinity
}

// recordLostSpec notes a second "spec" or "template" that wipes out the scheduling fields of the first.
func (f *strayFinder) recordLostSpec(field *document.Field) {
	if field.Earlier == nil || len(f.path) > len(f.podSpec) || !slices.Equal(f.path, f.podSpec[:len(f.path)]) {
		return
	}
	lost := field.Earlier.Value.Get(f.podSpec[len(f.path):]...)
	if lost.Get("tolerations").Filled() || lost.Get("nodeSelector").Filled() || lost.Get("affinity").Filled() {
		document.Shapes{Oddities: &f.workload.Oddities}.Once(field)
		f.workload.Overridden = append(f.workload.Overridden, readTolerations(
			lost.Get("tolerations"), new([]model.Oddity),
		)...)
	}
}
