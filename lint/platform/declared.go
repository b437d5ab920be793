package platform

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/spelling"
)

// This file says which labels a pool may declare.

var (
	kubernetesDomain = regexp.MustCompile(`^([^/]+\.)?(kubernetes|k8s)\.io/`)
	kubeletLabel     = regexp.MustCompile(`^([^/]+\.)?(kubelet|node)\.kubernetes\.io/|` +
		`^kubernetes\.io/(hostname|os|arch)$|^beta\.kubernetes\.io/(os|arch|instance-type)$|` +
		`^(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)$`)
)

// KubeletMaySet reports whether a kubelet starts with this key in --node-labels. See ValidateKubeletFlags in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/cmd/kubelet/app/options/options.go
func KubeletMaySet(key string) bool {
	return !kubernetesDomain.MatchString(key) || kubeletLabel.MatchString(key)
}

// KarpenterAWS is the API group and the label domain of Karpenter on AWS.
const KarpenterAWS = "karpenter.k8s.aws"

// KarpenterAWSHardware holds the names in that domain which describe an instance.
// https://github.com/aws/karpenter-provider-aws/blob/main/pkg/apis/v1/labels.go
var KarpenterAWSHardware = strings.Fields(`
	instance-category instance-family instance-generation instance-size instance-hypervisor instance-tenancy
	instance-cpu instance-cpu-manufacturer instance-cpu-sustained-clock-speed-mhz instance-memory instance-local-nvme
	instance-ebs-bandwidth instance-network-bandwidth instance-encryption-in-transit-supported instance-capability-flex
	instance-gpu-name instance-gpu-manufacturer instance-gpu-count instance-gpu-memory
	instance-accelerator-name instance-accelerator-manufacturer instance-accelerator-count nitro-sandbox
	capacity-reservation-id capacity-reservation-type capacity-reservation-interruptible
	placement-group-id placement-group-partition`)

// KarpenterAWSKeys returns all keys of that domain which a pool may use.
func KarpenterAWSKeys() []string {
	names := append([]string{"ec2nodeclass"}, KarpenterAWSHardware...)
	return list.Map(names, func(name string) string { return KarpenterAWS + "/" + name })
}

// otherNames are what clouds and kernels call the values of kubernetes.io/arch.
var otherNames = map[string]string{"x86_64": "amd64", "x86-64": "amd64", "x64": "amd64", "aarch64": "arm64"}

// MeantValue returns the value that nodes have for a label, if a text is a typo of it or another name for it.
func MeantValue(key, text string) (string, bool) {
	values := ValuesOf(key)
	isMeant := func(value string) bool { return otherNames[text] == value || spelling.Typo(value, text) }
	at := slices.IndexFunc(values, isMeant)
	if at < 0 || slices.Contains(values, text) {
		return "", false
	}
	return values[at], true
}
