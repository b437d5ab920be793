package platform

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// GroupKey returns the label that names a Node's group, or "".
func GroupKey(labels map[string]model.Label) string {
	for i := range Table {
		for _, key := range Table[i].PoolKeys {
			if name, _ := labels[key].Single(); name != "" {
				return key
			}
		}
	}
	return ""
}

// GroupInAnnotations returns the group that a Node's annotations name, or "". Cluster API names a MachineSet after its
// MachineDeployment, and OpenShift a Machine after its MachineSet, each with one more part.
func GroupInAnnotations(annotations map[string]string) string {
	owner := annotations["cluster.x-k8s.io/owner-name"]
	if owner != "" && annotations["cluster.x-k8s.io/owner-kind"] != "MachineSet" {
		return owner
	}
	if _, machine, found := strings.Cut(annotations["machine.openshift.io/machine"], "/"); found {
		owner = machine
	}
	return owner[:max(0, strings.LastIndexByte(owner, '-'))]
}

// perNodeKey matches the platforms' labels that hold a machine's place in a network, or the release of its image.
var perNodeKey = regexp.MustCompile(`/(esxi-host|nodegroup-image|node-image-version|sourceLaunchTemplate\w+|version|` +
	`kernel-version\..*|system-os_release\..*|gfd\.timestamp|network-node-layer-\d|gce-topology-\w+|` +
	`initialized|registered)$|^plan\.upgrade\.cattle\.io/`)

var (
	idKey     = regexp.MustCompile(`(?i)\b(hostname|(instance|node|host|machine|vm)-?id)$`)
	address   = regexp.MustCompile(`(\d{1,3}[.-]){3}\d{1,3}`)
	machineID = regexp.MustCompile(`^i-[0-9a-f]{8,}$|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// HoldsAddress reports whether a label's value seems to hold an IP address.
func HoldsAddress(value string) bool { return address.MatchString(value) }

// IsOfOneNode reports whether a Node's label is likely to differ on the node that replaces it.
func IsOfOneNode(node *model.Pool, key string) bool {
	value, _ := node.Labels[key].Single()
	if value == "" || key == GroupKey(node.Labels) {
		return false
	}
	isItsName := node.IsNode() && value == node.Name
	isPlatforms := SetAtRunTime(key) && perNodeKey.MatchString(key)
	return isItsName || isPlatforms || idKey.MatchString(key) || HoldsAddress(value) || machineID.MatchString(value)
}

// IsZone reports whether a label names a node's zone.
func IsZone(key string) bool {
	key = CurrentKey(key)
	return IsTopology(key) && strings.Contains(key, "/zone")
}
