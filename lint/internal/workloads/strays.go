package workloads

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// strayFinder records scheduling fields that are written where Kubernetes does not look.
type strayFinder struct {
	workload *model.Workload
	podSpec  []string
	path     []string
	// mayBeOperators is set when the spec may be an operator's, whose parts can place pods of their own.
	mayBeOperators bool
}

func findStrays(workload *model.Workload, root *document.Node, podSpec []string) {
	finder := strayFinder{workload: workload, podSpec: podSpec, path: make([]string, 0, 16)}
	finder.walk(root, false)
}

// podWithStrays returns the pod of a template in a custom resource or in values, if a scheduling field is misspelled
// or at the wrong depth in it. rest holds the other fields of the map, which are its reader's own.
func podWithStrays(node *document.Node, at string) (pods []pod, rest *document.Node) {
	spec := node.Get("spec")
	if at == "" || len(spec.Get("containers").List()) == 0 {
		return nil, node
	}
	isOfPod := func(field document.Field) bool {
		if _, schedules := SchedulingField(field.Key.Text); schedules {
			return field.Value.Filled()
		}
		return field.Key.Is("spec")
	}
	var found model.Workload
	finder := strayFinder{workload: &found, podSpec: []string{"spec"}, mayBeOperators: true}
	finder.walk(document.NewMap(node.Span, list.Filter(node.Fields, isOfPod)...), false)
	strays := list.Filter(found.Oddities, func(o model.Oddity) bool {
		return o.Kind == model.Misplaced || o.Kind == model.Misspelled
	})
	if len(strays) == 0 {
		return nil, node
	}
	for i := range strays {
		strays[i].Reader, strays[i].Doubts = "Kubernetes", []model.Doubt{mayBeReadThere}
	}
	rest = node.Copy()
	rest.Fields = list.Without(node.Fields, isOfPod)
	return []pod{{spec: spec, at: below(at, "spec"), adjust: func(w *model.Workload) {
		w.Oddities = append(w.Oddities, strays...)
	}}}, rest
}

var mayBeReadThere = model.Doubt{
	Kind: model.DoubtUnknownKind, Allows: model.Warning, Why: "its operator or chart may read it there",
}

// SchedulingField returns the scheduling field of a pod that a key is, or is a misspelling of.
func SchedulingField(key string) (string, bool) {
	for _, field := range []string{"tolerations", "nodeSelector", "nodeAffinity", "affinity"} {
		if isLike(key, field) {
			return field, true
		}
	}
	return "", false
}

// isLike reports whether a key is a field or a misspelling of it. It sees every key, so the cheap tests come first.
func isLike(key, field string) bool {
	const lowerCase = 0x20
	if len(key) < max(len("afinity"), len(field)-2) || len(key) > len(field)+2 || key[0]|lowerCase != field[0] {
		return false
	}
	return key == field || spelling.Typo(key, field)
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
		isPart := f.mayBeOperators && inPodSpec && !strings.HasSuffix(key, "ontainers")
		if f.record(field, inPodSpec) || isScalar || isPart || f.refused(field) {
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
	if !scheduling {
		meant, oddity.Section = f.otherField(key)
	}
	inAffinity := slices.Contains(affinityType.names, meant)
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
	case meant == "":
		return false
	case inAffinity && f.in("affinity"):
		return key != podAffinity && key != podAntiAffinity // readScheduling knows the fields of affinity
	case inAffinity:
		oddity.Want = strings.Join(f.podSpec, ".") + ".affinity." + meant
	case meant == "resources" && key != meant && f.inContainer():
		oddity.Kind, oddity.Want = model.Misspelled, meant
	case oddity.Section == model.InResources:
		oddity.Want = "a container's " + strings.TrimSuffix("resources."+meant, ".resources")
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

// otherField is SchedulingField for the fields that no pool decides on. It returns "" for resources in their place,
// and for those of anything but a pod.
func (f *strayFinder) otherField(key string) (string, model.Section) {
	isAbovePod := len(f.path) < len(f.podSpec) && slices.Equal(f.path, f.podSpec[:len(f.path)])
	switch {
	case isLike(key, podAffinity):
		return podAffinity, model.InPodAffinity
	case isLike(key, podAntiAffinity):
		return podAntiAffinity, model.InPodAffinity
	case isLike(key, spreads):
		return spreads, model.InSpread
	case key == "requests" || key == "limits":
		if f.inContainer() {
			return key, model.InResources
		}
	case key == "resources":
		if isAbovePod {
			return key, model.InResources
		}
	case isLike(key, "resources") && f.inContainer():
		return "resources", model.InResources
	}
	return "", 0
}

func (f *strayFinder) inContainer() bool {
	return len(f.path) == len(f.podSpec)+2 && strings.HasSuffix(f.path[len(f.podSpec)], "ontainers")
}

// in reports whether the walk is right below one of the pod's fields.
func (f *strayFinder) in(field string) bool {
	return len(f.path) == len(f.podSpec)+1 && f.path[len(f.podSpec)] == field
}

// refused reports a map or list that is itself the mistake, whatever it holds.
func (f *strayFinder) refused(field *document.Field) bool {
	isUnknownAffinity := f.in("affinity") && !slices.Contains(affinityType.names, field.Key.Text)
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
		f.workload.Overridden = append(f.workload.Overridden, readTolerations(lost.Get("tolerations"))...)
	}
}
