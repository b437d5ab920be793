package placement

import (
	"math"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// many stands for a count without a known bound. Sums and products stop at it.
const many = math.MaxInt32

func plus(a, b int) int { return int(min(int64(a)+int64(b), many)) }

func times(a, b int) int { return int(min(int64(a)*int64(b), many)) }

// MayVary reports whether a reason that blocks a pod on a Node need not hold for the next node of that Node's pool.
func MayVary(node *model.Pool, reason Reason) bool {
	if node.Type == model.Spec || !platform.MayScale(node) {
		return false
	}
	if reason.Requirement == nil {
		return reason.Volume != nil
	}
	key := platform.CurrentKey(reason.Requirement.Key.Text)
	if startedByKarpenter(node) {
		return platform.DescribesMachine(key) || key == "kubernetes.io/arch"
	}
	return key == "node.kubernetes.io/instance-type" || platform.IsTopology(key)
}

// mostNodes returns the most nodes that a pool may have, and where that is written.
func mostNodes(pool *model.Pool) (int, model.Span) {
	if pool.IsNode() {
		if platform.MayScale(pool) {
			return many, pool.Span
		}
		return 1, pool.Span
	}
	nodes, at := many, pool.Span
	if pool.Size.MaxNodes > 0 && !pool.Size.Resizable {
		nodes, at = min(pool.Size.MaxNodes, many), pool.Size.MaxNodesAt
	}
	for _, limit := range pool.Size.Limits {
		if least := smallest(pool.Size, limit.Resource); least > 0 && limit.Amount/least < model.Amount(nodes) {
			nodes, at = int(limit.Amount/least), limit.Written.Span
		}
	}
	return nodes, at
}

// NodeRange returns the fewest and the most nodes that a pool has while it is in use. A control plane does not scale.
func NodeRange(pool *model.Pool) (fewest, most int) {
	most, _ = mostNodes(pool)
	if alwaysHasNodes(pool) && most < many {
		return most, most
	}
	return 1, most
}

// smallest returns the least of a resource that a node of the pool has, or zero if that is not known.
func smallest(size model.Size, resource string) model.Amount {
	if !size.Listed || len(size.Machines) == 0 {
		return 0
	}
	least := model.Amount(math.MaxInt64)
	for _, machine := range size.Machines {
		least = min(least, machine.Nominal[resource])
	}
	if resource == memory {
		return least / 10 * 9 // Karpenter counts only what the kernel leaves
	}
	return least
}

// podsWithinLimits returns how many pods the limits on a whole pool leave room for, and where the tightest is written.
func podsWithinLimits(w *model.Workload, pool *model.Pool) (int, model.Span) {
	pods, at := many, model.Span{}
	if !w.Resized.IsZero() {
		return pods, at
	}
	for _, limit := range pool.Size.Limits {
		for _, need := range w.Needs {
			// A limit counts whole machines, of which pods never get all. GPUs may be shared, so they prove nothing.
			if need.Resource != limit.Resource || need.Amount <= 0 || IsExtendedResource(need.Resource) {
				continue
			}
			if fit := max(limit.Amount-1, 0) / need.Amount; fit < model.Amount(pods) {
				pods, at = int(fit), limit.Written.Span
			}
		}
	}
	return pods, at
}

// lacksGPUs reports whether a workload needs a GPU, and the pool is one of EKS Auto Mode's own, which start no such machine.
func lacksGPUs(w *model.Workload, pool *model.Pool) bool {
	label, stated := pool.Labels["eks.amazonaws.com/instance-gpu-*"]
	return stated && label.State == model.LabelAbsent && !label.Refused &&
		slices.ContainsFunc(w.Needs, func(need model.Need) bool { return need.Amount > 0 && gpuMake(need.Resource) != "" })
}

// alwaysHasNodes reports whether a pool cannot be scaled to zero.
func alwaysHasNodes(pool *model.Pool) bool {
	if pool.IsNode() {
		return !platform.MayScale(pool)
	}
	for i := range pool.Taints {
		if pool.Taints[i].Key.Is("node-role.kubernetes.io/control-plane") {
			return !pool.Alternative
		}
	}
	return false
}
