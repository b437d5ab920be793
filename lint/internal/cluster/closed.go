package cluster

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/model"
)

func (c *Definition) lacksKarpenterPools() bool {
	return slices.ContainsFunc(c.Declarations, func(spec *pools.Declaration) bool { return spec.RunsKarpenter }) &&
		!slices.ContainsFunc(c.Declarations, func(spec *pools.Declaration) bool { return slices.ContainsFunc(spec.Pools, karpenter.Starts) })
}

// openBecause says why the cluster may have more pools than those found, or returns "".
func (c *Definition) openBecause(all []*model.Pool) string {
	if at := slices.IndexFunc(c.Declarations, func(spec *pools.Declaration) bool { return spec.Unreadable }); at >= 0 {
		return c.Declarations[at].OpenBecause
	}
	switch {
	case len(all) > 0 && c.Open != nil && !*c.Open:
		return ""
	case c.Open != nil && *c.Open:
		return "the config says open: true"
	}
	hasSpecs := slices.ContainsFunc(all, func(pool *model.Pool) bool { return !pool.IsNode() })
	var wholeSpec, wholeList bool
	var omitsNodes string
	for _, declaration := range c.Declarations {
		if declaration.OpenBecause != "" {
			return declaration.OpenBecause
		}
		if declaration.IsNode() {
			wholeList = wholeList || !hasSpecs || declaration.Pools[0].Type == model.LiveNode
			omitsNodes = cmp.Or(omitsNodes, declaration.OmitsNodesBecause())
		} else {
			wholeSpec = wholeSpec || declaration.Whole
		}
	}
	if at := slices.IndexFunc(all, func(pool *model.Pool) bool { return !pool.Complete() }); at >= 0 {
		return "a part of pool " + all[at].Name + " is unknown"
	}
	switch {
	case len(all) == 0:
		return "none of its pools was found"
	case c.lacksKarpenterPools():
		return "it runs Karpenter, and no NodePool was found"
	case wholeSpec:
		return ""
	case omitsNodes != "":
		return omitsNodes
	case !c.Preferred && !c.Destination.Known() && pools.OnlyPatch(all): // the user did not name them
		return "its Nodes only add labels or taints, so they need not be all of its nodes"
	case wholeList:
		return ""
	}
	return "only loose pools were found, and nothing that describes a whole cluster"
}
