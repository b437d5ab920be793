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
	if len(seen) == 0 {
		return all
	}
	byMark := map[string][]int{}
	for i, pool := range seen {
		for _, mark := range marksOf(pool) {
			byMark[mark] = append(byMark[mark], i)
		}
	}
	for _, spec := range all {
		if isSeen(spec) || spec.Type == model.LiveNode {
			continue
		}
		near := slices.Sorted(slices.Values(list.FlatMap(namesIn(spec), func(mark string) []int { return byMark[mark] })))
		candidates := list.Map(slices.Compact(near), func(i int) *model.Pool { return seen[i] })
		spec.Running = list.Filter(candidates, func(other *model.Pool) bool { return Describes(spec, other) })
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

// marksOf returns the texts by which a pool that was seen may be described: its name, its group's label, and its
// chosen labels. A spec that describes it has one of them among its namesIn.
func marksOf(seen *model.Pool) []string {
	prefix := seen.Name[:max(len(seen.Name)-generatedLength, 0)]
	group := strings.Join(seen.Labels[platform.GroupKey(seen.Labels)].Values, ",")
	return []string{seen.Name, prefix, strings.TrimSuffix(prefix, "-"), group, strings.Join(chosenLabels(seen), ",")}
}

func namesIn(spec *model.Pool) []string {
	names := []string{spec.Name, strings.Join(chosenLabels(spec), ",")}
	for _, label := range spec.Labels {
		names = append(names, strings.Join(label.Values, ","))
	}
	return list.Without(names, func(name string) bool { return name == "" })
}

const generatedLength = 26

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
	return isNameless && len(chosenLabels(spec)) > 0 && slices.Equal(chosenLabels(spec), chosenLabels(seen))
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
