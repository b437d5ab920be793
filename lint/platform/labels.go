package platform

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Keys is a set of label keys: whole keys, and prefixes with their subdomains.
type Keys struct{ names, domains []string }

func names(keys ...string) Keys { return Keys{names: keys} }

func domains(prefixes ...string) Keys { return Keys{domains: prefixes} }

func (k Keys) and(other Keys) Keys {
	return Keys{slices.Concat(k.names, other.names), slices.Concat(k.domains, other.domains)}
}

// Has reports whether a key is in the set.
func (k Keys) Has(key string) bool {
	if slices.Contains(k.names, key) {
		return true
	}
	prefix, _, found := strings.Cut(key, "/")
	return found && slices.ContainsFunc(k.domains, func(domain string) bool {
		rest, under := strings.CutSuffix(prefix, domain)
		isWholePart := rest == "" || strings.HasSuffix(rest, ".")
		return under && isWholePart
	})
}

// KubeletLabels are those that a kubelet may set on its own node.
var KubeletLabels = Keys{
	names:   []string{corev1.LabelHostname, corev1.LabelOSStable, corev1.LabelArchStable},
	domains: []string{"topology.kubernetes.io", "beta.kubernetes.io", "node.kubernetes.io", "kubelet.kubernetes.io"},
}

var kubeletValues = map[string][]string{
	corev1.LabelOSStable:   {"linux", "windows"},
	corev1.LabelArchStable: {"amd64", "arm64", "arm", "ppc64", "ppc64le", "s390x", "riscv64"},
}

// agentLabels are set by people and by agents, on any platform. Those of node-feature-discovery are under a domain of
// KubeletLabels, those of system-upgrade-controller under Rancher's, and Rook's start with "topology.".
var agentLabels = Keys{
	names: []string{
		"agentpool", "accelerator", "storageprofile", "storagetier", "kubernetes.io/role", "k8s.io/cloud-provider-aws",
		"sysbox-runtime", "crio-runtime", "kube-ovn/role", "projectcalico.org/ds-ready",
		"aws.amazon.com/neuron.present", "cluster.x-k8s.io/interruptible",
	},
	domains: []string{
		"node-role.kubernetes.io", "node-restriction.kubernetes.io",
		// Devices.
		"nvidia.com", "mellanox.com", "amd.com", "gpu.intel.com", "habana.ai",
		// Storage.
		"longhorn.io", "openebs.io", "linbit.com", "piraeus.io", "directpv.min.io", "dellemc.com", "portworx.io",
		// Networks.
		"kube-vip.io", "k8s.ovn.org", "ovn.kubernetes.io", "submariner.io",
		// Runtimes.
		"kubevirt.io", "katacontainers.io", "kwasm.sh",
		// Updaters.
		"bottlerocket.aws", "flatcar-linux.net",
		// Autoscalers and cloud controllers.
		"spotinst.io", "spot.io", "cast.ai", "hetzner.cloud", "exoscale.net", "openstack.org",
		"cloudprovider.kubernetes.io", "sagemaker.amazonaws.com",
		// Distributions.
		"openshift.io", "k3s.io", "rke2.io", "k0sproject.io", "microk8s.io", "minikube.k8s.io",
	},
}

// SetAtRunTime reports whether a kubelet, a platform or a controller may set the label on a running node.
func SetAtRunTime(key string) bool {
	ofStorage := IsTopology(key) || isCSIKey(key)
	return ofStorage || KubeletLabels.Has(key) || agentLabels.Has(key) || platformLabels.Has(key)
}

// isCSIKey holds for a key under the name of a CSI driver, whose topology the kubelet copies to its node.
func isCSIKey(key string) bool {
	domain, _, found := strings.Cut(key, "/")
	if !found || !strings.Contains(domain, "csi") {
		return false
	}
	return slices.Contains(strings.FieldsFunc(domain, func(r rune) bool { return r == '.' || r == '-' }), "csi")
}

// serverlessLabels are only on the nodes that stand for Fargate or a virtual kubelet.
var serverlessLabels = map[string]string{
	"eks.amazonaws.com/compute-type": "fargate", "type": "virtual-kubelet", "kubernetes.io/role": "virtual-kubelet",
}

// MarksServerless reports whether a label shows a node that belongs to no pool.
func MarksServerless(key, value string) bool { return value != "" && serverlessLabels[key] == value }

// IsTopology reports whether a label says where a node is.
func IsTopology(key string) bool { return strings.HasPrefix(key, "topology.") }

// DescribesMachine reports whether a cloud sets a label from a node's machine, so that many pools may share it.
func DescribesMachine(key string) bool {
	key = CurrentKey(key)
	ofCloud := ManagedOwner(key) != "" || strings.HasPrefix(key, "karpenter.sh/")
	if ofCloud {
		return !slices.Contains(PoolKeys, key)
	}
	return key == corev1.LabelInstanceTypeStable || IsTopology(key)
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
