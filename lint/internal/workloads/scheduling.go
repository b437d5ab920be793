package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	required        = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred       = "preferredDuringSchedulingIgnoredDuringExecution"
	podAffinity     = "podAffinity"
	podAntiAffinity = "podAntiAffinity"
	spreads         = "topologySpreadConstraints"
	// patchDirective is how a strategic merge patch says that a list or map replaces the old one.
	patchDirective = "$patch"
)

// readScheduling reads the tolerations, nodeSelector and node affinity of a pod spec, and checks their shapes.
func readScheduling(spec *document.Node) model.Scheduling {
	var scheduling model.Scheduling
	in := func(section model.Section) document.Shapes {
		return document.Shapes{Section: section, Oddities: &scheduling.Oddities}
	}
	for _, key := range []string{"tolerations", "nodeSelector", "affinity", spreads, "nodeName", "runtimeClassName"} {
		in(model.InSelector).Once(spec.Field(key))
	}
	tolerationsType.check(spec.Get("tolerations"), "tolerations", in(model.InTolerations))
	labelsType.check(spec.Get("nodeSelector"), "nodeSelector", in(model.InSelector))
	affinityType.check(spec.Get("affinity"), "affinity", in(model.InSelector))

	scheduling.Tolerations = readTolerations(spec.Get("tolerations"))
	scheduling.NodeSelector, scheduling.PartialSelector = readLabels(spec.Get("nodeSelector"))
	readNodeAffinity(&scheduling, spec.Get("affinity"))
	return scheduling
}

// ReadTolerations reads the items of a list of tolerations.
func ReadTolerations(items []*document.Node) []model.Toleration {
	return readTolerations(document.NewList(model.Span{}, items...))
}

// isStruct holds for null too, which the API server takes for a struct without fields.
func isStruct(node *document.Node) bool { return node.Is(model.Map) || node.Is(model.Null) }

func readTolerations(list *document.Node) []model.Toleration {
	tolerations := slices.Grow([]model.Toleration(nil), len(list.List()))
	for _, item := range list.List() {
		switch {
		case item.Is(model.Hole):
			tolerations = append(tolerations, UnknownToleration(item.Span))
		case isStruct(item) && item.Field(patchDirective) == nil:
			tolerations = append(tolerations, model.Toleration{
				Key:         item.Get("key").Scalar(),
				Operator:    item.Get("operator").Scalar(),
				Value:       item.Get("value").Scalar(),
				Effect:      item.Get("effect").Scalar(),
				Seconds:     item.Get("tolerationSeconds").Scalar(),
				Conditional: item.Conditional,
				// An unknown field is probably a misspelled one, whose absence must not be judged.
				Span: item.Span, Partial: item.Partial || tolerationsType.item.hasUnknown(item),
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

// readLabels turns a map of labels into requirements with In.
func readLabels(labels *document.Node) (entries []model.Requirement, partial bool) {
	for _, field := range labels.Entries() {
		value := field.Value.Value
		// kubectl apply drops an entry whose value is null, and kubectl create keeps it as "".
		if value.Type == model.Null {
			partial = true
		} else if field.Key.Text != patchDirective && !swallowed(field) {
			entries = append(entries, model.Requirement{
				Key:      field.Key,
				Operator: model.Literal("In"),
				Values:   []model.Value{value},
				Span:     joinSpans(field.Key.Span, value.Span),
			})
		}
	}
	return entries, partial || labels.Incomplete()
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

func readNodeAffinity(into *model.Scheduling, affinity *document.Node) {
	own := affinity.Get("nodeAffinity")
	selector := own.Get(required)
	into.PartialSelector = into.PartialSelector || affinity.Incomplete() || own.Incomplete() || selector.Incomplete()
	if selector.Is(model.Map) {
		into.Required = ReadTerms(selector.Get("nodeSelectorTerms"))
		into.RequiredAt = own.Field(required).Key.Span
	}
	for _, item := range own.Get(preferred).List() {
		if isStruct(item) {
			term := readTerm(item.Get("preference"))
			term.Weight, term.Span = item.Get("weight").Scalar(), item.Span
			term.Partial = term.Partial || item.Partial
			into.Preferred = append(into.Preferred, term)
		}
	}
}

func readTerm(node *document.Node) model.Term {
	expressions, partialExpressions := readExpressions(node.Get("matchExpressions"))
	fields, partialFields := readExpressions(node.Get("matchFields"))
	return model.Term{
		Expressions: expressions, Fields: fields, Span: node.Scalar().Span,
		Partial: node.Incomplete() || partialExpressions || partialFields,
	}
}

func readExpressions(list *document.Node) (expressions []model.Requirement, partial bool) {
	for _, item := range list.List() {
		if item.Incomplete() {
			partial = true
		} else if isStruct(item) {
			expressions = append(expressions, item.Requirement())
		}
	}
	return expressions, partial || list.Incomplete()
}
