package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// readCounts reads how many pods a built-in workload keeps, how it replaces them, and what keeps them apart.
func readCounts(workload *model.Workload, root, pod *document.Node) {
	switch workload.Kind {
	case "Deployment":
		workload.Strategy = readStrategy(root.Get("spec"))
		fallthrough
	case "StatefulSet", "ReplicaSet", "ReplicationController":
		workload.Replicas = fieldOrHole(root.Get("spec"), "replicas")
	}
	spec := pod.Get("spec")
	spacing := model.Spacing{
		AntiAffinity: readAntiAffinity(spec), Spread: readSpread(spec), HostPorts: readHostPorts(spec),
	}
	if len(spacing.AntiAffinity)+len(spacing.Spread)+len(spacing.HostPorts) == 0 {
		return
	}
	labels := pod.Get("metadata", "labels")
	spacing.PartialLabels = pod.Get("metadata").Incomplete() || labels.Incomplete() ||
		slices.ContainsFunc(labels.Entries(), func(label document.Field) bool { return label.Value.Incomplete() })
	workload.Spacing = new(spacing)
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
	var values []model.Value
	list := parent.Get(key)
	for _, item := range list.List() {
		values = append(values, item.Scalar())
	}
	if list.Incomplete() {
		values = append(values, model.Value{Type: model.Hole, Span: list.Span})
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

func readAntiAffinity(spec *document.Node) []model.AntiAffinity {
	var terms []model.AntiAffinity
	for _, item := range spec.Get("affinity", "podAntiAffinity", required).List() {
		if item.Incomplete() {
			continue
		}
		term := model.AntiAffinity{
			PodTerm:           readPodTerm(item),
			MismatchLabelKeys: listOrHole(item, "mismatchLabelKeys"),
			Namespaces:        listOrHole(item, "namespaces"),
		}
		if selector := item.Get("namespaceSelector"); selector.Present() {
			term.NamespaceSelector = new(readLabelSelector(selector))
		}
		terms = append(terms, term)
	}
	return terms
}

func readSpread(spec *document.Node) []model.Spread {
	var constraints []model.Spread
	for _, item := range spec.Get("topologySpreadConstraints").List() {
		if item.Incomplete() || !item.Get("whenUnsatisfiable").Scalar().Is("DoNotSchedule") {
			continue
		}
		constraints = append(constraints, model.Spread{
			PodTerm:            readPodTerm(item),
			MaxSkew:            item.Get("maxSkew").Scalar(),
			MinDomains:         item.Get("minDomains").Scalar(),
			NodeAffinityPolicy: item.Get("nodeAffinityPolicy").Scalar(),
			NodeTaintsPolicy:   item.Get("nodeTaintsPolicy").Scalar(),
		})
	}
	return constraints
}

func readPodTerm(item *document.Node) model.PodTerm {
	return model.PodTerm{
		TopologyKey: item.Get("topologyKey").Scalar(), Selector: readLabelSelector(item.Get("labelSelector")),
		MatchLabelKeys: listOrHole(item, "matchLabelKeys"),
	}
}

func readLabelSelector(node *document.Node) model.LabelSelector {
	labels, expressions := node.Get("matchLabels"), node.Get("matchExpressions")
	isStray := func(field document.Field) bool {
		return field.Key.Text != "matchLabels" && field.Key.Text != "matchExpressions"
	}
	isIncomplete := node.Incomplete() || labels.Incomplete() || expressions.Incomplete()
	if !node.Is(model.Map) || isIncomplete || slices.ContainsFunc(node.Entries(), isStray) {
		return model.LabelSelector{}
	}
	selector := model.LabelSelector{Set: true}
	for _, label := range labels.Entries() {
		selector.Requirements = append(selector.Requirements, model.Requirement{
			Key:      label.Key,
			Operator: model.Literal("In"),
			Values:   []model.Value{label.Value.Scalar()},
			Span:     label.Key.Span,
		})
	}
	for _, item := range expressions.List() {
		if !item.Is(model.Map) || item.Incomplete() {
			return model.LabelSelector{}
		}
		selector.Requirements = append(selector.Requirements, item.Requirement())
	}
	return selector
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
