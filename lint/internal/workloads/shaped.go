package workloads

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// lookAlikes are the API groups whose tolerations and selectors are not a pod's: those of devices, seeds, clusters,
// a node's own settings, and patterns in policies.
var lookAlikes = []string{
	// Kubernetes and tools
	"apiextensions.k8s.io", "resource.k8s.io", "node.k8s.io", "kustomize.config.k8s.io", "taintlint",
	// Placement on clusters
	"gardener.cloud", "open-cluster-management.io", "karmada.io", "kubernetes-fleet.io", "kubefed.io",
	"kubeadmiral.io", "clusternet.io", "fleet.cattle.io",
	// Policies
	"kyverno.io", "gatekeeper.sh", "kubewarden.io", "admissionregistration.k8s.io",
	// Settings of nodes
	"sriovnetwork.openshift.io", "machineconfiguration.openshift.io", "performance.openshift.io", "nmstate.io",
	"cilium.io", "projectcalico.org", "metallb.io",
}

// HoldsTolerations reports whether a key of some values names a list of tolerations, as extraTolerations does.
func HoldsTolerations(key string) bool {
	if key == "clusterTolerations" {
		return false
	}
	return key == "tolerations" || strings.HasSuffix(key, "Tolerations")
}

// MentionsScheduling reports whether a text has a key that says where a pod runs.
func MentionsScheduling(chunk document.Chunk) bool {
	return chunk.Mentions("olerations", "nodeSelector", "nodeAffinity") && schedulingKey.Match(chunk.Text)
}

// podless are common kinds of the core group in which no pod is looked for. Another group's Service, such as Knative's,
// may hold one.
var podless = []string{"Secret", "Service"}

// schedulingKey allows for the quotes and escapes of a key in a string.
var schedulingKey = regexp.MustCompile(`(olerations|nodeSelector|nodeAffinity)(\\[nrt]?|["'\s])*:`)

func holdsNoPods(doc document.Document) bool {
	group := "." + doc.Group()
	isTest := doc.Root.Get("tests").Is(model.List) && doc.Root.Get("suite").Present()
	isPodless := doc.Group() == "" && slices.Contains(podless, doc.Kind)
	isSchema := doc.Kind == "CustomResourceDefinition" || strings.Contains(doc.Root.Str("$schema"), "json-schema.org")
	inDomain := func(domain string) bool { return strings.HasSuffix(group, "."+domain) }
	return isTest || isSchema || isPodless || slices.ContainsFunc(lookAlikes, inDomain)
}

// Reader finds the pods of a custom resource, a ConfigMap or some values.
type Reader struct {
	Shapes Shapes
	// Rendered is set for the values of a chart that gave its pods. They tell only of the pods that those will start.
	Rendered bool
	// SkipsStrings is set for a chart's output, whose strings are read in its values.
	SkipsStrings bool
}

// ReadShaped is Read with no config.
func ReadShaped(doc document.Document, owner model.Object) []*model.Workload {
	return Reader{}.Read(doc, owner)
}

// Read finds the maps that hold a pod's scheduling fields, and the pods of applications.
func (r Reader) Read(doc document.Document, owner model.Object) []*model.Workload {
	if holdsNoPods(doc) {
		return nil
	}
	if owner.Kind == "" && owner.Name == "" {
		owner.Name = path.Base(doc.File())
	}
	finder := shapeFinder{Reader: r, doc: doc, owner: owner}
	if doc.Is("", "ConfigMap") {
		finder.walkConfigMap()
		return finder.made
	}
	finder.walk(doc.Root, "", nil)
	if doc.Kind != "" {
		shareTolerations(finder.found)
	}
	return append(finder.found, finder.made...)
}

type shapeFinder struct {
	Reader
	// depth counts the strings around what is walked.
	depth int
	doc   document.Document
	owner model.Object
	// found holds the pods that were found by their shape, and made those that an application makes.
	found, made []*model.Workload
}

