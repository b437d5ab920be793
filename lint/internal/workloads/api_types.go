package workloads

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// apiType is the shape of one of the API's Go types. A nil one is a scalar, whose value the rules check.
type apiType struct {
	// written is model.List or model.Map.
	written model.Type
	// noun names a list's item in a finding.
	noun string
	// item is the type of a list's items.
	item *apiType
	// names and fields are those of a struct. Any other map holds scalars.
	names  []string
	fields []*apiType
}

var (
	tolerationsType = typeOf(reflect.TypeFor[[]corev1.Toleration]())
	labelsType      = typeOf(reflect.TypeFor[map[string]string]())
	affinityType    = typeOf(reflect.TypeFor[corev1.Affinity]())
	spreadsType     = typeOf(reflect.TypeFor[[]corev1.TopologySpreadConstraint]())
	podTermType     = typeOf(reflect.TypeFor[corev1.PodAffinityTerm]())
	selectorType    = typeOf(reflect.TypeFor[metav1.LabelSelector]())
	resourcesType   = typeOf(reflect.TypeFor[corev1.ResourceRequirements]())

	tolerationFields = tolerationsType.item.names

	nouns = map[string]string{
		"Toleration": "toleration", "TopologySpreadConstraint": "spread constraint", "ResourceClaim": "claim",
		"NodeSelectorTerm": "node selector term", "PodAffinityTerm": "pod affinity term",
		"PreferredSchedulingTerm": "preferred term", "WeightedPodAffinityTerm": "preferred term",
		"NodeSelectorRequirement": "match expression", "LabelSelectorRequirement": "match expression",
	}
)

func typeOf(t reflect.Type) *apiType {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return typeOf(t.Elem())
	case kind == reflect.Slice:
		return &apiType{written: model.List, item: typeOf(t.Elem())}
	case kind == reflect.Map:
		return &apiType{written: model.Map}
	case kind != reflect.Struct:
		return nil
	}
	shape := &apiType{written: model.Map, noun: nouns[t.Name()]}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		shape.names, shape.fields = append(shape.names, name), append(shape.fields, typeOf(field.Type))
	}
	return shape
}

// check records each part of a node that has another shape, and each unknown or repeated key.
func (t *apiType) check(node *document.Node, name string, into document.Shapes) {
	if t == nil || !node.Present() {
		return
	}
	if name == podAffinity || name == podAntiAffinity {
		into.Section = model.InPodAffinity
	}
	name = cmp.Or(t.noun, name)
	switch {
	case t.written == model.List:
		for _, item := range into.List(node, name) {
			t.item.check(item, name, into)
		}
	case t.names == nil:
		into.Expect(node, name, model.Map)
		for i := range node.Fields {
			into.Once(&node.Fields[i])
		}
	case into.Struct(node, name, t.names...):
		for _, field := range node.Fields {
			if at := slices.Index(t.names, field.Key.Text); at >= 0 {
				t.fields[at].check(field.Value, field.Key.Text, into)
			}
		}
	}
}

// hasUnknown reports whether a map has a key that the struct lacks.
func (t *apiType) hasUnknown(node *document.Node) bool {
	isUnknown := func(f document.Field) bool { return !slices.Contains(t.names, f.Key.Text) }
	return slices.ContainsFunc(node.Entries(), isUnknown)
}
