package pools

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

var kubeadmFormats = []poolspec.Format{
	{
		Name: "kubeadm", Consumer: "kubeadm", Groups: []string{"kubeadm.k8s.io"},
		Kinds: []string{"InitConfiguration", "JoinConfiguration", "ClusterConfiguration"},
		Read:  readKubeadm,
	},
	{
		Name: "kind", Consumer: "kubeadm", Groups: []string{"kind.x-k8s.io"}, Kinds: []string{"Cluster"},
		Read: readKind,
	},
}

func readKubeadm(r *poolspec.Reading) {
	if r.Kind == "ClusterConfiguration" {
		return
	}
	r.Declaration.Cluster = r.InSameFile("ClusterConfiguration").Str("clusterName")
	registration := r.Root.Get("nodeRegistration")
	d := r.NewPool(registration.Get("name").Scalar(), r.FileStem())
	d.NamedNode(registration.Get("name").Scalar())
	register(d, registration, r.Kind == "InitConfiguration" || r.Root.Get("controlPlane").Present())
}

// register reads kubeadm's nodeRegistration. On the control plane, a list of taints replaces the default one.
func register(d *poolspec.Draft, registration *document.Node, controlPlane bool) {
	d.ReadTaints(registration, "taints", poolspec.KubernetesTaints)
	arguments := registration.Get("kubeletExtraArgs")
	d.KubeletArguments(arguments)
	for _, argument := range arguments.List() {
		d.KubeletFlag(argument.Str("name"), argument.Get("value"))
	}
	if controlPlane {
		d.AddControlPlane("kubeadm", registration.Scalar().Span, !registration.Get("taints").Present())
	}
}

// https://github.com/kubernetes-sigs/kind/blob/main/pkg/apis/config/v1alpha4/types.go
func readKind(r *poolspec.Reading) {
	r.Declaration.Cluster = cmp.Or(r.Root.Str("name"), "kind")
	r.Declaration.Whole, r.Declaration.ForTests = true, true
	nodes := r.Root.Get("nodes")
	if !nodes.Filled() {
		nodes = document.NewList(r.Root.Span, document.NewMap(r.Root.Span))
	}
	counts := map[string]int{}
	r.EachOf(nodes, func(node *document.Node) {
		role := cmp.Or(node.Str("role"), "control-plane")
		name, patched := r.Declaration.Cluster+"-"+role, "JoinConfiguration"
		counts[role]++
		if counts[role] > 1 {
			name += strconv.Itoa(counts[role])
		} else if role == "control-plane" {
			patched = "InitConfiguration"
		}
		hostname := model.Value{Text: name, Type: model.String, Span: node.Span}
		d := r.NewPool(hostname)
		d.NamedNode(hostname)
		patchesAt := func(key string) []*document.Node {
			return slices.Concat(r.Root.Get(key).List(), node.Get(key).List())
		}
		d.ReadLabels(node.Get("labels"))
		var registration *document.Node
		for _, patch := range patchesAt("kubeadmConfigPatches") {
			for _, doc := range d.Embedded(patch) {
				if next := doc.Root.Get("nodeRegistration"); doc.Kind == patched && next.Is(model.Map) {
					arguments := document.Overlay(registration.Get("kubeletExtraArgs"), next.Get("kubeletExtraArgs"))
					registration = document.Overlay(registration, next).Copy()
					if arguments.Is(model.Map) && !next.Get("kubeletExtraArgs").Is(model.List) {
						registration.Put(model.Literal("kubeletExtraArgs"), arguments)
					}
				}
			}
		}
		for _, patch := range patchesAt("kubeadmConfigPatchesJSON6902") {
			if strings.Contains(patch.Get("patch").Scalar().Text, "nodeRegistration") {
				d.UnknownBecause(patch.Span, "a JSON patch changes them", model.Advice("write the patch as a merge"))
			}
		}
		register(d, registration, role == "control-plane")
		d.WithoutZones()
		if len(nodes.Items) == 1 {
			d.Taints = slices.DeleteFunc(d.Taints,
				func(t model.Taint) bool { return t.Key.Is(poolspec.ControlPlaneKey) })
		}
	})
}
