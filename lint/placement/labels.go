package placement

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// keyFamily is a set of label keys: whole keys, and prefixes with their subdomains.
type keyFamily struct {
	keys    []string
	domains []string
}

var kubeletLabels = keyFamily{
	keys: []string{"kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch"},
	domains: []string{
		"topology.kubernetes.io", "beta.kubernetes.io", "node.kubernetes.io", "kubelet.kubernetes.io",
	},
}

// runTimeLabels are set by people, controllers and platforms, so a spec that omits one proves nothing.
var runTimeLabels = keyFamily{
	keys: []string{"agentpool", "accelerator", "storageprofile", "storagetier", "kubernetes.io/role", "k8s.io/cloud-provider-aws"},
	domains: []string{
		"node-role.kubernetes.io", "node-restriction.kubernetes.io", "nvidia.com",
		"eks.amazonaws.com", "karpenter.sh", "karpenter.k8s.aws", "alpha.eksctl.io", "vpc.amazonaws.com",
		"cloud.google.com", "gke.io", "kubernetes.azure.com", "karpenter.azure.com",
		"kops.k8s.io", "gardener.cloud", "extensions.talos.dev", "machine.openshift.io", "node.openshift.io", "cattle.io",
		"doks.digitalocean.com", "k8s.scaleway.com", "lke.linode.com", "k8s.ovh.net", "yandex.cloud", "civo.com", "oraclecloud.com",
		"kubevirt.io", "gpu.intel.com", "amd.com", "longhorn.io", "openebs.io", "katacontainers.io",
	},
}

func (f keyFamily) has(key string) bool {
	if slices.Contains(f.keys, key) {
		return true
	}
	prefix, _, found := strings.Cut(key, "/")
	return found && slices.ContainsFunc(f.domains, func(domain string) bool {
		rest, under := strings.CutSuffix(prefix, domain)
		return under && (rest == "" || strings.HasSuffix(rest, "."))
	})
}

// SetAtRunTime reports whether a kubelet, a platform or a controller may set the label on a running node.
func SetAtRunTime(key string) bool {
	return kubeletLabels.has(key) || runTimeLabels.has(key) || strings.HasPrefix(key, "topology.")
}

// DescribesMachine reports whether a cloud sets a label from a node's machine, so that many pools may share it.
func DescribesMachine(key string) bool {
	key = CurrentKey(key)
	for _, family := range cloudLabels {
		if family.has(key) {
			return true
		}
	}
	return key == "node.kubernetes.io/instance-type" || strings.HasPrefix(key, "topology.") || strings.HasPrefix(key, "karpenter.sh/")
}

// currentKeys maps the old labels that nodes still carry to their twins.
var currentKeys = map[string]string{
	"beta.kubernetes.io/os":                    "kubernetes.io/os",
	"beta.kubernetes.io/arch":                  "kubernetes.io/arch",
	"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
	"failure-domain.beta.kubernetes.io/zone":   "topology.kubernetes.io/zone",
	"failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
}

// CurrentKey returns today's name of a label key.
func CurrentKey(key string) string {
	if current, old := currentKeys[key]; old {
		return current
	}
	return key
}

// LabelOf returns what is known of one label on a pool's nodes, whether the pool mentions it or not.
// An entry "prefix/*" or "prefix/word-*" of the pool's labels stands for all keys with that prefix.
func LabelOf(pool *model.Pool, key string) model.Label {
	if label, found := pool.Labels[key]; found {
		return label
	}
	unknown := pool.PartialLabels
	switch pool.Type {
	case model.LiveNode:
	case model.TypedNode:
		if key == "kubernetes.io/hostname" && !unknown { // some clouds give a node another name than its host's
			return model.Label{State: model.LabelListed, Values: []string{pool.Name}, Own: true, Presumed: true, Span: pool.Span}
		}
		unknown = unknown || kubeletLabels.has(key)
	case model.Spec:
		if label, found := pool.Labels[CurrentKey(key)]; found {
			return label
		}
		if label, found := labelByPrefix(pool, key); found {
			return label
		}
		unknown = unknown || SetAtRunTime(key) && !ofAnotherCloud(pool.Platform, key)
	}
	if unknown {
		return model.Label{State: model.LabelUnknown, Span: pool.Span}
	}
	return model.Label{Span: pool.Span}
}

// labelByPrefix returns the longest entry with a wildcard that covers a key.
func labelByPrefix(pool *model.Pool, key string) (model.Label, bool) {
	slash := strings.IndexByte(key, '/')
	for end := len(key) - 1; slash > 0 && end >= slash; end-- {
		if key[end] != '-' && end != slash {
			continue
		}
		if label, found := pool.Labels[key[:end+1]+"*"]; found {
			return label, true
		}
	}
	return model.Label{}, false
}

// cloudLabels are set only on the nodes of one cloud.
var cloudLabels = map[model.Platform]keyFamily{
	model.EKS: {domains: []string{"eks.amazonaws.com", "karpenter.k8s.aws", "alpha.eksctl.io", "vpc.amazonaws.com"}},
	model.GKE: {domains: []string{"cloud.google.com", "gke.io"}},
	model.AKS: {domains: []string{"kubernetes.azure.com", "karpenter.azure.com"}},
}

func ofAnotherCloud(platform model.Platform, key string) bool {
	if _, isCloud := cloudLabels[platform]; !isCloud {
		return false
	}
	for owner, family := range cloudLabels {
		if family.has(key) {
			return owner != platform
		}
	}
	return false
}
