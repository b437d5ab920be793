package cluster

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
)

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
		switch {
		case group.OpenBecause != "":
			return group.OpenBecause
		case group.RunsKarpenter && !slices.ContainsFunc(all, pools.IsKarpenter):
			return "it runs Karpenter, and no NodePool was found"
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
	case whole:
		return ""
	}
	return "only loose pools were found, and nothing that describes a whole cluster"
}
