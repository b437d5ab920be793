// Package cluster decides which pools form a cluster, and which workloads meet it.
package cluster

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
)

// DefaultName is the name of a cluster that no file names.
const DefaultName = "default"

// Plan is a cluster before it is built.
type Plan struct {
	Name   string
	Groups []*pools.Group
	// Open overrides what the groups say, if it is not nil.
	Open         *bool
	FeatureGates []string
	// Owns reports whether the config sends a file's workloads to this cluster. It may be nil.
	Owns func(file string) bool
	// Unit is that of the releases which the config lists for this cluster. It is empty in a cluster that was found.
	Unit string
	// Preferred marks the clusters that a workload without a tie meets, if any is marked.
	Preferred bool
}

// Build makes the planned clusters, and gives each workload those that it meets.
func Build(plans []*Plan, workloads []*model.Workload, classes []*model.RuntimeClass, isCluster func(unit string) bool) []*model.Cluster {
	byName := classesByName(classes)
	clusters := make([]*model.Cluster, len(plans))
	names := distinctNames(plans)
	for i, plan := range plans {
		clusters[i] = plan.build()
		clusters[i].Name, clusters[i].RuntimeClasses = names[i], byName
	}
	(&ties{plans, clusters, isCluster, map[string][]*model.Cluster{}}).tie(workloads)
	return clusters
}

// distinctNames tells clusters with one name apart by their units, as in "main@infra/prod", or else by a number.
func distinctNames(plans []*Plan) []string {
	count := map[string]int{}
	for _, plan := range plans {
		count[plan.Name]++
	}
	names, taken := make([]string, len(plans)), map[string]int{}
	for i, plan := range plans {
		if names[i] = plan.Name; count[plan.Name] > 1 && plan.Unit == "" && len(plan.Groups) > 0 && plan.Groups[0].Unit != "" {
			names[i] += "@" + plan.Groups[0].Unit
		}
		if taken[names[i]]++; taken[names[i]] > 1 {
			names[i] = fmt.Sprintf("%s-%d", names[i], taken[names[i]])
		}
	}
	return names
}

// classesByName leaves out a name that is defined twice in different ways, since the files do not tell which is applied.
func classesByName(classes []*model.RuntimeClass) map[string]*model.RuntimeClass {
	byName := map[string]*model.RuntimeClass{}
	for _, class := range classes {
		if other, seen := byName[class.Name]; !seen {
			byName[class.Name] = class
		} else if other != nil && summary(other) != summary(class) {
			byName[class.Name] = nil
		}
	}
	return byName
}

func summary(class *model.RuntimeClass) string {
	var parts []string
	for _, toleration := range class.Tolerations {
		parts = append(parts, toleration.String(), toleration.Seconds.Text)
	}
	for _, entry := range class.NodeSelector {
		parts = append(parts, entry.Key.Text, entry.Values[0].Text)
	}
	return strings.Join(parts, "\n")
}

func (p *Plan) build() *model.Cluster {
	cluster := &model.Cluster{Name: p.Name, FeatureGates: p.FeatureGates}
	for _, group := range p.Groups {
		for _, pool := range group.Pools {
			own := *pool // a group may serve several clusters, and each settles its own copy
			cluster.Pools = append(cluster.Pools, &own)
		}
		cluster.OnDemand = cluster.OnDemand || group.OnDemand
		cluster.CustomDNS = cluster.CustomDNS || group.CustomDNS
		cluster.Fargate = append(cluster.Fargate, group.Fargate...)
	}
	cluster.OpenBecause = p.openBecause(cluster.Pools)
	pools.SettleGPUTaints(cluster.Pools, cluster.Closed())
	markAlternatives(cluster.Pools)
	sharePlatform(cluster.Pools)
	settleDeclaredRoles(cluster.Pools)
	return cluster
}
