package cluster

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
)

func (p *Plan) lacksKarpenterPools() bool {
	return slices.ContainsFunc(p.Groups, func(g *pools.Group) bool { return g.RunsKarpenter }) &&
		!slices.ContainsFunc(p.Groups, func(g *pools.Group) bool { return slices.ContainsFunc(g.Pools, pools.IsKarpenter) })
}

// openBecause says why the cluster may have more pools than those found, or returns "".
func (p *Plan) openBecause(all []*model.Pool) string {
	if at := slices.IndexFunc(p.Groups, func(g *pools.Group) bool { return g.Unreadable }); at >= 0 {
		return p.Groups[at].OpenBecause
	}
	switch {
	case len(all) > 0 && p.Open != nil && !*p.Open:
		return ""
	case p.Open != nil && *p.Open:
		return "the config says open: true"
	}
	hasSpecs := slices.ContainsFunc(all, func(pool *model.Pool) bool { return !pool.IsNode() })
	whole := false
	for _, group := range p.Groups {
		if group.OpenBecause != "" {
			return group.OpenBecause
		}
		typedNodes := len(group.Pools) > 0 && group.Pools[0].Type == model.TypedNode
		whole = whole || group.Whole && (!typedNodes || !hasSpecs)
	}
	if at := slices.IndexFunc(all, func(pool *model.Pool) bool { return !pool.Complete() }); at >= 0 {
		return "a part of pool " + all[at].Name + " is unknown"
	}
	switch {
	case len(all) == 0:
		return "none of its pools was found"
	case p.lacksKarpenterPools():
		return "it runs Karpenter, and no NodePool was found"
	case whole:
		return ""
	}
	return "only loose pools were found, and nothing that describes a whole cluster"
}
