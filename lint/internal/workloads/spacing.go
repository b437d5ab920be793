package workloads

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// readCounts reads how many pods a built-in workload keeps, and how it replaces them.
func readCounts(workload *model.Workload, root, pod *document.Node) {
	switch workload.Kind {
	case "Deployment":
		workload.Strategy = readStrategy(root.Get("spec"))
		fallthrough
	case "StatefulSet", "ReplicaSet", "ReplicationController":
		workload.Replicas = fieldOrHole(root.Get("spec"), "replicas")
	}
	labels := pod.Get("metadata", "labels")
	workload.PartialPodLabels = pod.Get("metadata").Incomplete() || labels.Incomplete() ||
		slices.ContainsFunc(labels.Entries(), func(label document.Field) bool {
			return !label.Key.Known() || label.Value.Incomplete()
		})
}

// readSpacing reads a pod's affinity to other pods, its spread and its host ports.
func readSpacing(w *model.Workload, spec *document.Node) {
	spacing := model.Spacing{Terms: readAffinityTerms(spec.Get("affinity")), Spread: readSpread(spec.Get(spreads))}
	w.PartialPodLabels = w.UnknownKind
	if !w.UnknownKind { // charts and operators add fields of their own to a spread
		spreadsType.check(spec.Get(spreads), spreads, document.Shapes{Section: model.InSpread, Oddities: &w.Oddities})
		spacing.HostPorts = readHostPorts(spec)
	}
	if len(spacing.Terms)+len(spacing.Spread)+len(spacing.HostPorts) > 0 {
		w.Spacing = new(spacing)
	}
}

// fieldOrHole returns a hole for a missing field that something may still add.
func fieldOrHole(parent *document.Node, key string) model.Value {
	value := parent.Get(key).Scalar()
	if !value.Set() && parent.Incomplete() {
		return model.Value{Type: model.Hole, Span: parent.Span}
	}
	return value
}

// listOrHole returns the items of a list field, and a hole for those that cannot be read.
func listOrHole(parent *document.Node, key string) []model.Value {
	field := parent.Get(key)
	values := list.Map(field.List(), (*document.Node).Scalar)
	if field.Incomplete() {
		values = append(values, model.Value{Type: model.Hole, Span: field.Span})
	}
	return values
}

func readStrategy(spec *document.Node) *model.Strategy {
	if !fieldOrHole(spec, "strategy").Set() {
		return nil
	}
	strategy := spec.Get("strategy")
	if !strategy.Present() || strategy.Incomplete() {
		return &model.Strategy{Type: model.Value{Type: model.Hole, Span: spec.Span}}
	}
	rolling := strategy.Get("rollingUpdate")
	return &model.Strategy{
		Type:           strategy.Get("type").Scalar(),
		MaxSurge:       fieldOrHole(rolling, "maxSurge"),
		MaxUnavailable: fieldOrHole(rolling, "maxUnavailable"),
	}
}

func readAffinityTerms(affinity *document.Node) (terms []model.AffinityTerm) {
	for _, kind := range []string{podAffinity, podAntiAffinity} {
		for _, strength := range []string{required, preferred} {
			for _, item := range affinity.Get(kind, strength).List() {
				if !isStruct(item) || item.Field(patchDirective) != nil {
					continue
				}
				term, node := model.AffinityTerm{Repels: kind == podAntiAffinity, Preferred: strength == preferred}, item
				if term.Preferred {
					term.Weight, node = item.Get("weight").Scalar(), item.Get("podAffinityTerm")
				}
				term.PodTerm = readPodTerm(item, node, podTermType)
				term.MismatchLabelKeys = listOrHole(node, "mismatchLabelKeys")
				term.Namespaces = listOrHole(node, "namespaces")
				term.NamespaceSelector = readLabelSelector(node.Field("namespaceSelector"))
				terms = append(terms, term)
			}
		}
	}
	return terms
}

func readSpread(list *document.Node) (constraints []model.Spread) {
	for _, item := range list.List() {
		if isStruct(item) && item.Field(patchDirective) == nil {
			constraints = append(constraints, model.Spread{
				PodTerm:            readPodTerm(item, item, spreadsType.item),
				WhenUnsatisfiable:  item.Get("whenUnsatisfiable").Scalar(),
				MaxSkew:            item.Get("maxSkew").Scalar(),
				MinDomains:         item.Get("minDomains").Scalar(),
				NodeAffinityPolicy: item.Get("nodeAffinityPolicy").Scalar(),
				NodeTaintsPolicy:   item.Get("nodeTaintsPolicy").Scalar(),
			})
		}
	}
	return constraints
}

// readPodTerm reads a term, which is a list's item or a field of that.
func readPodTerm(item, term *document.Node, shape *apiType) model.PodTerm {
	isMisplaced := term == nil && len(item.Fields) > 1
	return model.PodTerm{
		TopologyKey: term.Get("topologyKey").Scalar(), Selector: readLabelSelector(term.Field("labelSelector")),
		MatchLabelKeys: listOrHole(term, "matchLabelKeys"), Span: item.Span,
		Partial: item.Partial || item.Conditional || term.Incomplete() || shape.hasUnknown(term) || isMisplaced,
	}
}

func readLabelSelector(field *document.Field) model.LabelSelector {
	if field == nil || !field.Value.Present() {
		return model.LabelSelector{}
	}
	node := field.Value
	labels, partialLabels := readLabels(node.Get("matchLabels"))
	expressions, partialExpressions := readExpressions(node.Get("matchExpressions"))
	var oddities []model.Oddity
	selectorType.check(node, "", document.Shapes{Oddities: &oddities})
	return model.LabelSelector{
		Requirements: append(labels, expressions...), Span: cmp.Or(field.Key.Span, node.Span),
		Partial: node.Incomplete() || partialLabels || partialExpressions || len(oddities) > 0,
	}
}

// readHostPorts leaves out init containers that end, as the scheduler does.
func readHostPorts(spec *document.Node) []model.HostPort {
	var ports []model.HostPort
	onHost := spec.Get("hostNetwork").Scalar().True()
	read := func(container *document.Node) {
		for _, item := range container.Get("ports").List() {
			port := item.Get("hostPort").Scalar()
			isUnset := !port.Set() || port.Is("0")
			if onHost && isUnset {
				port = item.Get("containerPort").Scalar()
			}
			if number, _ := port.Int(); number > 0 {
				ports = append(ports, model.HostPort{
					Port: port, Protocol: fieldOrHole(item, "protocol"), IP: fieldOrHole(item, "hostIP"),
				})
			}
		}
	}
	for _, container := range spec.Get("initContainers").List() {
		if container.Get("restartPolicy").Scalar().Is("Always") {
			read(container)
		}
	}
	for _, container := range spec.Get("containers").List() {
		read(container)
	}
	return ports
}
