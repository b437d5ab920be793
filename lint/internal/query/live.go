package query

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// observationOf returns where a cluster's pods are, from --context or from a dump that has a wanted pod. It may be nil.
func observationOf(
	s *inventory.Result, cluster *model.Cluster, isWanted func(*model.Workload) bool,
) *snapshot.Observation {
	at := slices.Index(s.Inventory.Clusters, cluster)
	var files []string
	for i := 0; at >= 0 && i < len(s.Clusters[at].Specs); i++ {
		spec := s.Clusters[at].Specs[i]
		if live := s.LiveAt(spec.Source); live != nil {
			return live.Observation
		}
		if spec.IsNode() && spec.Pools[0].Type == model.LiveNode {
			files = append(files, spec.Source)
		}
	}
	pods := list.Filter(s.Inventory.Workloads, func(w *model.Workload) bool {
		isBound := w.Kind == "Pod" && !w.NodeName.Empty()
		isFromCluster, isThere := w.Waiting || isBound, at < 0 || slices.Contains(w.Tie.Candidates, cluster)
		return isFromCluster && isThere
	})
	if !slices.ContainsFunc(pods, isWanted) {
		return nil
	}
	observation := snapshot.NewObservation()
	files = append(files, list.Map(pods, func(w *model.Workload) string { return w.Span.File })...)
	for _, file := range list.SortedSet(files) {
		text, err := s.ReadFile(file)
		if err != nil || observation.AddDump(text) != nil {
			return nil // it is not as kubectl wrote it, so its pods are only judged as manifests
		}
	}
	return observation
}

// pendingIn returns a function that says why a workload's pod has no node. It reads each cluster once.
func pendingIn(s *inventory.Result) func(Placed) *snapshot.Pending {
	seen := map[*model.Cluster]*snapshot.Observation{}
	return func(placed Placed) *snapshot.Pending {
		if _, isKnown := seen[placed.Cluster]; !isKnown {
			seen[placed.Cluster] = observationOf(s, placed.Cluster, func(w *model.Workload) bool { return w.Waiting })
		}
		if observation := seen[placed.Cluster]; observation != nil {
			return observation.Pending(placed.Object)
		}
		return nil
	}
}

// displacement says where the pods that an edit of a cluster's pools evicts would go. It is nil if that is not known.
func displacement(s *inventory.Result, edited *editedCluster, zone string) *snapshot.Displacement {
	observation := observationOf(s, edited.before, func(w *model.Workload) bool { return !w.Waiting })
	if observation == nil {
		return nil
	}
	old, now := taintsByName(edited.was), taintsByName(edited.now)
	return observation.Displace(func(node *corev1.Node, group string) bool {
		if zone != "" && node.Labels[corev1.LabelTopologyZone] != zone {
			return true
		}
		name := node.Name
		if old[name] == nil {
			name = group
		}
		node.Spec.Taints = list.Without(node.Spec.Taints, func(taint corev1.Taint) bool {
			taint.TimeAdded = nil
			return old[name][taint] > now[name][taint]
		})
		for taint, count := range now[name] {
			if count > old[name][taint] {
				node.Spec.Taints = append(node.Spec.Taints, taint)
			}
		}
		return old[name] == nil || now[name] != nil
	})
}

// taintsByName counts the taints of each pool, under all names that a cluster may know it by.
func taintsByName(pools []*model.Pool) map[string]map[corev1.Taint]int {
	counts := map[string]map[corev1.Taint]int{}
	for _, pool := range pools {
		for _, named := range append([]*model.Pool{pool}, pool.Running...) {
			if counts[named.Name] == nil {
				counts[named.Name] = map[corev1.Taint]int{}
			}
			for _, t := range list.Filter(pool.Taints, model.Taint.Known) {
				effect := corev1.TaintEffect(t.KubernetesEffect())
				counts[named.Name][corev1.Taint{Key: t.Key.Text, Value: t.Value.Text, Effect: effect}]++
			}
		}
	}
	return counts
}
