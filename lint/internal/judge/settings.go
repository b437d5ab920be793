package judge

import (
	"fmt"
	"slices"

	"github.com/gobwas/glob"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/policies"
)

// checkTargets refuses a policy's entry that names a cluster or pool that cannot exist.
func (j *Judge) checkTargets(s *inventory.Result) error {
	for _, policy := range s.Config.Policies {
		for _, target := range policy.Targets {
			problem, proven := missing(target, s.Inventory.Clusters)
			if problem != "" && proven && !j.off(policy.Name.Text) {
				return config.Errorf(anchor(target), "%s: %s", policy.Name.Text, problem)
			}
		}
	}
	return nil
}

// SkippedEntries lists the entries of bundled policies that match no cluster, pool or workload, and so
// would pass in silence.
func (j *Judge) SkippedEntries(s *inventory.Result) []model.Skipped {
	var skipped []model.Skipped
	for _, policy := range s.Config.Policies {
		if j.off(policy.Name.Text) {
			continue
		}
		for _, target := range policy.Targets {
			problem, _ := missing(target, s.Inventory.Clusters)
			if problem == "" {
				problem = idle(policy.Name.Text, target, s.Inventory.Workloads)
			}
			if problem != "" {
				reason := fmt.Sprintf("the entry of %s on line %d: %s", policy.Name.Text, anchor(target).Line, problem)
				skipped = append(skipped, model.Skipped{File: s.Config.File, Reason: reason})
			}
		}
	}
	return skipped
}

func anchor(target config.Target) model.Span {
	return target.Pool.Or(target.Cluster).Or(model.Value{Span: target.Span}).Span
}

// idle says why an entry has no workload to judge. It is empty if it has one, or is not about workloads.
func idle(policy string, target config.Target, workloads []*model.Workload) string {
	if len(target.Namespaces)+len(target.Labels) == 0 {
		return ""
	}
	isCluster := matches(target.Cluster)
	isTarget := func(cluster *model.Cluster) bool { return isCluster(cluster.Name) }
	namespaces := list.Map(target.Namespaces, func(v model.Value) string { return v.Text })
	selects := policies.Selects(namespaces, target.Labels)
	chosen := func(w *model.Workload) bool {
		inCluster := !target.Cluster.Set() || slices.ContainsFunc(w.Tie.Candidates, isTarget)
		return inCluster && placement.HasVerdicts(w) && selects(w)
	}
	chosenPerNode := func(w *model.Workload) bool { return w.PerNode && chosen(w) }
	chosenWhole := func(w *model.Workload) bool { return !w.UnknownKind && chosen(w) }
	switch {
	case !slices.ContainsFunc(workloads, chosen):
		return "it matches no workload"
	case config.NeedsPerNodePods(policy) && !slices.ContainsFunc(workloads, chosenPerNode):
		return "it matches no DaemonSet, and no pod that is marked perNode"
	case config.NeedsWholePods(policy) && !slices.ContainsFunc(workloads, chosenWhole):
		return "it matches only pods that a chart or an operator completes, which it cannot judge"
	}
	return ""
}

// missing says which cluster or pool of an entry is not known, and whether it cannot exist.
func missing(target config.Target, clusters []*model.Cluster) (problem string, proven bool) {
	var clusterNames, poolNames []string
	found, labelled, proven := false, len(target.PoolLabels) == 0, len(clusters) > 0
	for _, cluster := range clusters {
		clusterNames = append(clusterNames, cluster.Name)
		if !matches(target.Cluster)(cluster.Name) {
			continue
		}
		found, proven = true, proven && cluster.Closed()
		for _, pool := range cluster.Pools {
			poolNames = append(poolNames, pool.Name)
			labelled = labelled || mayHave(pool, target.PoolLabels)
		}
	}
	switch {
	case target.Cluster.Set() && !found:
		return config.Unknown("cluster", target.Cluster.Text, clusterNames), proven
	case target.Pool.Set() && !slices.ContainsFunc(poolNames, matches(target.Pool)):
		return config.Unknown("pool", target.Pool.Text, poolNames), proven
	case !labelled: // it may be meant for pools to come
		return "no pool has these labels", false
	}
	return "", false
}

func mayHave(pool *model.Pool, labels map[string]string) bool {
	for key, pattern := range labels {
		label := placement.LabelOf(pool, key)
		isWanted := matches(model.Literal(pattern))
		differs := label.State == model.LabelListed && !slices.ContainsFunc(label.Values, isWanted)
		if differs || label.State == model.LabelAbsent {
			return false
		}
	}
	return true
}

// matches matches as Rego's glob.match does. An absent pattern matches every name.
func matches(pattern model.Value) func(string) bool {
	compiled, err := glob.Compile(pattern.Or(model.Literal("*")).Text)
	return func(name string) bool { return err == nil && compiled.Match(name) }
}
