package pools

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var nodeFormat = poolspec.Format{
	Name: "node", Consumer: poolspec.APIServer, Groups: []string{""}, Kinds: []string{"Node"}, Read: readNode,
}

func readNode(r *poolspec.Reading) {
	d := r.ObjectPool()
	d.Type = model.TypedNode
	if r.Root.At("metadata.uid").Present() || r.Root.Get("status").Present() {
		d.Type = model.LiveNode
	}
	r.Declaration.Whole = true
	d.ReadLabels(r.Root.At("metadata.labels"))
	d.InferPlatform()
	nodeSize(d, r.Root.Get("status", "allocatable"))
	d.ReadTaints(r.Root.Get("spec"), "taints", poolspec.KubernetesTaints)
	d.FindStrayTaints(r.Root, "spec.taints")
	// The scheduler treats a cordoned node as tainted, whether or not the taint is there yet.
	if cordon := r.Root.At("spec.unschedulable").Scalar(); cordon.True() {
		taint := d.ImpliedTaint("Kubernetes", corev1.TaintNodeUnschedulable, "", model.NoSchedule, cordon.Span)
		taint.Transient = true
		d.AddTaint(taint)
	}
	ofKarpenter := d.Labels[platform.KarpenterPoolKey].Own || d.Labels[platform.ProvisionerKey].Own
	if d.Type == model.LiveNode && ofKarpenter {
		r.Declaration.RunsKarpenter = true
	}
	d.Size.Resizable = isReplaceable(r.Root)
	d.Group, _ = d.Labels[platform.GroupKey(d.Labels)].Single()
	d.Group = cmp.Or(d.Group, platform.GroupInAnnotations(r.Root.At("metadata.annotations").Strings()))
	if platform.MayScale(d.Pool) {
		disownSharedLabels(d)
	}
}

var (
	// localProviders give a provider ID to machines that they cannot start.
	localProviders = []string{"", "k3s", "rke2", "kind", "talos"}
	// scalerAnnotations are the prefixes of what an autoscaler or a machine controller writes on its nodes.
	scalerAnnotations = []string{"cluster-autoscaler.kubernetes.io", "cluster.x-k8s.io", "machine.openshift.io"}
)

// isReplaceable reports whether a Node shows, other than by its labels, that a cloud or a controller started it.
func isReplaceable(node *document.Node) bool {
	if provider, _, _ := strings.Cut(node.Str("spec.providerID"), "://"); !slices.Contains(localProviders, provider) {
		return true
	}
	for _, annotation := range node.At("metadata.annotations").Entries() {
		if prefix, _, _ := strings.Cut(annotation.Key.Text, "/"); slices.Contains(scalerAnnotations, prefix) {
			return true
		}
	}
	return slices.ContainsFunc(node.At("spec.taints").List(), func(taint *document.Node) bool {
		return strings.HasSuffix(taint.Str("key"), "ClusterAutoscaler")
	})
}

// disownSharedLabels handles what the platform says of a Node's machine, which a pool without nodes may have too.
func disownSharedLabels(d *poolspec.Draft) {
	for key, label := range d.Labels {
		if platform.DescribesMachine(key) {
			label.Own = false
			d.Labels[key] = label
		}
	}
}

// OnlyPatch reports whether pools are Nodes that were written to set only labels, or only taints, on some machines.
func OnlyPatch(all []*model.Pool) bool {
	var hasLabels, hasTaints bool
	for _, pool := range all {
		if _, hasHostname := pool.Labels[corev1.LabelHostname]; hasHostname || pool.Type != model.TypedNode {
			return false
		}
		hasLabels, hasTaints = hasLabels || len(pool.Labels) > 0, hasTaints || len(pool.Taints) > 0
	}
	return !hasLabels || !hasTaints
}

// nodeSize records what a Node offers to pods. That names every GPU that a pod can get there.
func nodeSize(d *poolspec.Draft, allocatable *document.Node) {
	amounts, isWhole := model.Resources{}, !allocatable.Incomplete()
	for _, field := range allocatable.Entries() {
		amount, valid := requests.Parse(field.Value.Scalar())
		if valid {
			amounts[field.Key.Text] = amount
		}
		isWhole = isWhole && valid
	}
	if len(amounts) > 0 {
		machine := Allocatable("", amounts)
		machine.GPUsKnown = machine.GPUsKnown && isWhole
		d.Size.Machines, d.Size.Listed, d.Size.Span = []*model.Machine{machine}, true, allocatable.Span
	}
}

// Allocatable returns a machine that is known to offer exactly so much to pods. Its type may be "".
func Allocatable(machineType string, amounts model.Resources) *model.Machine {
	machine := machines.Stated(machineType, amounts)
	machine.Allocatable, machine.Exact = amounts, true
	return machine
}
