package admission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

const (
	kueueGroup       = "kueue.x-k8s.io"
	queueLabel       = kueueGroup + "/queue-name"
	localQueueKind   = "LocalQueue"
	clusterQueueKind = "ClusterQueue"
	flavorKind       = "ResourceFlavor"
)

// kueueObject is a LocalQueue, a ClusterQueue or a ResourceFlavor.
type kueueObject struct {
	model.Object
	clusterQueue string
	groups       []resourceGroup
	labels       []model.Requirement
	taints       []model.Taint
	tolerations  []model.Toleration
}

// resourceGroup holds resources that are all taken from one of its flavors.
type resourceGroup struct{ resources, flavors []string }

func (k kueueObject) Key() Key { return Key{Kind: k.Kind, Namespace: k.Namespace, Name: k.Name} }

func (k kueueObject) at() model.Span { return k.Span }

func (k kueueObject) in(namespace string) Companion {
	if k.Kind == localQueueKind {
		k.Namespace = namespace
	}
	return k
}

func readKueue(doc document.Document) []Companion {
	spec := doc.Root.Get("spec")
	read := kueueObject{
		Object:       doc.Object(),
		clusterQueue: spec.Str("clusterQueue"),
		tolerations:  workloads.ReadTolerations(spec.Get("tolerations").List()),
	}
	if read.Kind != localQueueKind {
		read.Namespace = ""
	}
	for _, item := range spec.Get("resourceGroups").List() {
		group := resourceGroup{resources: item.Get("coveredResources").Texts()}
		for _, flavor := range item.Get("flavors").List() {
			group.flavors = append(group.flavors, flavor.Str("name"))
		}
		read.groups = append(read.groups, group)
	}
	for _, field := range spec.Get("nodeLabels").Entries() {
		read.labels = append(read.labels, selectorEntry(field.Key, field.Value.Scalar()))
	}
	for _, item := range spec.Get("nodeTaints").List() {
		read.taints = append(read.taints, model.Taint{
			Key:    item.Get("key").Scalar(),
			Value:  item.Get("value").Scalar(),
			Effect: item.Get("effect").Scalar(),
			Span:   item.Span,
		})
	}
	return []Companion{read}
}

// applyFlavors follows a workload's queue to the flavors that Kueue may give it.
func applyFlavors(w *model.Workload, find Finder) {
	name := cmp.Or(w.Labels[queueLabel], w.PodLabels[queueLabel])
	if name == "" || w.PerNode {
		return
	}
	local, _ := theOnly[kueueObject](find, Key{Kind: localQueueKind, Namespace: w.Namespace, Name: name})
	queue, _ := theOnly[kueueObject](find, Key{Kind: clusterQueueKind, Name: local.clusterQueue})
	isLabelMisplaced := w.Kind == "Job" && w.Labels[queueLabel] == ""
	if queue.Name == "" || isLabelMisplaced {
		mayTakeAnyFlavor(w, find)
		return
	}
	for _, group := range queue.groups {
		asks := slices.ContainsFunc(w.Needs, func(need model.Need) bool {
			return slices.Contains(group.resources, need.Resource)
		})
		if asks || w.PartialRequests || w.UnknownKind || slices.Contains(group.resources, "pods") {
			added := assignFlavor(w, queue, group, find)
			if !asks {
				added = model.Addition{
					By: added.By, Tolerations: added.Tolerations, NodeSelector: added.NodeSelector, Uncertain: true,
				}
			}
			add(w, added)
		}
	}
}

// anyFlavor finds every flavor, for a workload whose queue cannot be followed.
type anyFlavor struct{ flavor kueueObject }

func (anyFlavor) Key() Key { return Key{Kind: "any " + flavorKind} }

func readFlavor(doc document.Document) []Companion {
	read := readKueue(doc)
	flavor, _ := read[0].(kueueObject)
	return append(read, anyFlavor{flavor})
}

func mayTakeAnyFlavor(w *model.Workload, find Finder) {
	for each := range found[anyFlavor](find, anyFlavor{}.Key()) {
		add(w, model.Addition{
			By:           each.flavor.Object,
			Tolerations:  each.flavor.tolerations,
			NodeSelector: each.flavor.labels,
			Uncertain:    true,
		})
	}
}

// assignFlavor returns what one group of a queue adds. Quota decides among several flavors, so the pod may get any of
// them.
func assignFlavor(w *model.Workload, queue kueueObject, group resourceGroup, find Finder) model.Addition {
	added := model.Addition{By: queue.Object}
	if w.Kind != "Job" {
		added.Doubts = []model.Doubt{{
			Kind:   doubtAdmission,
			Span:   queue.Span,
			Allows: model.Warning,
			Why:    "Kueue may not be set up to manage a " + w.Kind,
		}}
	}
	var usable []kueueObject
	refused := added
	for _, name := range group.flavors {
		flavor, _ := theOnly[kueueObject](find, Key{Kind: flavorKind, Name: name})
		if flavor.Name == "" {
			return model.Addition{
				By: queue.Object, Uncertain: true,
				Tolerations:  []model.Toleration{workloads.UnknownToleration(queue.Span)},
				NodeSelector: []model.Requirement{unknownEntry(queue.Span)},
			}
		}
		if why, help := flavor.refuses(w); why.Message == "" {
			usable = append(usable, flavor)
		} else if refused.Refusal.Message == "" {
			refused.By, refused.Refusal, refused.Help = flavor.Object, why, help
		}
	}
	switch len(usable) {
	case 0:
		if len(group.flavors) > 1 {
			refused.Refusal.Message += ", and none of " + strings.Join(group.flavors[1:], ", ") + " takes it either"
		}
		return refused
	case 1:
		added.By, added.NodeSelector, added.Tolerations = usable[0].Object, usable[0].labels, usable[0].tolerations
		return added
	}
	for _, flavor := range usable {
		added.Required = append(added.Required, model.Term{Expressions: flavor.labels, Span: flavor.Span})
		added.Tolerations = append(added.Tolerations, flavor.tolerations...)
	}
	if slices.ContainsFunc(usable, func(flavor kueueObject) bool { return len(flavor.labels) == 0 }) {
		added.Required = nil
	}
	return added
}

// refuses says why Kueue passes over a flavor for a workload, if that is proven, and what would mend it.
func (k kueueObject) refuses(w *model.Workload) (why model.Related, help string) {
	tolerations := slices.Concat(w.Tolerations, k.tolerations)
	for _, added := range w.Added {
		if !added.Late || w.Kind == "Pod" {
			tolerations = append(tolerations, added.Tolerations...)
		}
	}
	for _, taint := range k.taints {
		tolerated := slices.ContainsFunc(tolerations, func(t model.Toleration) bool {
			return placement.Tolerates(&t, &taint) != placement.No
		})
		repels := taint.Effect.Is(model.NoSchedule) || taint.Effect.Is(model.NoExecute)
		if !tolerated && taint.Known() && repels {
			why = model.Related{
				Span: taint.Anchor(), Message: "it does not tolerate " + taint.String() + " of " + k.Title(),
			}
			return why, "add the toleration " + placement.TolerationFor(&taint) + ", to it or to the flavor"
		}
	}
	if theirs, clashes := clash(w.NodeSelector, k.labels); clashes {
		why = model.Related{
			Span: theirs.Span, Message: "its nodeSelector conflicts with " + describe(theirs) + " of " + k.Title(),
		}
		return why, "remove that key from its nodeSelector, or send it to another queue"
	}
	return why, ""
}
