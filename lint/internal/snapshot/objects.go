package snapshot

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file cuts down the objects that a snapshot keeps in their own form, so that their usual readers take them.

// picked keeps an object's name and the fields at some paths, and nothing else.
func picked(paths string) adder {
	return func(o *Observation, head head, text []byte) error {
		var whole map[string]any
		if err := json.Unmarshal(text, &whole); err != nil {
			return err
		}
		kept, _ := pick(whole, strings.Fields("metadata.name metadata.namespace "+paths)).(map[string]any)
		kept["apiVersion"], kept["kind"] = head.APIVersion, head.Kind
		o.objects[referenceOf(kept)] = kept
		return nil
	}
}

// pick looks through lists.
func pick(value any, paths []string) any {
	if items, isList := value.([]any); isList {
		return list.Map(items, func(item any) any { return pick(item, paths) })
	}
	fields, _ := value.(map[string]any)
	kept := map[string]any{}
	for key, field := range fields {
		var below []string
		for _, path := range paths {
			if rest, found := strings.CutPrefix(path, key+"."); found {
				below = append(below, rest)
			}
		}
		if slices.Contains(paths, key) {
			kept[key] = field
		} else if below != nil {
			kept[key] = pick(field, below)
		}
	}
	return kept
}

func referenceOf(object map[string]any) reference {
	u := unstructured.Unstructured{Object: object}
	return reference{u.GetKind(), u.GetNamespace(), u.GetName()}
}

func isKarpenters(object map[string]any) bool {
	return object["kind"] == "NodePool" || object["kind"] == "Provisioner"
}

// addNamespace keeps one that gives its pods a selector or tolerations. Policies may select it by its labels.
func (o *Observation) addNamespace(namespace *metav1.PartialObjectMetadata) {
	o.namespaceLabels[namespace.Name] = namespace.Labels
	maps.DeleteFunc(namespace.Annotations, func(key, _ string) bool {
		return !slices.Contains(admission.NamespaceAnnotations, key)
	})
	if len(namespace.Annotations) > 0 {
		o.objects[reference{Kind: "Namespace", Name: namespace.Name}] = coreObject("Namespace", metav1.ObjectMeta{
			Name: namespace.Name, Labels: namespace.Labels, Annotations: namespace.Annotations,
		}, nil)
	}
}

// addVolume keeps a bound volume that only some nodes reach.
func (o *Observation) addVolume(volume *corev1.PersistentVolume) {
	maps.DeleteFunc(volume.Labels, func(key, _ string) bool {
		current := platform.CurrentKey(key)
		return current != corev1.LabelTopologyZone && current != corev1.LabelTopologyRegion
	})
	claim, affinity := volume.Spec.ClaimRef, volume.Spec.NodeAffinity
	isTied := affinity != nil || len(volume.Labels) > 0
	if claim == nil || !isTied || volume.Status.Phase == corev1.VolumeReleased {
		return
	}
	o.volumes[reference{Namespace: claim.Namespace, Name: claim.Name}] = &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: volume.Name, Labels: volume.Labels},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef: &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name}, NodeAffinity: affinity,
		},
	}
}

func coreObject(kind string, metadata metav1.ObjectMeta, spec any) map[string]any {
	object := plain(map[string]any{"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec})
	maps.DeleteFunc(object, func(_ string, field any) bool { return field == nil })
	return object
}

func (o *Observation) keptObjects() []map[string]any {
	objects := slices.Collect(maps.Values(o.objects))
	for _, volume := range o.volumes {
		if affinity := volume.Spec.NodeAffinity; affinity == nil || !o.namesPassingNode(affinity.Required) {
			objects = append(objects, coreObject("PersistentVolume", volume.ObjectMeta, volume.Spec))
		}
	}
	slices.SortFunc(objects, func(a, b map[string]any) int {
		first, second := referenceOf(a), referenceOf(b)
		return cmp.Or(cmp.Compare(first.Kind, second.Kind), first.compare(second))
	})
	return objects
}
