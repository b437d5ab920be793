package pools

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// JoinRunning takes out each pool that was seen in a cluster and that the files describe too, since the files say what
// will be. It fills their holes. The pools are changed, so they must be the cluster's own copies.
func JoinRunning(all []*model.Pool) []*model.Pool {
	isSeen := func(pool *model.Pool) bool { return pool.Seen != model.NotSeen }
	seen, isTaken := list.Filter(all, isSeen), map[*model.Pool]bool{}
	for _, spec := range all {
		if isSeen(spec) || spec.Type == model.LiveNode {
			continue
		}
		spec.Running = list.Filter(seen, func(other *model.Pool) bool { return Describes(spec, other) })
		for _, each := range spec.Running {
			isTaken[each] = true
			if each.Nodes != nil {
				nodes := maps.Clone(each.Nodes)
				maps.Copy(nodes, spec.Nodes)
				spec.Nodes = nodes
			}
		}
		if len(spec.Running) > 0 {
			fill(spec, spec.Running[0])
		}
	}
	return list.Without(all, func(pool *model.Pool) bool { return isTaken[pool] })
}

// generatedSuffix is what Terraform adds to a name_prefix.
var generatedSuffix = regexp.MustCompile(`^-?[0-9a-f]{26}$`)

// Describes reports whether a pool of the files is one that was seen in a cluster.
func Describes(spec, seen *model.Pool) bool {
	if seen.IsNode() {
		hostname, _ := spec.Labels[poolspec.HostnameKey].Single()
		return spec.Name == seen.Name || hostname == seen.Name
	}
	key := platform.GroupKey(seen.Labels)
	own, isMentioned := spec.Labels[key]
	suffix, hasPrefix := strings.CutPrefix(seen.Name, spec.Name)
	isGenerated := suffix == "" || generatedSuffix.MatchString(suffix)
	switch {
	case spec.IsNode():
		return false
	case isMentioned && own.State != model.LabelUnknown:
		return slices.Equal(own.Values, seen.Labels[key].Values)
	case hasPrefix && isGenerated:
		return true
	}
	// Nodes that name no group can be told only by their labels.
	isNameless := key == "" && seen.Group == "" && platform.GroupKey(spec.Labels) == ""
	chosen := chosenLabels(spec)
	return isNameless && len(chosen) > 0 && slices.Equal(chosen, chosenLabels(seen))
}

func fill(spec, seen *model.Pool) {
	typesAreKnown := len(spec.Size.Types) > 0 && list.All(spec.Size.Types, model.Value.Known)
	choosesMachines := typesAreKnown || karpenter.Starts(spec)
	filled := maps.Clone(spec.Labels)
	for key, label := range seen.Labels {
		mayChange := choosesMachines && platform.DescribesMachine(key)
		if platform.IsTopology(key) { // a snapshot keeps all zones that it has seen
			mayChange, label.Presumed = seen.Seen == model.InDump, true
		}
		if !mayChange && leavesOpen(spec, seen, key, choosesMachines) {
			filled[key] = label
		}
	}
	known := list.Filter(spec.Taints, model.Taint.Known)
	isPatch := spec.IsNode() && len(known) == 0
	if isPatch || len(known) < len(spec.Taints) {
		spec.Taints = slices.Concat(known, list.Without(seen.Taints, func(theirs model.Taint) bool {
			return slices.ContainsFunc(known, func(ours model.Taint) bool { return ours.Key.Text == theirs.Key.Text })
		}))
	}
	if !choosesMachines && len(spec.Size.Machines) == 0 {
		spec.Size.Types, spec.Size.Span = nil, seen.Size.Span
		spec.Size.Machines, spec.Size.Listed = seen.Size.Machines, seen.Size.Listed
	}
	spec.Labels, spec.PartialLabels, spec.Gaps = filled, false, nil
}

// leavesOpen reports whether the files have nothing to say against a label that was seen.
func leavesOpen(spec, seen *model.Pool, key string, choosesMachines bool) bool {
	own, isMentioned := spec.Labels[key]
	switch {
	case own.Guessed:
		return !choosesMachines
	case isMentioned:
		return own.State == model.LabelUnknown
	case spec.PartialLabels:
		return true
	case seen.Type == model.Spec: // nobody labels a NodePool by hand
		return false
	}
	// It was set on the running nodes, unless the files have given its value a new key.
	value, _ := seen.Labels[key].Single()
	for other, label := range spec.Labels {
		_, isOld := seen.Labels[other]
		if !isOld && label.Own && value != "true" && slices.Contains(label.Values, value) {
			return false
		}
	}
	return true
}
