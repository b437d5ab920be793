package admission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	namespaceKind = "Namespace"
	schedulerKind = "Scheduler"

	defaultTolerations = "scheduler.alpha.kubernetes.io/defaultTolerations"
	pluginSelector     = "scheduler.alpha.kubernetes.io/node-selector"
	projectSelector    = "openshift.io/node-selector"

	doubtAdmission model.DoubtKind = "admission"
)

// NamespaceAnnotations are those that bear on pods.
var NamespaceAnnotations = []string{defaultTolerations, pluginSelector, projectSelector}

// namespace holds what admission reads of a Namespace.
type namespace struct {
	model.Object
	labels map[string]string
	// tolerations are given to its pods if an optional admission plug-in is on.
	tolerations []model.Toleration
	// annotation names the one that gives its pods a selector, if any does.
	annotation string
	selector   []model.Requirement
}

func (n namespace) Key() Key { return Key{Kind: namespaceKind, Name: n.Name} }

func (n namespace) at() model.Span { return n.Span }

func readNamespace(doc document.Document) []Companion {
	annotations := doc.Root.Get("metadata", "annotations")
	read := namespace{
		Object: doc.Object(),
		labels: doc.Root.Get("metadata", "labels").Strings(),
	}
	if written := annotations.Get(defaultTolerations); written.Present() {
		read.tolerations = []model.Toleration{workloads.UnknownToleration(written.Span)}
		if docs, failure := document.ParseEmbedded(written); failure == nil && len(docs) == 1 && docs[0].Root.Is(model.List) {
			read.tolerations = workloads.ReadTolerations(docs[0].Root.List())
		}
	}
	read.Namespace = ""
	// OpenShift leaves a namespace with the plug-in's annotation to the plug-in.
	for _, name := range []string{projectSelector, pluginSelector} {
		if annotations.Field(name) != nil {
			read.annotation, read.selector = name, parseSelector(annotations.Get(name))
		}
	}
	return []Companion{read}
}

// scheduler is OpenShift's config with a selector for the namespaces that state none.
type scheduler struct {
	model.Object
	selector []model.Requirement
}

func (scheduler) Key() Key { return Key{Kind: schedulerKind} }

func (s scheduler) at() model.Span { return s.Span }

func readScheduler(doc document.Document) []Companion {
	selector := parseSelector(doc.Root.Get("spec", "defaultNodeSelector"))
	if len(selector) == 0 || doc.Object().Name != "cluster" {
		return nil
	}
	return []Companion{scheduler{doc.Object(), selector}}
}

// parseSelector reads "a=b,c=d". Anything else is an entry that is not known.
func parseSelector(node *document.Node) []model.Requirement {
	text := node.Scalar()
	if text.Empty() {
		return nil
	}
	var entries []model.Requirement
	for pair := range strings.SplitSeq(text.Text, ",") {
		key, value, isPair := strings.Cut(pair, "=")
		if !isPair || !text.Known() {
			return []model.Requirement{unknownEntry(text.Span)}
		}
		part := func(part string) model.Value {
			return model.Value{Text: strings.TrimSpace(part), Type: model.String, Span: text.Span}
		}
		entries = append(entries, selectorEntry(part(key), part(value)))
	}
	return entries
}

// applyDefaultTolerations leaves open what the workload's Namespace may add.
func applyDefaultTolerations(w *model.Workload, find Finder) {
	for each := range found[namespace](find, namespaceKey(w)) {
		add(w, model.Addition{By: each.Object, Tolerations: each.tolerations, Late: true, Uncertain: true})
	}
}

func namespaceKey(w *model.Workload) Key {
	return Key{Kind: namespaceKind, Name: cmp.Or(w.Namespace, "default")}
}

// applyDefaultSelector adds the selector of the workload's Namespace, or else OpenShift's default.
func applyDefaultSelector(w *model.Workload, find Finder) {
	own, _ := theOnly[namespace](find, namespaceKey(w))
	if w.Namespace == "" { // it may be applied to any
		own = namespace{}
	}
	stated := false
	for each := range found[namespace](find, namespaceKey(w)) {
		stated = stated || each.annotation != ""
		added := model.Addition{
			By: each.Object, NodeSelector: each.selector, Uncertain: each.Span != own.Span,
			Help: "change the annotation " + each.annotation + " of its Namespace",
		}
		switch {
		case each.annotation != pluginSelector || allOn(w, model.AKS):
		case allOn(w, model.EKS) || allOn(w, model.GKE): // their users cannot switch the plug-in on
			added.Uncertain = true
		default:
			added.Doubts = []model.Doubt{{
				Kind:   doubtAdmission,
				Span:   each.Span,
				Allows: model.Warning,
				Why:    "the admission plug-in PodNodeSelector may be off",
			}}
		}
		addDefaultSelector(w, added)
	}
	if own.annotation != "" {
		return
	}
	only, _ := theOnly[scheduler](find, Key{Kind: schedulerKind})
	for each := range found[scheduler](find, Key{Kind: schedulerKind}) {
		addDefaultSelector(w, model.Addition{
			By: each.Object, NodeSelector: each.selector, Uncertain: stated || own.Name == "" || each.Span != only.Span,
			Help: "give its Namespace the annotation " + projectSelector + `: ""`,
			OptOut: model.Related{
				Span: own.Span, Message: own.Title() + " has no " + projectSelector + ", so the default applies",
			},
		})
	}
}

// addDefaultSelector refuses a pod that selects another value, as both plug-ins do.
func addDefaultSelector(w *model.Workload, added model.Addition) {
	if len(added.NodeSelector) == 0 {
		return
	}
	added.Late = true
	if theirs, clashes := clash(w.NodeSelector, added.NodeSelector); clashes && !added.Uncertain {
		added.Refusal = model.Related{
			Span:    theirs.Span,
			Message: "its nodeSelector conflicts with " + describe(theirs) + " of " + added.By.Title(),
		}
		added.Help = "remove that key from its nodeSelector, or " + added.Help
	}
	add(w, added)
}

func allOn(w *model.Workload, platform model.Platform) bool {
	return len(w.Tie.Clusters) > 0 && !slices.ContainsFunc(w.Tie.Clusters, func(cluster *model.Cluster) bool {
		return !slices.ContainsFunc(cluster.Pools, func(pool *model.Pool) bool { return pool.Platform == platform })
	})
}
