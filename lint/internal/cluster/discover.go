package cluster

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
)

// Discover sorts groups into clusters by what they say of themselves. isCluster tells the units that are known to be one cluster.
func Discover(groups []*pools.Group, isCluster func(unit string) bool) []*Plan {
	var d discovery
	var loose, unreadable []*pools.Group
	// Terraform's clusters go first, so that other specs can join them by name.
	for _, made := range []bool{true, false} {
		for _, group := range groups {
			switch {
			case (group.Instance != "") != made:
			case group.Unreadable:
				unreadable = append(unreadable, group)
			case group.Cluster == "":
				loose = append(loose, group)
			default:
				d.addNamed(group)
			}
		}
	}
	d.addLoose(loose, isCluster)
	for _, plan := range d.plans {
		for _, group := range unreadable {
			if !slices.ContainsFunc(d.plans, func(p *Plan) bool { return p.has(group.Unit) }) || plan.has(group.Unit) {
				plan.Groups = append(plan.Groups, group)
			}
		}
	}
	// A cluster of which nothing is known would only turn every error into a note.
	d.plans = slices.DeleteFunc(d.plans, func(p *Plan) bool {
		return !slices.ContainsFunc(p.Groups, func(g *pools.Group) bool { return len(g.Pools) > 0 || g.Whole || g.Cluster != "" })
	})
	slices.SortStableFunc(d.plans, func(a, b *Plan) int { return cmp.Compare(a.Name, b.Name) })
	return d.plans
}

type discovery struct{ plans []*Plan }

func (p *Plan) has(unit string) bool {
	return unit != "" && slices.ContainsFunc(p.Groups, func(g *pools.Group) bool { return g.Unit == unit })
}

func (d *discovery) where(holds func(*Plan) bool) []*Plan {
	return slices.DeleteFunc(slices.Clone(d.plans), func(p *Plan) bool { return !holds(p) })
}

func (d *discovery) addNamed(group *pools.Group) {
	named := d.where(func(p *Plan) bool {
		first := p.Groups[0]
		// Two renders of one whole spec, as by two overlays, are two clusters.
		rival := group.Whole && first.Whole && group.Unit != "" && first.Unit != "" && group.Unit != first.Unit && repeats(p.Groups, group)
		return p.Name == group.Cluster && (group.Instance == first.Instance && !rival || group.Instance == "" && first.Instance != "")
	})
	if near := slices.IndexFunc(named, func(p *Plan) bool { return p.has(group.Unit) }); near >= 0 {
		named = named[near : near+1]
	}
	for _, plan := range named {
		plan.Groups = append(plan.Groups, group)
	}
	if len(named) == 0 {
		d.plans = append(d.plans, &Plan{Name: group.Cluster, Groups: []*pools.Group{group}})
	}
}

// repeats reports whether a group has a pool with the name of one in other groups.
func repeats(others []*pools.Group, group *pools.Group) bool {
	return slices.ContainsFunc(others, func(other *pools.Group) bool {
		return other.Unit != group.Unit && slices.ContainsFunc(other.Pools, func(theirs *model.Pool) bool {
			return slices.ContainsFunc(group.Pools, func(ours *model.Pool) bool { return ours.Name == theirs.Name })
		})
	})
}

// addLoose places the groups that name no cluster. They join the cluster that they are deployed with. Failing that,
// those of a unit that is a cluster, or that another unit repeats, form their own, and the rest form one more.
func (d *discovery) addLoose(groups []*pools.Group, isCluster func(string) bool) {
	inUnits := slices.DeleteFunc(slices.Clone(groups), func(g *pools.Group) bool { return g.Unit == "" })
	apart := map[string]bool{}
	for _, group := range inUnits {
		apart[group.Unit] = apart[group.Unit] || isCluster(group.Unit) || repeats(inUnits, group)
	}
	var own []*Plan
	for _, group := range groups {
		beside := d.where(func(p *Plan) bool { return p.has(group.Unit) })
		if len(beside) == 0 && isCluster(group.Unit) {
			beside = d.where(func(p *Plan) bool { return p.Name == group.Unit })
		}
		name := DefaultName
		if apart[group.Unit] {
			name = group.Unit
		}
		if at := slices.IndexFunc(own, func(p *Plan) bool { return p.Name == name }); len(beside) == 0 && at >= 0 {
			beside = own[at : at+1]
		}
		for _, plan := range beside {
			plan.Groups = append(plan.Groups, group)
		}
		if len(beside) == 0 {
			own = append(own, &Plan{Name: name, Groups: []*pools.Group{group}})
		}
	}
	for _, plan := range own {
		if isCluster(plan.Name) {
			plan.Name = path.Base(plan.Name)
		}
	}
	switch last := slices.IndexFunc(own, func(p *Plan) bool { return p.Name == DefaultName }); {
	case len(d.plans) == 1 && len(own) == 1:
		d.plans[0].Groups = append(d.plans[0].Groups, own[0].Groups...)
	case len(d.plans) == 0 && len(own) == 2 && last >= 0:
		own[1-last].Groups = append(own[1-last].Groups, own[last].Groups...)
		d.plans = own[1-last : 2-last]
	default:
		d.plans = append(d.plans, own...)
	}
}

// Choose returns the groups that belong to a configured cluster. Where they name several clusters and it is one of them, it gets only its own.
func Choose(groups []*pools.Group, name string) []*pools.Group {
	plans := Discover(groups, func(string) bool { return false })
	if at := slices.IndexFunc(plans, func(p *Plan) bool { return p.Name == name || p.Name+"@"+p.Groups[0].Unit == name }); at >= 0 && len(plans) > 1 {
		for _, plan := range plans {
			if plan.Name == DefaultName && plan != plans[at] {
				return append(plans[at].Groups, plan.Groups...)
			}
		}
		return plans[at].Groups
	}
	return groups
}
