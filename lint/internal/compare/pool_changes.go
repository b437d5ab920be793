package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// PoolState says what a change did to a pool. Its values are part of the JSON.
type PoolState string

// The states.
const (
	Added   PoolState = "added"
	Removed PoolState = "removed"
	Changed PoolState = "changed"
)

// PoolChange is a pool that differs between two revisions. The Pool of a removed one is the earlier.
type PoolChange struct {
	Pool    *model.Pool
	Cluster *model.Cluster
	State   PoolState
	// Gained and Lost hold the taints, labels, sizes and limits of a changed pool, in words.
	Gained, Lost []string

	// edits is never empty. harms is set if a regression blames the first.
	edits []Edit
	harms bool
}

// poolIn names a pool of one of today's clusters.
type poolIn struct {
	cluster *model.Cluster
	name    string
}

func (c *comparer) comparePools() {
	for _, cluster := range c.after.Inventory.Clusters {
		c.pools = append(c.pools, poolChanges(c.earlier[cluster], cluster)...)
	}
	for _, cluster := range c.before.Inventory.Clusters {
		if c.later[cluster] == nil {
			c.pools = append(c.pools, poolChanges(cluster, &model.Cluster{Name: cluster.Name})...)
		}
	}
	c.changed = map[poolIn]*PoolChange{}
	for i, change := range c.pools {
		c.changed[poolIn{change.Cluster, change.Pool.Name}] = &c.pools[i]
	}
}

func (c *comparer) isAdded(cluster *model.Cluster, pool *model.Pool) bool {
	change := c.changed[poolIn{cluster, pool.Name}]
	return change != nil && change.State == Added
}

// poolChanges compares pools by name, and takes those that share one together. old may be nil.
func poolChanges(old, now *model.Cluster) []PoolChange {
	if old == nil {
		old = &model.Cluster{}
	}
	before, after := traitsByName(old), traitsByName(now)
	var changes []PoolChange
	seen := map[string]bool{}
	for _, pool := range slices.Concat(now.Pools, old.Pools) {
		if seen[pool.Name] {
			continue
		}
		seen[pool.Name] = true
		was, existed := before[pool.Name]
		is, exists := after[pool.Name]
		change := PoolChange{Pool: pool, Cluster: now}
		gained, lost := subtract(wordsOf(is), wordsOf(was)), subtract(wordsOf(was), wordsOf(is))
		switch {
		case !existed:
			change.State = Added
		case !exists:
			change.State = Removed
		case len(gained)+len(lost) == 0:
			continue
		default:
			change.State, change.Gained, change.Lost = Changed, gained, lost
		}
		for _, each := range is {
			if slices.Contains(gained, each.words) && !each.at.IsZero() {
				why := "pool " + pool.Name + " now has " + each.words
				change.edits = append(change.edits, Edit{pool.Name, each.at, why})
			}
		}
		whole := Edit{pool.Name, pool.Span, "pool " + pool.Name + " is " + string(change.State)}
		if !exists {
			whole = removal(pool, now)
		}
		change.edits = append(change.edits, whole)
		changes = append(changes, change)
	}
	return changes
}

// subtract takes one of all away for each of some.
func subtract(all, some []string) []string {
	rest := slices.Clone(all)
	for _, each := range some {
		if at := slices.Index(rest, each); at >= 0 {
			rest = slices.Delete(rest, at, at+1)
		}
	}
	return rest
}

// trait is something that placement reads of a pool. Its words say nothing of where it is written.
type trait struct {
	words string
	at    model.Span
}

func wordsOf(traits []trait) []string {
	return slices.Sorted(slices.Values(list.Map(traits, func(each trait) string { return each.words })))
}

func traitsByName(cluster *model.Cluster) map[string][]trait {
	byName := map[string][]trait{}
	for _, pool := range cluster.Pools {
		byName[pool.Name] = append(byName[pool.Name], traits(pool)...)
	}
	return byName
}

// traits puts the labels last, since some follow from the rest.
func traits(pool *model.Pool) (all []trait) {
	for _, taint := range pool.Taints {
		words := "taint " + taint.String()
		if !taint.Known() {
			words = "a taint that is not known"
		} else if taint.Transient {
			words = "passing " + words
		}
		all = append(all, trait{words, taint.Anchor()})
	}
	all = append(all, sizeTraits(&pool.Size)...)
	if at := cmp.Or(pool.NoNodes, pool.Frozen); !at.IsZero() {
		all = append(all, trait{"a limit of no more nodes", at})
	}
	for _, key := range slices.Sorted(maps.Keys(pool.Labels)) {
		repeatsTypes := key == corev1.LabelInstanceTypeStable && len(pool.Size.Types) > 0
		if label := pool.Labels[key]; label.State != model.LabelAbsent && !repeatsTypes {
			all = append(all, trait{"label " + labelWords(key, label), label.Span})
		}
	}
	if pool.PartialLabels {
		all = append(all, trait{words: "labels that are not known"})
	}
	return all
}

func sizeTraits(size *model.Size) (all []trait) {
	add := func(words string, at model.Span) { all = append(all, trait{words, at}) }
	for _, name := range size.Types {
		if name.Known() {
			add("machine type "+name.Text, name.Span)
		} else {
			add("a machine type that is not known", name.Span)
		}
	}
	for _, machine := range size.Machines {
		if machine.Type != "" {
			continue
		}
		for _, resource := range slices.Sorted(maps.Keys(machine.Allocatable)) {
			add("allocatable "+resource+"="+machine.Allocatable[resource].Quantity(resource), size.Span)
		}
	}
	for _, limit := range size.Limits {
		add("limit "+limit.Resource+"="+limit.Amount.Quantity(limit.Resource), limit.Written.Span)
	}
	for _, each := range []model.Need{size.Disk, size.MaxPods} {
		if each.Amount > 0 {
			add(each.Resource+"="+each.Amount.Quantity(each.Resource)+" for each node", each.Written.Span)
		}
	}
	if gpus := size.AttachedGPUs; gpus.Set() && gpus.Known() {
		add("attached GPUs "+gpus.Text, gpus.Span)
	}
	if size.MaxNodes > 0 {
		add(fmt.Sprintf("most nodes %d", size.MaxNodes), size.MaxNodesAt)
	}
	return all
}

func labelWords(key string, label model.Label) string {
	switch {
	case label.State == model.LabelListed:
		return key + "=" + strings.Join(slices.Sorted(slices.Values(label.Values)), "|")
	case label.State == model.LabelUnknown:
		return key + "=?"
	case len(label.Limits) == 0:
		return key + "=*"
	}
	return strings.Join(described(label.Limits), " and ")
}

func described(requirements []model.Requirement) []string {
	var words []string
	for i := range requirements {
		words = append(words, placement.Describe(&requirements[i]))
	}
	slices.Sort(words)
	return words
}

// outsidePools returns the files that no revision holds, and from which both sides read the same text.
// A plan has a text for each side.
func (c *comparer) outsidePools() []string {
	isRead := map[model.Span]bool{}
	for _, cluster := range c.after.Inventory.Clusters {
		for _, pool := range cluster.Pools {
			isRead[pool.Span] = true
		}
	}
	var files []string
	for _, cluster := range c.before.Inventory.Clusters {
		for _, pool := range cluster.Pools {
			if file := pool.Span.File; file != "" && isRead[pool.Span] && !c.before.Holds(file) {
				files = append(files, file)
			}
		}
	}
	return list.SortedSet(files)
}
