package compare

import (
	"fmt"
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
	c.poolStates = map[poolIn]PoolState{}
	for _, change := range c.pools {
		c.poolStates[poolIn{change.Cluster, change.Pool.Name}] = change.State
	}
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
		switch {
		case !existed:
			change.State = Added
		case !exists:
			change.State = Removed
		case slices.Equal(was, is):
			continue
		default:
			change.State, change.Gained, change.Lost = Changed, subtract(is, was), subtract(was, is)
		}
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

func traitsByName(cluster *model.Cluster) map[string][]string {
	byName := map[string][]string{}
	for _, pool := range cluster.Pools {
		byName[pool.Name] = append(byName[pool.Name], traits(pool)...)
	}
	for _, each := range byName {
		slices.Sort(each)
	}
	return byName
}

// traits words all that placement reads of a pool, and nothing of where it is written.
func traits(pool *model.Pool) []string {
	var words []string
	for _, taint := range pool.Taints {
		switch {
		case !taint.Known():
			words = append(words, "a taint that is not known")
		case taint.Transient:
			words = append(words, "passing taint "+taint.String())
		default:
			words = append(words, "taint "+taint.String())
		}
	}
	for key, label := range pool.Labels {
		repeatsTypes := key == corev1.LabelInstanceTypeStable && len(pool.Size.Types) > 0
		if label.State != model.LabelAbsent && !repeatsTypes {
			words = append(words, "label "+labelWords(key, label))
		}
	}
	words = append(words, sizeTraits(&pool.Size)...)
	if pool.PartialLabels {
		words = append(words, "labels that are not known")
	}
	if !pool.NoNodes.IsZero() || !pool.Frozen.IsZero() {
		words = append(words, "a limit of no more nodes")
	}
	return words
}

func sizeTraits(size *model.Size) []string {
	var words []string
	for _, name := range size.Types {
		if name.Known() {
			words = append(words, "machine type "+name.Text)
		} else {
			words = append(words, "a machine type that is not known")
		}
	}
	for _, machine := range size.Machines {
		if machine.Type != "" {
			continue
		}
		for resource, amount := range machine.Allocatable {
			words = append(words, "allocatable "+resource+"="+amount.Quantity(resource))
		}
	}
	for _, limit := range size.Limits {
		words = append(words, "limit "+limit.Resource+"="+limit.Amount.Quantity(limit.Resource))
	}
	for _, each := range []model.Need{size.Disk, size.MaxPods} {
		if each.Amount > 0 {
			words = append(words, each.Resource+"="+each.Amount.Quantity(each.Resource)+" for each node")
		}
	}
	if gpus := size.AttachedGPUs; gpus.Set() && gpus.Known() {
		words = append(words, "attached GPUs "+gpus.Text)
	}
	if size.MaxNodes > 0 {
		words = append(words, fmt.Sprintf("most nodes %d", size.MaxNodes))
	}
	return words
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

// outsidePools returns the files of pools that the earlier revision does not hold, so that both sides read the same.
func (c *comparer) outsidePools() []string {
	var files []string
	for _, cluster := range c.before.Inventory.Clusters {
		for _, pool := range cluster.Pools {
			if file := pool.Span.File; file != "" && !c.before.Holds(file) {
				files = append(files, file)
			}
		}
	}
	return list.SortedSet(files)
}
