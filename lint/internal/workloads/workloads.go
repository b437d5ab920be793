// Package workloads reads workloads and RuntimeClasses from documents. It finds a pod in one of three ways:
//
//   - A built-in kind has its pod's spec at a known path (Read). The rest of the object is searched for scheduling
//     fields that are misplaced or misspelled (strays.go).
//   - In a custom resource, a ConfigMap or a chart's values, any map whose scheduling fields have a pod's shape counts
//     as a pod, also inside a string of YAML, JSON or TOML (Reader.Read).
//   - An application such as JupyterHub, GitLab Runner or Jenkins makes pods from settings of its own. Its row in
//     applications rewrites those as a pod's spec.
//
// All three end in readPodSpec, which keeps each value with the place where it was written. Nothing is judged here.
package workloads

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

type builtIn struct {
	// groups holds the current API group, and then any former one.
	groups []string
	// podSpec is the path to the pod's spec.
	podSpec []string
}

var (
	core        = []string{""}
	apps        = []string{"apps", "extensions"}
	batch       = []string{"batch", "extensions"}
	template    = []string{"spec", "template", "spec"}
	jobTemplate = []string{"spec", "jobTemplate", "spec", "template", "spec"}

	// https://kubernetes.io/docs/reference/kubernetes-api/workload-resources
	builtIns = map[string]builtIn{
		"Pod":                   {groups: core, podSpec: []string{"spec"}},
		"PodTemplate":           {groups: core, podSpec: []string{"template", "spec"}},
		"ReplicationController": {groups: core, podSpec: template},
		"ReplicaSet":            {groups: apps, podSpec: template},
		"Deployment":            {groups: apps, podSpec: template},
		"StatefulSet":           {groups: apps, podSpec: template},
		"DaemonSet":             {groups: apps, podSpec: template},
		"Job":                   {groups: batch, podSpec: template},
		"CronJob":               {groups: batch, podSpec: jobTemplate},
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

// GroupOf returns the API group of a built-in workload's kind. Any other kind is taken to be like a Deployment.
func GroupOf(kind string) string { return builtInLike(kind).groups[0] }

// PodSpecPath returns where a workload holds the spec of its pods. Any other kind is taken to be like a Deployment.
func PodSpecPath(kind string) []string { return slices.Clone(builtInLike(kind).podSpec) }

func builtInLike(kind string) builtIn {
	if known, found := builtIns[kind]; found {
		return known
	}
	return builtIns["Deployment"]
}

func builtInOf(doc document.Document) (builtIn, bool) {
	kind, found := builtIns[doc.Kind]
	inGroup := doc.APIVersion == "" || slices.Contains(kind.groups, doc.Group())
	return kind, found && inGroup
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
	workload.Controlled = doc.Kind == "Pod" && !workload.NodeName.Empty() && hasController(doc.Root)
	phase := doc.Root.Str("status.phase")
	workload.Waiting = phase == "Pending" && workload.NodeName.Empty()
	isPatch := !spec.Get("containers").Present() // it means nothing until it is applied
	hasUnknownFields := spec.Incomplete() && !doc.Template
	hasEnded := phase == "Succeeded" || phase == "Failed"
	if isPatch || spec.Is(model.Hole) || hasUnknownFields || hasEnded {
		workload.MarkFragment()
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
		workload.MarkFragment() // until keepCertain finds that it can be placed
	}
	return workload
}

func hasController(root *document.Node) bool {
	return slices.ContainsFunc(root.Get("metadata", "ownerReferences").List(), func(owner *document.Node) bool {
		return owner.Str("kind") != "Node"
	})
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
			workload.Overridden = append(workload.Overridden, readTolerations(earlier.Value)...)
		}
	}
	readResources(workload, spec)
	readSpacing(workload, spec)
}

// ReadRuntimeClass returns the RuntimeClass in a document, or nil.
func ReadRuntimeClass(doc document.Document) *model.RuntimeClass {
	if !doc.Is("node.k8s.io", "RuntimeClass") {
		return nil
	}
	return &model.RuntimeClass{
		Object:     doc.Object(),
		Scheduling: readScheduling(doc.Root.Get("scheduling")),
		Overhead:   readAmounts(doc.Root.Get("overhead", "podFixed")),
	}
}

// ReadResident reads a snapshot's entry, which has the scheduling fields of a pod's spec and its total requests.
func ReadResident(object model.Object, entry *document.Node) *model.Workload {
	spec := document.Overlay(entry, nestedUnder("containers", listOf(nestedUnder("resources",
		nestedUnder("requests", entry.Get("requests"))))))
	workload := &model.Workload{Object: object}
	readPodSpec(workload, spec)
	workload.PartialPodLabels = true // a snapshot keeps only those that a selector used then
	return workload
}

// allowForQueue leaves open whether a pod of a ProvisioningRequest tolerates GKE's queued pools. Such pods are seen
// with a toleration that their authors did not write. A PodTemplate is how a request describes them.
func allowForQueue(w *model.Workload, pod *document.Node) {
	consumes := func(field document.Field) bool {
		return strings.HasSuffix(field.Key.Text, "/consume-provisioning-request")
	}
	if w.Kind != "PodTemplate" && !slices.ContainsFunc(pod.Get("metadata", "annotations").Entries(), consumes) {
		return
	}
	queued := model.Toleration{
		Key: model.Literal("cloud.google.com/gke-queued"), Operator: model.Literal("Exists"), Span: w.Span,
	}
	request := model.Object{Kind: "ProvisioningRequest", Span: w.Span}
	w.Added = append(w.Added, model.Addition{
		By: request, Tolerations: []model.Toleration{queued}, Uncertain: true, Late: true,
	})
}
