package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
	// patchDirective is how a strategic merge patch says that a list or map replaces the old one.
	patchDirective = "$patch"
)

var (
	tolerationFields = []string{"key", "operator", "value", "effect", "tolerationSeconds"}
	affinityFields   = []string{"nodeAffinity", "podAffinity", "podAntiAffinity"}
)

// readScheduling reads the tolerations, nodeSelector and affinity of a pod spec.
func readScheduling(spec *document.Node) model.Scheduling {
	var scheduling model.Scheduling
	selector := selectorReader{&scheduling, document.Shapes{Section: model.InSelector, Oddities: &scheduling.Oddities}}
	for _, key := range []string{"tolerations", "nodeSelector", "affinity", "nodeName", "runtimeClassName"} {
		selector.Once(spec.Field(key))
	}
	scheduling.Tolerations = readTolerations(spec.Get("tolerations"), &scheduling.Oddities)
	selector.nodeSelector(spec.Get("nodeSelector"))
	if affinity := spec.Get("affinity"); selector.isStruct(affinity, "affinity", affinityFields...) {
		selector.nodeAffinity(affinity.Get("nodeAffinity"))
	}
	return scheduling
}

// ReadTolerations reads the items of a list of tolerations.
func ReadTolerations(items []*document.Node) []model.Toleration {
	return readTolerations(document.NewList(model.Span{}, items...), new([]model.Oddity))
}

func readTolerations(list *document.Node, oddities *[]model.Oddity) []model.Toleration {
	shapes := document.Shapes{Section: model.InTolerations, Oddities: oddities}
	if list.Is(model.Hole) {
		return []model.Toleration{UnknownToleration(list.Span)}
	}
	items := shapes.List(list, "tolerations")
	tolerations := slices.Grow([]model.Toleration(nil), len(items))
	for _, item := range items {
		switch {
		case item.Is(model.Hole):
			tolerations = append(tolerations, UnknownToleration(item.Span))
		case item.Field(patchDirective) != nil:
		case shapes.Struct(item, "toleration", tolerationFields...) || item.Is(model.Null):
			tolerations = append(tolerations, model.Toleration{
				Key:         item.Get("key").Scalar(),
				Operator:    item.Get("operator").Scalar(),
				Value:       item.Get("value").Scalar(),
				Effect:      item.Get("effect").Scalar(),
				Seconds:     item.Get("tolerationSeconds").Scalar(),
				Conditional: item.Conditional,
				// An unknown field is probably a misspelled one, whose absence must not be judged.
				Span: item.Span, Partial: item.Partial || slices.ContainsFunc(item.Fields, isUnknownInToleration),
			})
		}
	}
	if list.Incomplete() {
		tolerations = append(tolerations, UnknownToleration(list.Span))
	}
	return tolerations
}

// UnknownToleration stands for any that the files do not tell.
func UnknownToleration(at model.Span) model.Toleration {
	hole := model.Value{Type: model.Hole, Span: at}
	return model.Toleration{Key: hole, Operator: hole, Value: hole, Effect: hole, Span: at}
}

type selectorReader struct {
	into *model.Scheduling
	document.Shapes
}

func (r selectorReader) noteHole(node *document.Node) {
	r.into.PartialSelector = r.into.PartialSelector || node.Incomplete()
}

func (r selectorReader) isStruct(node *document.Node, field string, allowed ...string) bool {
	r.noteHole(node)
	return r.Struct(node, field, allowed...)
}

func (r selectorReader) nodeSelector(labels *document.Node) {
	r.noteHole(labels)
	r.Expect(labels, "nodeSelector", model.Map)
	for _, field := range labels.Entries() {
		r.Once(&field)
		value := field.Value.Value
		// kubectl apply drops an entry whose value is null, and kubectl create keeps it as "".
		if value.Type == model.Null {
			r.into.PartialSelector = true
		} else if field.Key.Text != patchDirective && !swallowed(field) {
			r.into.NodeSelector = append(r.into.NodeSelector, model.Requirement{
				Key:      field.Key,
				Operator: model.Literal("In"),
				Values:   []model.Value{value},
				Span:     joinSpans(field.Key.Span, value.Span),
			})
		}
	}
}

// swallowed reports a field of the pod that was indented under nodeSelector, which findStrays records.
func swallowed(field document.Field) bool {
	return field.Key.Text == "tolerations" && field.Value.Is(model.List)
}

// joinSpans covers a key and its value if they share a line, and otherwise the value.
func joinSpans(key, value model.Span) model.Span {
	if key.File != value.File || key.Line != value.Line || key.Column > value.Column {
		return value
	}
	key.Width = value.Column + value.Width - key.Column
	return key
}

func (r selectorReader) nodeAffinity(affinity *document.Node) {
	if !r.isStruct(affinity, "nodeAffinity", required, preferred) {
		return
	}
	if selector := affinity.Get(required); r.isStruct(selector, required, "nodeSelectorTerms") {
		terms := selector.Get("nodeSelectorTerms")
		for _, term := range r.List(terms, "nodeSelectorTerms") {
			r.into.Required = append(r.into.Required, r.term(term))
		}
		if terms.Incomplete() {
			r.into.Required = append(r.into.Required, model.Term{Partial: true, Span: terms.Span})
		}
		r.into.RequiredAt = affinity.Field(required).Key.Span
	}
	for _, item := range r.List(affinity.Get(preferred), preferred) {
		if r.Struct(item, "preferred term", "weight", "preference") || item.Is(model.Null) {
			term := r.term(item.Get("preference"))
			term.Weight, term.Span = item.Get("weight").Scalar(), item.Span
			term.Partial = term.Partial || item.Partial
			r.into.Preferred = append(r.into.Preferred, term)
		}
	}
}

func (r selectorReader) term(node *document.Node) model.Term {
	r.Struct(node, "node selector term", "matchExpressions", "matchFields")
	term := model.Term{Span: node.Scalar().Span, Partial: node.Incomplete()}
	term.Expressions = r.requirements(&term, node.Get("matchExpressions"), "matchExpressions")
	term.Fields = r.requirements(&term, node.Get("matchFields"), "matchFields")
	return term
}

func (r selectorReader) requirements(term *model.Term, list *document.Node, field string) []model.Requirement {
	term.Partial = term.Partial || list.Incomplete()
	var requirements []model.Requirement
	for _, item := range r.List(list, field) {
		if item.Incomplete() {
			term.Partial = true
		} else if r.Struct(item, "match expression", "key", "operator", "values") || item.Is(model.Null) {
			r.Expect(item.Get("values"), "values", model.List)
			requirements = append(requirements, item.Requirement())
		}
	}
	return requirements
}

func isUnknownInToleration(f document.Field) bool {
	return !slices.Contains(tolerationFields, f.Key.Text)
}
