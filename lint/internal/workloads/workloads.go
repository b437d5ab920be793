// Package workloads reads workloads and RuntimeClasses from documents.
package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

type builtIn struct {
	groups []string
	// podSpec is the path to the pod's spec.
	podSpec []string
}

var (
	core     = []string{""}
	apps     = []string{"apps", "extensions"}
	batch    = []string{"batch", "extensions"}
	template = []string{"spec", "template", "spec"}

	builtIns = map[string]builtIn{
		"Pod":                   {core, []string{"spec"}},
		"PodTemplate":           {core, []string{"template", "spec"}},
		"ReplicationController": {core, template},
		"ReplicaSet":            {apps, template},
		"Deployment":            {apps, template},
		"StatefulSet":           {apps, template},
		"DaemonSet":             {apps, template},
		"Job":                   {batch, template},
		"CronJob":               {batch, []string{"spec", "jobTemplate", "spec", "template", "spec"}},
	}
)

// Reads reports whether documents of this kind may be workloads or RuntimeClasses.
func Reads(kind string) bool {
	_, found := builtIns[kind]
	return found || kind == "RuntimeClass" || kind == "Plan"
}

// Kinds returns the kinds that Read and ReadRuntimeClass take, by API group.
func Kinds() map[string][]string {
	kinds := map[string][]string{"node.k8s.io": {"RuntimeClass"}, "upgrade.cattle.io": {"Plan"}}
	for kind, each := range builtIns {
		for _, group := range each.groups {
			kinds[group] = append(kinds[group], kind)
		}
	}
	return kinds
}

func builtInOf(doc document.Document) (builtIn, bool) {
	kind, found := builtIns[doc.Kind]
	return kind, found && (doc.APIVersion == "" || slices.Contains(kind.groups, doc.Group()))
}

// Read returns the workloads in a document.
func Read(doc document.Document) []*model.Workload {
	if doc.Is("upgrade.cattle.io", "Plan") {
		return []*model.Workload{readUpgradePlan(doc)}
	}
	kind, found := builtInOf(doc)
	if !found {
		return nil
	}
	spec := doc.Root.Get(kind.podSpec...)
	pod := doc.Root.Get(kind.podSpec[:len(kind.podSpec)-1]...)
	workload := newWorkload(doc)
	workload.PodLabels = pod.Get("metadata", "labels").Strings()
	workload.PerNode = doc.Kind == "DaemonSet" || ownedPerNode(doc.Root)
	readPodSpec(workload, spec)
	readCounts(workload, doc.Root, pod)
	allowForQueue(workload, pod)
	workload.Claims = readClaims(doc, spec)
	keepCertain(workload, doc, spec)
	workload.Controlled = doc.Kind == "Pod" && !workload.NodeName.Empty() &&
		slices.ContainsFunc(doc.Root.Get("metadata", "ownerReferences").List(), func(owner *document.Node) bool { return owner.Str("kind") != "Node" })
	phase := doc.Root.Str("status.phase")
	workload.Waiting = phase == "Pending" && workload.NodeName.Empty()
	// Without containers it is a patch, which means nothing until it is applied. A pod that has ended needs no node.
	if !spec.Get("containers").Present() || spec.Is(model.Hole) || spec.Incomplete() && !doc.Template || phase == "Succeeded" || phase == "Failed" {
		workload.Certainty = model.Fragment
	}
	findStrays(workload, doc.Root, kind.podSpec)
	return []*model.Workload{workload}
}

func newWorkload(doc document.Document) *model.Workload {
	workload := &model.Workload{
		Object:      doc.Object(),
		Labels:      doc.Root.Get("metadata", "labels").Strings(),
		Annotations: doc.Root.Get("metadata", "annotations").Strings(),
	}
	delete(workload.Annotations, "kubectl.kubernetes.io/last-applied-configuration") // a copy of the whole object
	if doc.Template {
		workload.Certainty = model.Fragment // until keepCertain finds that it can be placed
	}
	return workload
}

func ownedPerNode(root *document.Node) bool {
	return slices.ContainsFunc(root.Get("metadata", "ownerReferences").List(), func(owner *document.Node) bool {
		return owner.Str("kind") == "DaemonSet" || owner.Str("kind") == "Node"
	})
}

func readPodSpec(workload *model.Workload, spec *document.Node) {
	workload.Scheduling = readScheduling(spec)
	workload.NodeName = spec.Get("nodeName").Scalar()
	workload.RuntimeClass = spec.Get("runtimeClassName").Scalar()
	workload.HostNetwork = spec.Get("hostNetwork").Scalar()
	if field := spec.Field("tolerations"); field != nil {
		for earlier := field.Earlier; earlier != nil; earlier = earlier.Earlier {
			workload.Overridden = append(workload.Overridden, readTolerations(earlier.Value, new([]model.Oddity))...)
		}
	}
	readResources(workload, spec)
}

// ReadRuntimeClass returns the RuntimeClass in a document, or nil.
func ReadRuntimeClass(doc document.Document) *model.RuntimeClass {
	if !doc.Is("node.k8s.io", "RuntimeClass") {
		return nil
	}
	return &model.RuntimeClass{
		Object: doc.Object(), Scheduling: readScheduling(doc.Root.Get("scheduling")), Overhead: readAmounts(doc.Root.Get("overhead", "podFixed")),
	}
}