// walk visits a node at a path. above is the nearest map over it whose tolerations a chart may pass down, if any.
func (f *shapeFinder) walk(node *document.Node, at string, above *document.Node) {
	for i, item := range node.Items {
		f.walk(item, itemAt(at, i), above)
	}
	if node.Is(model.String) || node.Is(model.Hole) {
		f.walkString(node, at, above)
	}
	isSchema := node.Get("properties").Is(model.Map) && node.Str("type") == "object"
	if !node.Is(model.Map) || isSchema {
		return
	}
	if global := node.Get("global"); tolerationsIn(global) != nil { // an umbrella chart's values have a subchart's too
		above = document.NewMap(global.Span)
	}
	enabled := node.Get("enabled").Scalar()
	shape := f.Shapes.at(node, at)
	if shape == nil && !f.Rendered {
		var pods []pod
		pods, node = podWithStrays(node, at)
		f.addPods(pods)
	}
	if shape != nil && !f.isInOutput(shape) {
		node = shape.renamed(node)
		spec := cmp.Or(podSpecIn(node), document.NewMap(node.Span))
		f.add(spec, at, above != nil, enabled.Type == model.Bool && !enabled.True())
		f.found[len(f.found)-1].PerNode = shape.PerNode
	} else if spec := podSpecIn(node); spec != nil && !f.Rendered {
		// Whoever repeats the selector expects nothing to be passed down.
		own := spec.Get("nodeSelector").Strings()
		sameSelector := len(own) > 0 && maps.Equal(own, above.Get("nodeSelector").Strings())
		repeats := sameSelector && f.doc.Kind == "" && tolerationsIn(f.doc.Root.Get("global")) == nil
		f.add(spec, at, above != nil && !repeats, enabled.Type == model.Bool && !enabled.True())
		f.found[len(f.found)-1].InValues = !spec.Get("containers").Present()
		if spec.Get("tolerations") != nil {
			above = spec
		}
	} else if !f.Rendered {
		f.addPodTerms(node, at)
	}
	for _, field := range node.Fields {
		below := below(at, field.Key.Text)
		pods := f.podsOf(field.Key.Text, settings{
			doc: f.doc, owner: f.owner, parent: node, node: field.Value, at: below,
		})
		switch key := field.Key.Text; {
		case len(pods) > 0:
			f.addPods(pods)
		case key == "valuesContent" && !f.Rendered:
			docs, _ := document.ParseEmbedded(field.Value) // text that is no YAML holds no pod
			for _, doc := range docs {
				f.walk(doc.Root, below, above)
			}
		case key == "affinity" && wrapsScheduling(field.Value), mayHoldPods(key):
			f.walk(field.Value, below, above)
		}
	}
}

// isInOutput reports whether a shape's pods are read in the chart's output, and so not in its values.
func (r Reader) isInOutput(shape *Shape) bool { return r.Rendered && shape.Layout == Layout{} }

// wrapsScheduling reports whether an affinity holds a pod's other scheduling fields, as CloudNativePG's does.
func wrapsScheduling(affinity *document.Node) bool {
	return affinity.Get("nodeSelector") != nil || affinity.Get("tolerations") != nil
}

// mayHoldPods reports whether pods are looked for below a key.
func mayHoldPods(key string) bool {
	switch key {
	case "status", "managedFields", "openAPIV3Schema":
		return false
	}
	return !strings.HasSuffix(strings.ToLower(key), "affinity") && !HoldsTolerations(key)
}

// tolerationsIn joins the lists of a map that are shaped like tolerations. It returns nil if there are none.
func tolerationsIn(node *document.Node) *document.Node {
	var joined *document.Node
	for _, field := range node.Entries() {
		list := field.Value
		if !HoldsTolerations(field.Key.Text) || !list.Filled() || list.Empty() {
			continue
		}
		if docs, _ := document.ParseEmbedded(list); strings.Contains(list.Text, "\n") && len(docs) == 1 {
			list = docs[0].Root
		}
		if !slices.ContainsFunc(list.Items, isToleration) {
			list = document.NewList(list.Span, document.NewScalar(model.Hole, "", list.Span)) // the chart's own form
		}
		if joined == nil {
			joined = document.NewList(field.Key.Span)
		}
		joined.Items, joined.Partial = append(joined.Items, list.Items...), joined.Partial || list.Partial
	}
	// A list such as extraTolerations adds to others, which the chart holds.
	hasExtra := node.Get("extraTolerations").Filled() || node.Get("additionalTolerations").Filled()
	if joined != nil && hasExtra && node.Get("tolerations") == nil {
		joined.Partial = true
	}
	return joined
}

func isToleration(item *document.Node) bool {
	return slices.ContainsFunc(item.Fields, func(field document.Field) bool {
		return slices.Contains(tolerationFields, field.Key.Text)
	})
}

// isSetting reports whether a field shows that a nodeSelector has a chart's own form, and is no map of labels.
func isSetting(field document.Field) bool {
	isSwitch := field.Key.Text == "enabled" && field.Value.Is(model.Bool)
	return isSwitch || field.Value.Is(model.Map) || field.Value.Is(model.List)
}

func mayBeLabels(node *document.Node) bool {
	if node.Is(model.Hole) {
		return true
	}
	return node.Is(model.Map) && !slices.ContainsFunc(node.Fields, isSetting)
}

