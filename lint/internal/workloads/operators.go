package workloads

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// operated returns the pod of a custom resource whose operator adds nothing to the scheduling fields of a spec.
// labels are some of those that it gives the pod.
func operated(s settings, spec *document.Node, replicas model.Value, labels map[string]string) pod {
	spec = spec.Copy()
	spec.Span = s.doc.Object().Span
	if scheduling := podSpecIn(spec); scheduling != nil && scheduling.Span.File != spec.Span.File {
		spec.Span = scheduling.Span // a patch places it
	}
	return pod{spec: spec, at: s.at, adjust: func(w *model.Workload) {
		w.Operated, w.Replicas, w.PodLabels = true, replicas, labels
		keepCertain(w, s.doc, spec)
	}}
}

// prometheusPods reads a Prometheus or an Alertmanager. Each shard has that many replicas, so one shard is counted.
// See makeSelectorLabels in https://github.com/prometheus-operator/prometheus-operator/tree/main/pkg
func prometheusPods(application string) func(settings) []pod {
	return func(s settings) []pod {
		name := s.doc.Object().Name
		labels := map[string]string{}
		maps.Copy(labels, s.node.Get("podMetadata", "labels").Strings())
		maps.Copy(labels, map[string]string{
			application: name, "app.kubernetes.io/instance": name, "app.kubernetes.io/name": application,
			"app.kubernetes.io/managed-by": "prometheus-operator",
		})
		if application == "prometheus" {
			labels["operator.prometheus.io/name"] = name
		}
		return []pod{operated(s, s.node, fieldOrHole(s.node, "replicas"), labels)}
	}
}

// postgresInstances reads a Cluster of CloudNativePG.
// See CreateAffinitySection in https://github.com/cloudnative-pg/cloudnative-pg/blob/main/pkg/specs/pods.go
func postgresInstances(s settings) []pod {
	labels := map[string]string{"cnpg.io/cluster": s.doc.Object().Name, "cnpg.io/podRole": "instance"}
	written := s.node.Get("affinity")
	spec, affinity := document.NewMap(s.node.Span), document.NewMap(written.Scalar().Span)
	spec.Open, spec.Conditional = s.node.Open || written.Incomplete(), s.node.Conditional
	put(affinity, "nodeAffinity", written.Get("nodeAffinity"))
	put(affinity, podAffinity, written.Get("additionalPodAffinity"))
	put(affinity, podAntiAffinity, written.Get("additionalPodAntiAffinity"))
	put(spec, "affinity", affinity)
	put(spec, "nodeSelector", written.Get("nodeSelector"))
	put(spec, "tolerations", written.Get("tolerations"))
	put(spec, spreads, s.node.Get(spreads))
	put(spec, "resources", s.node.Get("resources"))
	if wrapsScheduling(written) {
		s.at = below(s.at, "affinity")
	}
	instances := operated(s, spec, fieldOrHole(s.node, "instances"), labels)
	kind, enabled := written.Get("podAntiAffinityType").Scalar(), written.Get("enablePodAntiAffinity").Scalar()
	isOff := enabled.Set() && !enabled.True()
	if isOff || !kind.Is("required") {
		return []pod{instances}
	}
	key := written.Get("topologyKey").Scalar()
	if key.Empty() {
		key = model.Value{Text: corev1.LabelHostname, Type: model.String, Span: kind.Span}
	}
	// Its selector takes the cluster's instances, which of all pods are the only ones that are counted.
	apart := model.PodTerm{TopologyKey: key, Span: kind.Span, Selector: model.LabelSelector{Span: kind.Span}}
	apart.Selector.Requirements = []model.Requirement{{
		Key: model.Literal("cnpg.io/cluster"), Operator: model.Literal("In"),
		Values: []model.Value{model.Literal(s.doc.Object().Name)},
	}}
	adjust := instances.adjust
	instances.adjust = func(w *model.Workload) {
		w.Spacing = cmp.Or(w.Spacing, &model.Spacing{})
		w.Spacing.Terms = append(w.Spacing.Terms, model.AffinityTerm{PodTerm: apart, Repels: true})
		adjust(w)
	}
	return []pod{instances}
}

// collectorDaemons reads an OpenTelemetryCollector that runs on each node, and its target allocator.
// https://github.com/open-telemetry/opentelemetry-operator/blob/main/internal/manifests/collector/daemonset.go
func collectorDaemons(s settings) []pod {
	if s.node.Str("mode") != "daemonset" {
		return nil
	}
	pods := []pod{operated(s, s.node, model.Value{}, nil)}
	adjust := pods[0].adjust
	pods[0].adjust = func(w *model.Workload) {
		adjust(w)
		w.PerNode = true
	}
	if allocator := s.node.Get("targetAllocator"); allocator.Get("enabled").Scalar().True() {
		if spec := podSpecIn(allocator); spec != nil {
			pods = append(pods, pod{spec: spec, at: below(s.at, "targetAllocator")})
		}
	}
	return pods
}

// readUpgradePlan reads a Plan of the system upgrade controller, whose nodeSelector is a label selector.
func readUpgradePlan(doc document.Document) *model.Workload {
	w, spec := newWorkload(doc), doc.Root.Get("spec")
	selector := spec.Get("nodeSelector")
	own := document.NewMap(spec.Scalar().Span)
	put(own, "tolerations", spec.Get("tolerations"))
	put(own, "nodeSelector", selector.Get("matchLabels"))
	terms := listOf(nestedUnder("matchExpressions", selector.Get("matchExpressions")))
	put(own, "affinity", nestedUnder("nodeAffinity", nestedUnder(required, nestedUnder("nodeSelectorTerms", terms))))
	w.PerNode, w.Scheduling = true, readScheduling(own)
	if !selector.Present() {
		w.MarkFragment()
	}
	return w
}
