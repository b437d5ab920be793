package snapshot

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	helpers "k8s.io/component-helpers/resource"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// metadata leaves out managedFields, which are most of an object.
type metadata struct {
	Name, Namespace     string
	Labels, Annotations map[string]string
	OwnerReferences     []metav1.OwnerReference
	DeletionTimestamp   string
}

func (m metadata) as(kind string) reference { return reference{kind, m.Namespace, m.Name} }

// controller is zero for an object that has no owner.
func (m metadata) controller() (found reference) {
	for _, owner := range m.OwnerReferences {
		controls := owner.Controller != nil && *owner.Controller
		if controls || found.Name == "" {
			found = reference{owner.Kind, m.Namespace, owner.Name}
		}
	}
	return found
}

// podSet is all that is kept of some pods that are alike, so that memory grows with workloads and hardly with pods.
type podSet struct {
	Namespace            string
	Controller, Deployer reference
	Labels               map[string]string
	Requests             model.Resources
	Scheduling           scheduling
	RuntimeClass         string
	HostPorts            []corev1.ContainerPort
}

type pod struct {
	*podSet
	name, node string
	claims     []string
	// waiting is nil once it has a node.
	waiting *waiting
}

type waiting struct {
	message, scheduler string
	gates              []corev1.PodSchedulingGate
	// affinity is as the pod has it. That of a DaemonSet's pod names its node.
	affinity *corev1.Affinity
}

type podObject struct {
	Metadata metadata
	Spec     corev1.PodSpec
	Status   struct {
		Phase      corev1.PodPhase
		Conditions []struct{ Type, Message string }
	}
}

// perPodLabels are those by which controllers tell their own pods apart.
var perPodLabels = []string{
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "batch.kubernetes.io/job-completion-index",
}

func (o *Observation) addPod(object *podObject) {
	meta, spec, phase := object.Metadata, &object.Spec, object.Status.Phase
	if phase == corev1.PodSucceeded || phase == corev1.PodFailed || meta.DeletionTimestamp != "" {
		return
	}
	maps.DeleteFunc(meta.Labels, func(key, _ string) bool { return slices.Contains(perPodLabels, key) })
	set := &podSet{
		Namespace: meta.Namespace, Controller: meta.controller(), Deployer: meta.deployedBy(), Labels: meta.Labels,
		Requests: requestsOf(spec), Scheduling: schedulingOf(spec),
	}
	if set.Controller.Kind == "DaemonSet" { // the controller has put the node's name in its place
		set.Scheduling.Affinity.NodeAffinity = nil
	}
	if spec.RuntimeClassName != nil {
		set.RuntimeClass = *spec.RuntimeClassName
	}
	for _, container := range spec.Containers {
		takesHostPort := func(port corev1.ContainerPort) bool { return port.HostPort > 0 }
		set.HostPorts = append(set.HostPorts, list.Filter(container.Ports, takesHostPort)...)
	}
	key := asJSON(set)
	if o.podSets[key] == nil {
		o.podSets[key] = set
	}
	p := &pod{podSet: o.podSets[key], name: meta.Name, node: spec.NodeName}
	for _, volume := range spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			p.claims = append(p.claims, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	if p.node == "" {
		p.waiting = &waiting{scheduler: spec.SchedulerName, gates: spec.SchedulingGates, affinity: spec.Affinity}
		for _, condition := range object.Status.Conditions {
			if condition.Type == string(corev1.PodScheduled) {
				p.waiting.message = condition.Message
			}
		}
	}
	o.pods[meta.as("Pod")] = p
}

func requestsOf(spec *corev1.PodSpec) model.Resources {
	return resourcesOf(helpers.PodRequests(&corev1.Pod{Spec: *spec}, helpers.PodResourcesOptions{}))
}

func resourcesOf(quantities corev1.ResourceList) model.Resources {
	amounts := model.Resources{}
	for name, quantity := range quantities {
		if !quantity.IsZero() {
			amounts[string(name)] = model.Amount(quantity.MilliValue())
		}
	}
	return amounts
}

// schedulingOf leaves out preferences.
func schedulingOf(spec *corev1.PodSpec) scheduling {
	s := scheduling{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations}
	s.Spread = list.Filter(spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable == corev1.DoNotSchedule
	})
	if spec.Affinity == nil {
		return s
	}
	if a := spec.Affinity.NodeAffinity; a != nil {
		s.requireNodes(a.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if a := spec.Affinity.PodAffinity; a != nil && len(a.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		a.PreferredDuringSchedulingIgnoredDuringExecution, s.Affinity.PodAffinity = nil, a
	}
	if a := spec.Affinity.PodAntiAffinity; a != nil && len(a.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		a.PreferredDuringSchedulingIgnoredDuringExecution, s.Affinity.PodAntiAffinity = nil, a
	}
	return s
}

func (s *scheduling) requireNodes(selector *corev1.NodeSelector) {
	s.Affinity.NodeAffinity = nil
	if selector != nil {
		s.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: selector}
	}
}

func (s *scheduling) requiredNodes() *corev1.NodeSelector {
	if s.Affinity.NodeAffinity == nil {
		return nil
	}
	return s.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// podTerms returns the required terms of pod affinity and anti-affinity.
func (s *scheduling) podTerms() (near, apart []corev1.PodAffinityTerm) {
	if a := s.Affinity.PodAffinity; a != nil {
		near = a.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if a := s.Affinity.PodAntiAffinity; a != nil {
		apart = a.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return near, apart
}

// owner is a built-in workload.
type owner struct {
	controller, deployer reference
	template             scheduling
	// revision holds the label that only the pods of this template have, if others may be running.
	revision map[string]string
}

func addOwner(o *Observation, head head, text []byte) error {
	var object struct {
		Metadata metadata
		Spec     struct{ Template struct{ Spec corev1.PodSpec } }
		Status   struct{ UpdateRevision string }
	}
	if err := json.Unmarshal(text, &object); err != nil {
		return err
	}
	meta := object.Metadata
	o.owners[meta.as(head.Kind)] = &owner{
		controller: meta.controller(), deployer: meta.deployedBy(), template: schedulingOf(&object.Spec.Template.Spec),
		revision: map[string]string{
			"controller-revision-hash": object.Status.UpdateRevision,
			"pod-template-generation":  meta.Annotations["deprecated.daemonset.template.generation"],
		},
	}
	return nil
}

// made reports whether some pods come from the owner's template as it is now.
func (w *owner) made(set *podSet) bool {
	for key, current := range w.revision {
		if own, has := set.Labels[key]; has && current != "" && own != current {
			return false
		}
	}
	return true
}

// chainOf returns a pod and its owners, from the pod up.
func (o *Observation) chainOf(p *pod) []reference {
	chain := []reference{{"Pod", p.Namespace, p.name}}
	for next := p.Controller; next.Name != "" && !slices.Contains(chain, next); {
		chain = append(chain, next)
		if known := o.owners[next]; known != nil {
			next = known.controller
		} else {
			next = unlistedOwner(next, p.Labels)
		}
	}
	return chain
}

// unlistedOwner tells what made a ReplicaSet from its name, which ends in the hash that its pods have as a label.
func unlistedOwner(replicaSet reference, labels map[string]string) reference {
	for kind, key := range map[string]string{"Deployment": "pod-template-hash", "Rollout": "rollouts-pod-template-hash"} {
		if name, found := strings.CutSuffix(replicaSet.Name, "-"+labels[key]); found && replicaSet.Kind == "ReplicaSet" {
			return reference{kind, replicaSet.Namespace, name}
		}
	}
	return reference{}
}
