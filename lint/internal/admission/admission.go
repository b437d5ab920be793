// Package admission works out what a cluster adds to a pod between its manifest and the scheduler.
//
// Read keeps a little of each companion: an object that is deployed beside workloads and bears on their pods, such as
// a Namespace, a LimitRange, a volume, an autoscaler, a Kueue queue or a mutating policy. Apply then takes one workload
// through the steps in a cluster's order, and each step looks up its companions by Key.
//
// The policies of Kyverno, Gatekeeper and CEL all become a mutation: a test of the object, and edits at paths. A test
// answers no, maybe or yes, so min is "and" and max is "or". What a step adds goes into Workload.Added, apart from what
// the workload states. It is marked as uncertain unless the companion is proven to be deployed with the workload, and
// to match it.
package admission

import (
	"iter"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Key is what a workload finds a companion by. A kind leaves empty what does not narrow it.
type Key struct{ Kind, Namespace, Name string }

// Companion is the little that is kept of one object.
type Companion interface{ Key() Key }

// Finder yields the companions with a key that may be deployed with a workload, and whether each is proven to be.
type Finder func(Key) iter.Seq2[Companion, bool]

// kind is one kind of object that is read as a companion.
type kind struct {
	group, name string
	read        func(document.Document) []Companion
	// holdsPods is set when it may hold scheduling fields, which are to be checked where they are written.
	holdsPods bool
}

var kinds = []kind{
	{group: "", name: claimKind, read: readClaim},
	{group: "", name: volumeKind, read: readPersistentVolume},
	{group: "storage.k8s.io", name: classKind, read: readStorageClass},
	{group: "", name: namespaceKind, read: readNamespace},
	{group: "config.openshift.io", name: schedulerKind, read: readScheduler},
	{group: "kyverno.io", name: "ClusterPolicy", read: readKyverno, holdsPods: true},
	{group: "kyverno.io", name: "Policy", read: readKyverno, holdsPods: true},
	{group: "policies.kyverno.io", name: "MutatingPolicy", read: readCELPolicy},
	{group: "policies.kyverno.io", name: "NamespacedMutatingPolicy", read: readCELPolicy},
	{group: "admissionregistration.k8s.io", name: "MutatingAdmissionPolicy", read: readCELPolicy},
	{group: "mutations.gatekeeper.sh", name: "Assign", read: readGatekeeper, holdsPods: true},
	{group: "mutations.gatekeeper.sh", name: "ModifySet", read: readGatekeeper, holdsPods: true},
	{group: "mutations.gatekeeper.sh", name: "AssignMetadata", read: readGatekeeper},
	{group: "config.gatekeeper.sh", name: "Config", read: readGatekeeperConfig},
	{group: kueueGroup, name: localQueueKind, read: readKueue},
	{group: kueueGroup, name: clusterQueueKind, read: readKueue},
	{group: kueueGroup, name: flavorKind, read: readFlavor, holdsPods: true},
	{group: "", name: "LimitRange", read: readLimitRange},
	{group: "autoscaling.k8s.io", name: verticalAutoscalerKind, read: readVerticalAutoscaler},
	{group: "autoscaling", name: "HorizontalPodAutoscaler", read: readHorizontalAutoscaler},
	{group: "keda.sh", name: "ScaledObject", read: readScaledObject},
}

// steps are in the order in which a cluster applies them. Each gets its own copy of the workload, whose slices and maps
// are shared.
var steps = []func(*model.Workload, Finder){
	applyVolumes,
	applyScalers,
	applyDefaultTolerations,
	applyLimitRanges,
	applyMutations,
	applyFlavors,
	applyDefaultSelector,
	applyVerticalAutoscalers,
	applyResidents,
}

// Reads reports whether documents of this kind may be companions.
func Reads(name string) bool {
	return slices.ContainsFunc(kinds, func(k kind) bool { return k.name == name })
}

// Read returns the companions in a document.
func Read(doc document.Document) []Companion {
	for _, k := range kinds {
		if doc.Is(k.group, k.name) {
			return k.read(doc)
		}
	}
	return nil
}

// HoldsPods reports whether a companion's document is still to be searched for scheduling fields.
func HoldsPods(doc document.Document) bool {
	return slices.ContainsFunc(kinds, func(k kind) bool { return k.holdsPods && doc.Is(k.group, k.name) })
}

// InNamespace gives a companion the namespace of what deploys it, if it needs one and has none.
func InNamespace(companion Companion, namespace string) Companion {
	if filed, is := companion.(everywhere); is {
		return everywhere{InNamespace(filed.Companion, namespace)}
	}
	if namespaced, is := companion.(interface {
		in(namespace string) Companion
	}); is && companion.Key().Namespace == "" {
		return namespaced.in(namespace)
	}
	return companion
}

// Apply changes a workload as its companions do.
func Apply(w *model.Workload, find Finder) {
	for _, step := range steps {
		step(w, find)
	}
}

// found narrows a Finder to one type.
func found[T Companion](find Finder, key Key) iter.Seq2[T, bool] {
	return func(yield func(T, bool) bool) {
		for companion, proven := range find(key) {
			if typed, is := companion.(T); is && !yield(typed, proven) {
				return
			}
		}
	}
}

// everywhere files a companion a second time, for the workloads that may be applied to any namespace.
type everywhere struct{ Companion }

const anyNamespace = "*"

func (e everywhere) Key() Key {
	key := e.Companion.Key()
	key.Namespace = anyNamespace
	return key
}

// foundNear yields the companions in a key's namespace, and those without one. For a key without one, it yields those
// in all. They must be filed everywhere too.
func foundNear[T Companion](find Finder, key Key) iter.Seq2[T, bool] {
	return func(yield func(T, bool) bool) {
		namespaces := []string{key.Namespace, ""}
		if key.Namespace == "" {
			namespaces = []string{anyNamespace}
		}
		for _, namespace := range namespaces {
			for companion, proven := range find(Key{key.Kind, namespace, key.Name}) {
				if filed, is := companion.(everywhere); is {
					companion = filed.Companion
				}
				if typed, is := companion.(T); is && !yield(typed, proven) {
					return
				}
			}
		}
	}
}
