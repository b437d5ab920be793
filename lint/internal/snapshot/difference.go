package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/list"
)

// Difference is a part of a cluster that is not as its file says.
type Difference struct {
	// What is such as "pool gpu".
	What          string
	IsNew, IsGone bool
	Gained, Lost  []string
	// Matters is set for pools and for what bears on pods. Workloads come and go all the time.
	Matters bool
}

func (d Difference) String() string {
	switch {
	case d.IsNew:
		return d.What + " is new"
	case d.IsGone:
		return d.What + " is gone"
	case len(d.Lost) == 0:
		return d.What + " now has " + strings.Join(d.Gained, ", ")
	case len(d.Gained) == 0:
		return d.What + " no longer has " + strings.Join(d.Lost, ", ")
	}
	return d.What + " now has " + strings.Join(d.Gained, ", ") + ", in place of " + strings.Join(d.Lost, ", ")
}

// Summary counts what a file holds.
func (f *File) Summary() string {
	pools := len(f.Pools) + len(list.Filter(f.Objects, isKarpenters))
	return english.Count(pools, "pool") + " and " + english.Count(len(f.Residents), "running workload")
}

type part struct {
	what    string
	matters bool
}

// Differences compares a file with a later one.
func Differences(before, after *File) (all []Difference) {
	old, now := before.facts(), after.facts()
	parts := list.Distinct(slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now)))
	slices.SortFunc(parts, func(a, b part) int { return strings.Compare(a.what, b.what) })
	lacking := func(facts, others []string) []string {
		return list.Without(list.SortedSet(facts), func(fact string) bool { return slices.Contains(others, fact) })
	}
	for _, each := range parts {
		was, is := old[each], now[each]
		d := Difference{each.what, was == nil, is == nil, lacking(is, was), lacking(was, is), each.matters}
		if len(d.Gained)+len(d.Lost) > 0 {
			all = append(all, d)
		}
	}
	return all
}

// facts words all that a file says, part by part.
func (f *File) facts() map[part][]string {
	facts := map[part][]string{}
	add := func(to part, format string, args ...any) { facts[to] = append(facts[to], fmt.Sprintf(format, args...)) }
	cluster := part{"the cluster", true}
	add(cluster, "version %s", f.KubernetesVersion)
	for _, name := range f.Unlisted {
		add(cluster, "unlisted %s", name)
	}
	for _, name := range f.FargateNamespaces {
		add(cluster, "Fargate in namespace %s", name)
	}
	if f.MakesPools {
		add(cluster, "pools that are made on demand")
	}
	for _, p := range f.Pools {
		pool := part{"pool " + p.Name, true}
		if len(p.Taints) == 0 {
			add(pool, "no taints")
		}
		for _, taint := range p.Taints {
			add(pool, "taint %s", taint)
		}
		for key, values := range p.Labels {
			add(pool, "label %s=%s", key, strings.Join(values, "|"))
		}
		for _, each := range p.Machines {
			add(pool, "machine %s", strings.TrimSpace(each.Type+" "+asJSON(each.Allocatable)))
		}
	}
	for _, group := range f.ScalingGroups {
		add(part{"scaling group " + group.Name, true}, "%d to %d nodes", group.MinNodes, group.MaxNodes)
	}
	for _, object := range f.Objects {
		addLeaves(object, "", func(fact string) { add(part{referenceOf(object).object().Title(), true}, "%s", fact) })
	}
	for _, each := range f.Deployers {
		add(part{"deployer " + each.object().Title(), false}, "%s", strings.TrimSpace(each.Path+" "+each.Revision))
	}
	for _, each := range f.Residents {
		addLeaves(plain(each), "", func(fact string) { add(part{each.object().Title(), false}, "%s", fact) })
	}
	return facts
}

// addLeaves words each value that is no map.
func addLeaves(fields map[string]any, path string, add func(string)) {
	for key, value := range fields {
		if inner, isMap := value.(map[string]any); isMap {
			addLeaves(inner, path+key+".", add)
		} else {
			add(path + key + " " + asJSON(value))
		}
	}
}
