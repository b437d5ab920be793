// Package platform knows what clouds, distributions and autoscalers put on their nodes. Pools, placement and rules
// all read its one table, so a new platform is one row. It also knows Kubernetes' own label and taint keys.
package platform

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// The labels whose value is the name of a node's pool.
const (
	EKSGroupKey      = "eks.amazonaws.com/nodegroup"
	EksctlGroupKey   = "alpha.eksctl.io/nodegroup-name"
	KarpenterPoolKey = "karpenter.sh/nodepool"
	ProvisionerKey   = "karpenter.sh/provisioner-name"
	GKEPoolKey       = "cloud.google.com/gke-nodepool"
	ComputeClassKey  = "cloud.google.com/compute-class"
	AKSPoolKey       = "kubernetes.azure.com/agentpool"
	GardenerPoolKey  = "worker.gardener.cloud/pool"
	KOpsGroupKey     = "kops.k8s.io/instancegroup"
	DOKSPoolKey      = "doks.digitalocean.com/node-pool"
	hetznerGroupKey  = "hcloud/node-group"
	ScalewayPoolKey  = "k8s.scaleway.com/pool-name"
)

// AnyValue is the pattern for a label whose value the files do not tell.
const AnyValue = "*"

// Row describes one platform.
type Row struct {
	Name string
	// Platform is set where a pool records it. A label in one of the domains of MarkedBy shows it.
	Platform model.Platform
	MarkedBy []string
	// PoolKeys are the labels that hold the name of a node's pool, the preferred one first.
	PoolKeys []string
	// OnlyOnOwnPools is set when no other platform's pool can have those labels.
	OnlyOnOwnPools bool
	// Labels are those that it sets on running nodes, so a spec that omits one proves nothing.
	Labels Keys
	// Values holds all values of the labels that only it sets.
	Values map[string][]string
	// Always holds the labels that all of its nodes have, each with its value or with AnyValue.
	Always map[string]string
	// Managed is set on a cloud's own service, whose Labels no other such service sets.
	Managed bool
	// Scales is set when it can start nodes. They then have one of its Labels or ScalerLabels.
	Scales       bool
	ScalerLabels Keys
}

// Table holds all platforms. One that runs on top of others comes before them.
var Table = []Row{
	// https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/apis/v1/labels.go
	{
		Name: "Karpenter", Scales: true,
		PoolKeys: []string{KarpenterPoolKey, ProvisionerKey}, OnlyOnOwnPools: true,
		Labels: domains("karpenter.sh"),
		Values: map[string][]string{"karpenter.sh/capacity-type": {"spot", "on-demand", "reserved"}},
	},
	{
		Name: "EKS", Managed: true, Scales: true,
		Platform: model.EKS, MarkedBy: []string{"eks.amazonaws.com", "alpha.eksctl.io"},
		PoolKeys: []string{EKSGroupKey, EksctlGroupKey}, OnlyOnOwnPools: true,
		Labels: domains("eks.amazonaws.com", "karpenter.k8s.aws", "alpha.eksctl.io", "vpc.amazonaws.com"),
		Values: map[string][]string{
			"eks.amazonaws.com/capacityType": {"SPOT", "ON_DEMAND", "CAPACITY_BLOCK"},
			"eks.amazonaws.com/compute-type": {"auto", "ec2", "fargate", "hybrid"},
		},
	},
	{
		Name: "GKE", Managed: true, Scales: true,
		Platform: model.GKE, MarkedBy: []string{"cloud.google.com"},
		PoolKeys: []string{GKEPoolKey, ComputeClassKey}, OnlyOnOwnPools: true,
		Labels: domains("cloud.google.com", "gke.io"),
		Values: map[string][]string{
			"cloud.google.com/gke-spot": {"true"}, "cloud.google.com/gke-preemptible": {"true"},
			"cloud.google.com/gke-provisioning": {"standard", "spot", "preemptible"},
		},
		Always: map[string]string{
			"cloud.google.com/gke-container-runtime": "containerd", "cloud.google.com/gke-os-distribution": AnyValue,
			"cloud.google.com/gke-boot-disk": AnyValue, "cloud.google.com/machine-family": AnyValue,
		},
	},
	// https://github.com/MicrosoftDocs/azure-aks-docs/blob/22cae15294dc/articles/aks/use-labels.md
	{
		Name: "AKS", Managed: true, Scales: true,
		Platform: model.AKS, MarkedBy: []string{"kubernetes.azure.com"},
		PoolKeys: []string{AKSPoolKey, "agentpool"}, OnlyOnOwnPools: true,
		Labels: domains("kubernetes.azure.com", "karpenter.azure.com"), ScalerLabels: names("agentpool"),
		Values: map[string][]string{
			"kubernetes.azure.com/mode":             {"system", "user"},
			"kubernetes.azure.com/scalesetpriority": {"spot", "regular"},
			"kubernetes.azure.com/priority":         {"spot", "regular"},
			"kubernetes.azure.com/role":             {"agent"},
		},
		Always: map[string]string{"kubernetes.azure.com/role": "agent", "kubernetes.azure.com/cluster": AnyValue},
	},
	{
		Name: "kOps", Scales: true,
		Platform: model.KOps, MarkedBy: []string{"kops.k8s.io"},
		PoolKeys: []string{KOpsGroupKey}, Labels: domains("kops.k8s.io"),
	},
	{
		Name: "Gardener", Scales: true,
		PoolKeys: []string{GardenerPoolKey}, OnlyOnOwnPools: true, Labels: domains("gardener.cloud"),
	},
	{Name: "DigitalOcean", Scales: true, PoolKeys: []string{DOKSPoolKey}, Labels: domains("doks.digitalocean.com")},
	{Name: "Scaleway", Scales: true, PoolKeys: []string{ScalewayPoolKey}, Labels: domains("k8s.scaleway.com")},
	{Name: "Linode", Scales: true, PoolKeys: []string{"lke.linode.com/pool-id"}, Labels: domains("lke.linode.com")},
	{Name: "OVHcloud", Scales: true, Labels: domains("k8s.ovh.net"), ScalerLabels: names("nodepool")},
	{Name: "Yandex Cloud", Scales: true, Labels: domains("yandex.cloud")},
	{Name: "Civo", Scales: true, Labels: domains("civo.com")},
	{Name: "Oracle Cloud", Scales: true, Labels: domains("oraclecloud.com")},
	{Name: "Vultr", Scales: true, Labels: domains("vke.vultr.com")},
	{Name: "Alibaba Cloud", Scales: true, Labels: domains("alibabacloud.com")},
	{Name: "IBM Cloud", Scales: true, Labels: domains("ibm-cloud.kubernetes.io")},
	{Name: "Hetzner", Scales: true, PoolKeys: []string{hetznerGroupKey}, Labels: names(hetznerGroupKey)},
	{Name: "Cluster API", Scales: true, ScalerLabels: domains("cluster.x-k8s.io")},
	{
		Name: "OpenShift", Scales: true,
		PoolKeys: []string{"hypershift.openshift.io/nodePool"},
		Labels:   domains("machine.openshift.io", "node.openshift.io", "hypershift.openshift.io"),
	},
	{Name: "Rancher", Labels: domains("cattle.io")},
	{Name: "Talos", Labels: domains("extensions.talos.dev")},
}

