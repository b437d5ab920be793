package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gobwas/glob"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// checkTargets refuses a policy's entry that names a cluster or pool that cannot exist.
func (j *Judge) checkTargets(s *workspace.Workspace) error {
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

// SkippedEntries lists the entries of bundled policies that match no cluster, pool or workload, and so would pass in silence.
func (j *Judge) SkippedEntries(s *workspace.Workspace) []model.Skipped {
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

// idle says why an entry has no workload to judge. It is empty if it has one.
func idle(policy string, target config.Target, workloads []*model.Workload) string {
	if !choosesAny(target, workloads) {
		return "it matches no workload"
	}
	if config.NeedsPerNodePods(policy) && !choosesAny(target, slices.DeleteFunc(slices.Clone(workloads), func(w *model.Workload) bool { return !w.PerNode })) {
		return "it matches no DaemonSet, and no pod that is marked perNode"
	}
	if config.NeedsWholePods(policy) {
		whole := slices.DeleteFunc(slices.Clone(workloads), func(w *model.Workload) bool { return w.UnknownKind })
		if !choosesAny(target, whole) {
			return "it matches only pods that a chart or an operator completes, which it cannot judge"
		}
	}
	return ""
}

// choosesAny matches workloads as selects in the bundled lib.rego does. It holds for an entry that is not about workloads.
func choosesAny(target config.Target, workloads []*model.Workload) bool {
	if len(target.Namespaces)+len(target.Labels) == 0 {
		return true
	}
	isCluster := matches(target.Cluster)
	var namespaces []func(string) bool
	for _, pattern := range target.Namespaces {
		namespaces = append(namespaces, matches(pattern))
	}
	labels := map[string]func(string) bool{}
	for key, pattern := range target.Labels {
		labels[key] = matches(model.Literal(pattern))
	}
	return slices.ContainsFunc(workloads, func(w *model.Workload) bool {
		inCluster := !target.Cluster.Set() || slices.ContainsFunc(w.Clusters, func(c *model.Cluster) bool { return isCluster(c.Name) })
		return placement.HasVerdicts(w) && inCluster && inNamespaces(w, namespaces) && hasLabels(w, labels)
	})
}

func inNamespaces(w *model.Workload, patterns []func(string) bool) bool {
	if len(patterns) == 0 {
		return true
	}
	if w.Namespace == "" && w.UnknownKind {
		return false // its operator or chart chooses it
	}
	return slices.ContainsFunc(patterns, func(match func(string) bool) bool { return match(cmp.Or(w.Namespace, "default")) })
}

func hasLabels(w *model.Workload, patterns map[string]func(string) bool) bool {
	for key, match := range patterns {
		value, found := w.PodLabels[key]
		if !found {
			value, found = w.Labels[key]
		}
		if !found || !match(value) {
			return false
		}
	}
	return true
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
		differs := label.State == model.LabelListed && !slices.ContainsFunc(label.Values, matches(model.Literal(pattern)))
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
