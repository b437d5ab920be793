package pools

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// IsReplaceable reports whether a pool is a Node from a cluster that some group will replace one day.
func IsReplaceable(node *model.Pool) bool {
	isOfGroup := node.Group != "" || node.Size.Resizable || node.Platform != ""
	return node.Type == model.LiveNode && isOfGroup && node.Complete()
}

// Group makes one pool of the replaceable Nodes that have the same group, or else like labels, and the same taints.
// Other pools stay as they are, and so do the Nodes that are named to be kept apart.
func Group(all []*model.Pool, apart []string) (grouped []*model.Pool) {
	type key struct{ group, labels, taints string }
	members, keys := map[key][]*model.Pool{}, []key(nil)
	for _, pool := range all {
		if !IsReplaceable(pool) || pool.Seen != model.NotSeen || slices.Contains(apart, pool.Name) {
			grouped = append(grouped, pool)
			continue
		}
		of := key{group: pool.Group, taints: strings.Join(LastingTaints(pool), " ")}
		if of.group == "" {
			of.labels = strings.Join(chosenLabels(pool), " ")
		}
		if members[of] == nil {
			keys = append(keys, of)
		}
		members[of] = append(members[of], pool)
	}
	namesakes := map[string]int{}
	for _, of := range keys {
		namesakes[groupName(members[of][0])]++
	}
	for _, of := range keys {
		group := merge(members[of])
		if of.group == "" && namesakes[group.Name] > 1 {
			sum := sha256.Sum256([]byte(of.labels + of.taints))
			group.Name += fmt.Sprintf("-%x", sum[:2])
		}
		grouped = append(grouped, group)
	}
	return grouped
}

// GroupDump is Group for a dump, in which a lone node that names no group is best known by its own name.
func GroupDump(all []*model.Pool, apart []string) []*model.Pool {
	return list.Map(Group(all, apart), func(pool *model.Pool) *model.Pool {
		if pool.Group == "" && len(pool.Nodes) == 1 {
			return slices.Collect(maps.Values(pool.Nodes))[0]
		}
		return pool
	})
}

// LastingTaints returns a pool's taints in order, but for those that come and go.
func LastingTaints(pool *model.Pool) []string {
	return list.SortedSet(list.Map(list.Without(pool.Taints, isTransient), model.Taint.String))
}

func isTransient(taint model.Taint) bool { return taint.Transient }

// chosenLabels returns, as KEY=VALUE, the roles of a pool and the labels that people made up for it.
func chosenLabels(pool *model.Pool) (chosen []string) {
	for key, value := range pool.SingleLabels() {
		isChosen := !platform.SetAtRunTime(key) || strings.HasPrefix(key, "node-role.kubernetes.io/")
		if isChosen && !platform.IsOfOneNode(pool, key) {
			chosen = append(chosen, key+"="+value)
		}
	}
	slices.Sort(chosen)
	return chosen
}

func groupName(node *model.Pool) string {
	name := node.Group
	for _, label := range chosenLabels(node) {
		key, value, _ := strings.Cut(label, "=")
		if value == "" || value == "true" {
			value = key[strings.IndexByte(key, '/')+1:]
		}
		name = cmp.Or(name, value)
	}
	return cmp.Or(name, "nodes")
}

func merge(nodes []*model.Pool) *model.Pool {
	first := nodes[0]
	group := &model.Pool{
		Object: model.Object{Kind: "node group", Name: groupName(first), Span: first.Span}, Format: first.Format,
		Type: model.NodeGroup, Seen: model.InDump, Platform: first.Platform, Group: first.Group,
		Taints: list.Without(first.Taints, isTransient), Labels: map[string]model.Label{}, Nodes: map[string]*model.Pool{},
	}
	for _, node := range nodes {
		group.Nodes[node.Name] = node
	}
	// A node that is starting lacks some of its labels and devices.
	if ready := list.Without(nodes, isStarting); len(ready) > 0 {
		nodes = ready
	}
	for _, node := range nodes {
		for key, label := range node.Labels {
			if earlier, seen := group.Labels[key]; seen {
				earlier.Values = append(earlier.Values, label.Values...)
				label = earlier
			} else {
				label.Values = slices.Clone(label.Values)
			}
			group.Labels[key] = label
		}
	}
	for key, label := range group.Labels {
		label.Optional, label.Values = len(label.Values) < len(nodes), list.SortedSet(label.Values)
		group.Labels[key] = label
	}
	MarkGroupLabels(group)
	group.Size.Machines, group.Size.Span = machinesOf(nodes), first.Size.Span
	group.Size.Listed = len(group.Size.Machines) > 0
	return group
}

// MarkGroupLabels says which labels of a group are its own, and which names it.
func MarkGroupLabels(group *model.Pool) {
	namingKey := platform.GroupKey(group.Labels)
	for key, label := range group.Labels {
		label.NamesPool = key == namingKey
		isShared := !poolspec.Identifying(key) || platform.DescribesMachine(key)
		label.Own = label.State == model.LabelListed && !isShared
		label.Own = label.Own || label.NamesPool
		group.Labels[key] = label
	}
}

func isStarting(node *model.Pool) bool {
	return slices.ContainsFunc(node.Taints, func(taint model.Taint) bool {
		return platform.LifetimeOf(taint.Key.Text) == platform.StartUp
	})
}

// machinesOf returns the most that the nodes of each type offer. It is nil if some node does not tell.
func machinesOf(nodes []*model.Pool) []*model.Machine {
	byType := map[string]model.Resources{}
	for _, node := range nodes {
		if len(node.Size.Machines) == 0 {
			return nil
		}
		name, _ := node.Labels[poolspec.InstanceTypeKey].Single()
		if byType[name] == nil {
			byType[name] = model.Resources{}
		}
		for resource, amount := range node.Size.Machines[0].Allocatable {
			byType[name][resource] = max(byType[name][resource], amount)
		}
	}
	return list.Map(slices.Sorted(maps.Keys(byType)), func(name string) *model.Machine {
		return Allocatable(name, byType[name])
	})
}