// These gather the table's columns, since every label of every node is looked up in them.
var (
	// PoolKeys are the labels that name a pool, and are absent from the pools of other platforms.
	PoolKeys                     []string
	platformLabels, scalerLabels Keys
)

func init() {
	for _, row := range Table {
		if row.OnlyOnOwnPools {
			PoolKeys = append(PoolKeys, row.PoolKeys...)
		}
		platformLabels = platformLabels.and(row.Labels)
		if row.Scales {
			scalerLabels = scalerLabels.and(row.Labels).and(row.ScalerLabels)
		}
	}
}

// IsManaged reports whether a platform is a cloud's own service.
func IsManaged(platform model.Platform) bool {
	return slices.ContainsFunc(Table, func(row Row) bool { return row.Managed && row.Platform == platform })
}

// ManagedOwner returns the cloud's service that alone sets a label, or "".
func ManagedOwner(key string) model.Platform {
	for i := range Table {
		if Table[i].Managed && Table[i].Labels.Has(key) {
			return Table[i].Platform
		}
	}
	return ""
}

// AlwaysSets returns the value that a platform gives a label on all of its nodes, or "".
func AlwaysSets(platform model.Platform, key string) string {
	for i := range Table {
		if value, found := Table[i].Always[key]; found && Table[i].Platform == platform {
			return value
		}
	}
	return ""
}

// MarkedBy returns the platform that a label in a domain shows, or "".
func MarkedBy(domain string) model.Platform {
	for i := range Table {
		if slices.Contains(Table[i].MarkedBy, domain) {
			return Table[i].Platform
		}
	}
	return ""
}

// ValuesOf returns all values of a label that only a kubelet or a platform sets, or nil for any other label.
func ValuesOf(key string) []string {
	key = CurrentKey(key)
	for i := range Table {
		if values, found := Table[i].Values[key]; found {
			return values
		}
	}
	return kubeletValues[key]
}

// MayScale reports whether a Node belongs to a pool that may get more nodes, in other zones too.
func MayScale(node *model.Pool) bool {
	if node.Type == model.NodeGroup || node.Platform != "" || node.PartialLabels || node.Size.Resizable {
		return true
	}
	for key, label := range node.Labels {
		if label.State != model.LabelListed {
			continue
		}
		if label.NamesPool || scalerLabels.Has(key) {
			return true
		}
	}
	return false
}
