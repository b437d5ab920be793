package snapshot

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const statusName = "cluster-autoscaler-status"

// groupStatus is a part of the status in YAML, which the cluster autoscaler writes since its text format.
// https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/clusterstate/api/types.go
type groupStatus struct{ CloudProviderTarget, MinSize, MaxSize int }

var groupInText = regexp.MustCompile(
	`Name: +(\S+)\s+Health: .*cloudProviderTarget=(\d+) \(minSize=(\d+), maxSize=(\d+)\)`)

func (o *Observation) addStatus(config *corev1.ConfigMap) {
	if config.Name != statusName {
		return
	}
	text, groups := config.Data["status"], map[string]groupStatus{}
	var status struct {
		NodeGroups []struct {
			Name   string
			Health groupStatus
		}
	}
	_ = yaml.Unmarshal([]byte(text), &status) // the text format is no YAML
	for _, group := range status.NodeGroups {
		groups[path.Base(group.Name)] = group.Health
	}
	for _, match := range groupInText.FindAllStringSubmatch(text, -1) {
		number := func(at int) int {
			n, _ := strconv.Atoi(match[at]) // it is all digits
			return n
		}
		groups[path.Base(match[1])] = groupStatus{number(2), number(3), number(4)}
	}
	// An autoscaler that is starting lists no group yet, which does not say that there is none.
	isUnknownFormat := len(groups) == 0 && !strings.Contains(text, "Health")
	if isUnknownFormat || strings.Contains(text, "Initializing") {
		o.isStatusUnread = true
		return
	}
	maps.Copy(groups, o.groups) // a cluster may have several autoscalers
	o.groups = groups
}

// mayHaveAutoscaler reports whether one may run, though its status was not seen.
func (o *Observation) mayHaveAutoscaler() bool {
	for _, set := range o.podSets {
		if strings.Contains(set.Controller.Name, "cluster-autoscaler") {
			return true
		}
	}
	for _, node := range o.nodes {
		// GKE and AKS run theirs out of sight.
		isHidden := node.Labels[platform.GKEPoolKey]+node.Labels[platform.AKSPoolKey] != ""
		if o.isDump && isHidden {
			return true
		}
	}
	return o.isDump && len(o.pods) == 0 && len(o.passing) > 0
}

// groupNames take a pool's name out of the name that each provider gives its group. Cluster API and OpenShift use the
// pool's own name.
var groupNames = []*regexp.Regexp{
	regexp.MustCompile(`^eks-(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`),
	regexp.MustCompile(`^eksctl-.+-nodegroup-(.+)-NodeGroup-\w+$`),
	regexp.MustCompile(`^aks-([a-z0-9]+)-\d+-vms+$`),
	regexp.MustCompile(`^aks([a-z0-9]{1,6})$`), // Windows
	gkeName,
	regexp.MustCompile(`^([^.]+)\.`), // kOps
	regexp.MustCompile(`^(?:eks-)?(.+?)-[0-9a-f]{4,}$`),
}

// gkeName matches a group and its nodes. Its stem is the names of the cluster and the pool, each of which may be cut.
var gkeName = regexp.MustCompile(`^gk[e3]-(.+)-[0-9a-f]{8}-\w{3,4}$`)

// scalingGroups matches the autoscaler's groups with the pools that have nodes, and with those of the last file.
func (o *Observation) scalingGroups(poolOf map[string]*model.Pool, last *File) (groups []scalingGroup) {
	known, byStem, earlier := map[string]string{}, map[string]string{}, map[string]scalingGroup{}
	for _, each := range last.Pools {
		known[each.Name] = each.Name
	}
	for _, each := range last.ScalingGroups {
		earlier[each.Name] = each
	}
	for _, node := range slices.Sorted(maps.Keys(poolOf)) {
		name := poolOf[node].Name
		known[name] = name
		if match := gkeName.FindStringSubmatch(node); match != nil {
			byStem[match[1]] = name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.groups)) {
		status, guess := o.groups[name], name
		for _, pattern := range slices.Backward(groupNames) {
			if match := pattern.FindStringSubmatch(name); match != nil {
				guess = match[1]
			}
		}
		pool := cmp.Or(known[name], byStem[guess], known[guess])
		switch was, seen := earlier[name]; {
		case pool != "":
		case status.CloudProviderTarget != 0:
			pool = longestSuffix(guess, known)
		case seen:
			pool = was.Pool
		default:
			pool = guess
		}
		groups = append(groups, scalingGroup{name, pool, status.MinSize, status.MaxSize})
	}
	return groups
}

// longestSuffix returns the pool whose name ends that of a group, or "".
func longestSuffix(group string, pools map[string]string) string {
	for found := true; found && pools[group] == ""; {
		_, group, found = strings.Cut(group, "-")
	}
	return pools[group]
}