// podSpecIn returns a map with those scheduling fields of a node that have a pod's shape, or nil.
func podSpecIn(node *document.Node) *document.Node {
	spec := document.NewMap(model.Span{})
	spec.Open, spec.Conditional = node.Open, node.Conditional
	put := func(field document.Field) {
		spec.Fields = append(spec.Fields, field)
		if spec.Span.IsZero() {
			spec.Span = field.Key.Span
		}
	}
	selector, affinity := node.Field("nodeSelector"), node.Field("affinity")
	if selector != nil && selector.Value.Filled() && mayBeLabels(selector.Value) {
		put(*selector)
	}
	own := node.Get("affinity", "nodeAffinity")
	if affinity == nil { // as in Rook's placements
		affinity, own = node.Field("nodeAffinity"), node.Get("nodeAffinity")
	}
	hasTerms := own.Get(required).Present() || own.Get(preferred).Present()
	if affinity != nil && hasTerms && !wrapsScheduling(affinity.Value) {
		key := model.Value{Text: "affinity", Type: model.String, Span: affinity.Key.Span}
		put(document.Field{Key: key, Value: document.MapOf("nodeAffinity", own)})
	}
	if list := tolerationsIn(node); list != nil {
		field := document.Field{Key: model.Value{Text: "tolerations", Type: model.String, Span: list.Span}, Value: list}
		if written := node.Field("tolerations"); written != nil {
			field.Earlier = written.Earlier
		}
		put(field)
	}
	if len(spec.Fields) == 0 {
		return nil
	}
	for _, key := range []string{"runtimeClassName", "initContainers", "containers", "resources"} {
		if field := node.Field(key); field != nil {
			spec.Fields = append(spec.Fields, *field)
		}
	}
	return withPodTerms(spec, node)
}

// withPodTerms gives a spec the pod affinity and the spread of a node, where they have a pod's shape.
func withPodTerms(spec, node *document.Node) *document.Node {
	for _, kind := range []string{podAffinity, podAntiAffinity} {
		terms := cmp.Or(node.Get("affinity"), node).Get(kind)
		if terms.Get(required).Is(model.List) || terms.Get(preferred).Is(model.List) {
			spec = cmp.Or(spec, document.NewMap(terms.Span))
			affinity := cmp.Or(spec.Get("affinity"), document.NewMap(terms.Span))
			put(affinity, kind, terms)
			put(spec, "affinity", affinity)
		}
	}
	if list := node.Get(spreads); len(list.List()) > 0 {
		spec = cmp.Or(spec, document.NewMap(list.Span))
		put(spec, spreads, list)
	}
	return spec
}

// addPodTerms keeps the pod affinity and the spread of a map that says nothing of nodes, to check their validity.
func (f *shapeFinder) addPodTerms(node *document.Node, at string) {
	if spec := withPodTerms(nil, node); spec != nil {
		f.addPods([]pod{{spec: spec, at: at, adjust: func(w *model.Workload) {
			w.InValues = true
			w.MarkFragment()
		}}})
	}
}

func (f *shapeFinder) add(spec *document.Node, at string, inherits, disabled bool) {
	w := newWorkload(f.doc)
	w.Object, w.UnknownKind = f.owner, true
	w.Part = at
	if w.Kind == "" || w.Span.File != spec.Span.File || len(f.found) > 0 || f.doc.Kind == "" || f.depth > 0 {
		w.Span = spec.Span
	}
	readPodSpec(w, spec)
	keepCertain(w, f.doc, spec)
	if inherits && spec.Get("tolerations") == nil {
		w.Tolerations = append(w.Tolerations, UnknownToleration(spec.Span))
	}
	// A map that sets defaults for others is no pod, and a chart may take shapes of its own.
	if disabled || at == "global" || strings.HasSuffix(at, ".global") {
		w.MarkFragment()
	}
	w.Oddities = slices.DeleteFunc(w.Oddities, func(o model.Oddity) bool {
		return o.Kind == model.WrongShape && f.doc.Kind == ""
	})
	f.found = append(f.found, w)
}

func (f *shapeFinder) addPods(pods []pod) {
	for _, each := range pods {
		w := newWorkload(f.doc)
		w.Object, w.UnknownKind = f.owner, true
		w.Part, w.Span = each.at, each.spec.Span
		readPodSpec(w, each.spec)
		if shape := f.Shapes.at(each.spec, each.at); shape != nil {
			w.PerNode = shape.PerNode
		}
		if each.adjust != nil {
			each.adjust(w)
		}
		f.made = append(f.made, w)
	}
}
