package topology

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// build gives the cluster its own copy of its specs' pools, and settles what depends on all of them.
func (c *Cluster) build(facts Facts) {
	byPosition := map[model.Span][]*model.Pool{}
	for _, spec := range c.Specs {
		for _, pool := range spec.Pools {
			// Several overlays may deploy one pool as it stands.
			if slices.ContainsFunc(byPosition[pool.Span], func(other *model.Pool) bool { return reflect.DeepEqual(other, pool) }) {
				continue
			}
			byPosition[pool.Span], c.Pools = append(byPosition[pool.Span], pool), append(c.Pools, new(*pool))
		}
		c.OnDemand = c.OnDemand || spec.OnDemand
		c.VirtualNodes = c.VirtualNodes || spec.VirtualNodes
		c.CustomDNS = c.CustomDNS || spec.CustomDNS
		c.Fargate = append(c.Fargate, spec.Fargate...)
		if spec.isSnapshot() {
			c.Residents = append(c.Residents, spec.Snapshot.Residents...)
		}
	}
	c.Pools = pools.JoinRunning(pools.GroupDump(c.Pools, facts.Ungrouped))
	if c.snapshots() != nil { // it shows what the files cannot
		c.Pools = list.Without(c.Pools, func(pool *model.Pool) bool {
			return pool.PartialLabels && !list.All(pool.Taints, model.Taint.Known) && pool.Seen == model.NotSeen
		})
	}
	if c.entry != nil {
		c.FeatureGates = c.entry.FeatureGates
	}
	c.MorePools = model.OpenBecause(c.whyIncomplete())
	pools.ResolveGPUTaints(c.Pools, c.Closed())
	markAlternatives(c.Pools)
	pools.ResolveMachines(c.Pools, facts.Machines)
	sharePlatform(c.Pools)
	markUndeclaredRolesAbsent(c.Pools)
	pools.AddLaterLabels(c.Pools, facts.TaintLists)
	c.LabelledByHand, c.OnlyFargate = c.isLabelledByHand(), c.hasOnlyFargate()
}

// markAlternatives flags the pools that repeat a name: only one of them can be applied.
func markAlternatives(all []*model.Pool) {
	count := map[[2]string]int{}
	for _, pool := range all {
		count[[2]string{pool.Format, pool.Name}]++
	}
	for _, pool := range all {
		pool.Alternative = pool.Seen == model.NotSeen && count[[2]string{pool.Format, pool.Name}] > 1
	}
}

// sharePlatform gives all pools the platform that the cluster's specs agree on.
func sharePlatform(all []*model.Pool) {
	var platforms []model.Platform
	for _, pool := range all {
		if pool.Platform != "" && !slices.Contains(platforms, pool.Platform) {
			platforms = append(platforms, pool.Platform)
		}
	}
	for _, pool := range all {
		if pool.Platform == "" && len(platforms) == 1 {
			pool.Platform = platforms[0]
		}
	}
}

// markUndeclaredRolesAbsent handles role labels, which people may set by hand. Where one spec declares such a
// key, the cluster keeps it in its specs, and the other specs lack it.
func markUndeclaredRolesAbsent(all []*model.Pool) {
	declared := map[string]bool{}
	for _, pool := range all {
		for key, label := range pool.Labels {
			if label.Own && pool.Type == model.Spec && (isRoleKey(key) || isGPUKey(key)) {
				declared[key] = true
			}
		}
	}
	for _, pool := range all {
		if pool.Type != model.Spec || pool.PartialLabels || len(declared) == 0 {
			continue
		}
		pool.Labels = maps.Clone(pool.Labels)
		for key := range declared {
			if _, mentioned := pool.Labels[key]; !mentioned {
				pool.Labels[key] = model.Label{Span: pool.Span, Presumed: isGPUKey(key)}
			}
		}
	}
}

// isGPUKey holds for labels that an operator may set on other pools too.
func isGPUKey(key string) bool { return strings.HasPrefix(key, "nvidia.com/") || key == "accelerator" }

func isRoleKey(key string) bool {
	domain, name, _ := strings.Cut(key, "/")
	switch domain {
	case "node-role.kubernetes.io":
		return name != "worker" && name != "node" // distributions set these themselves
	case "karpenter.sh":
		return name == "controller"
	case "node.kubernetes.io":
		return name != "instance-type" && name != "windows-build"
	}
	return strings.HasSuffix(domain, "node-restriction.kubernetes.io")
}
