package topology

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func (c *Cluster) lacksKarpenterPools() bool {
	return slices.ContainsFunc(c.Specs, func(spec *Spec) bool { return spec.RunsKarpenter }) &&
		!slices.ContainsFunc(c.Specs, func(spec *Spec) bool { return slices.ContainsFunc(spec.Pools, karpenter.Starts) })
}

// whyIncomplete says why the cluster may have more pools than those found, or returns "".
func (c *Cluster) whyIncomplete() string {
	byFiles := c.whyFilesAreIncomplete(list.Without(c.Specs, (*Spec).isSnapshot))
	isDeclared := c.entry != nil && c.entry.Open != nil
	for _, snapshot := range c.snapshots() {
		switch why := c.whySnapshotIsIncomplete(snapshot); {
		case isDeclared:
		case why != "", snapshot.OnDemand, snapshot.MorePools.Exists() && byFiles != "":
			return cmp.Or(why, snapshot.MorePools.Why)
		default:
			return c.whyPoolIsIncomplete()
		}
	}
	return byFiles
}

// whyPoolIsIncomplete names a pool that may stand for any. Lesser gaps are left to the verdicts that depend on them.
func (c *Cluster) whyPoolIsIncomplete() string {
	if at := slices.IndexFunc(c.Pools, func(pool *model.Pool) bool { return pool.PartialLabels }); at >= 0 {
		return "a part of pool " + c.Pools[at].Name + " is unknown"
	}
	return ""
}

func (c *Cluster) whyFilesAreIncomplete(specs []*Spec) string {
	all := c.Pools
	if at := slices.IndexFunc(specs, func(spec *Spec) bool { return spec.Unreadable }); at >= 0 && c.snapshots() == nil {
		return specs[at].MorePools.Why
	}
	switch {
	case len(all) > 0 && c.isDeclaredComplete():
		return ""
	case c.entry != nil && c.entry.Open != nil && *c.entry.Open:
		return "the config says open: true"
	}
	hasSpecs := slices.ContainsFunc(all, func(pool *model.Pool) bool { return !pool.IsNode() })
	var wholeSpec, wholeList bool
	var omitsNodes string
	for _, spec := range specs {
		if spec.MorePools.Exists() {
			return spec.MorePools.Why
		}
		if spec.IsNode() {
			wholeList = wholeList || !hasSpecs || spec.Pools[0].Type == model.LiveNode
			omitsNodes = cmp.Or(omitsNodes, spec.OmitsNodesBecause())
		} else {
			wholeSpec = wholeSpec || spec.Whole
		}
	}
	switch why := c.whyPoolIsIncomplete(); {
	case why != "":
		return why
	case len(all) == 0:
		return "none of its pools was found"
	case c.lacksKarpenterPools():
		return "it runs Karpenter, and no NodePool was found"
	case wholeSpec:
		return ""
	case omitsNodes != "":
		return omitsNodes
	case !c.isGiven && c.entry == nil && pools.OnlyPatch(all): // the user did not name them
		return "its Nodes only add labels or taints, so they need not be all of its nodes"
	case wholeList:
		return ""
	}
	return "only loose pools were found, and nothing that describes a whole cluster"
}

func (c *Cluster) isDeclaredComplete() bool {
	return c.entry != nil && c.entry.Open != nil && !*c.entry.Open
}

// isLabelledByHand reports whether some of the cluster's machines outlive their specs, so that people label them.
func (c *Cluster) isLabelledByHand() bool {
	isNamed := c.isGiven || c.entry != nil
	return !c.isDeclaredComplete() && c.snapshots() == nil && slices.ContainsFunc(c.Pools, func(pool *model.Pool) bool {
		if pool.Type == model.TypedNode {
			return !isNamed
		}
		return pools.IsLongLived(pool)
	})
}

func (c *Cluster) hasOnlyFargate() bool {
	isWhole := func(spec *Spec) bool { return spec.Whole }
	mayHaveMore := func(spec *Spec) bool { return spec.MorePools.Exists() }
	return len(c.Pools) == 0 && len(c.Fargate) > 0 &&
		slices.ContainsFunc(c.Specs, isWhole) && !slices.ContainsFunc(c.Specs, mayHaveMore)
}
