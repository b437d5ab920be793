package rules

import (
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// alike is a set of workloads that are scheduled the same way in one cluster. The pass is that of the first.
type alike struct {
	*workloadPass
	crowds []crowd
}

func (a *alike) members() []*model.Workload { return slices.Concat(a.crowds...) }

// crowd is a set of workloads that may be in the same clusters, and are scheduled the same way in each.
type crowd = []*model.Workload

// poolUsers tells who uses the pools of one cluster.
type poolUsers struct {
	all []*alike
	// used is set for each pool that a workload may land on, or is reported as stuck before.
	used []bool
	// blocked holds, for each pool, the workloads that ask for it by a pool's own label in vain, with no
	// finding for that.
	blocked [][]*alike
	taints  taintIndex
	// named remembers whether any workload names a kind of taint.
	named map[int]bool
}

func (c *Checker) poolUsers(cluster *model.Cluster) *poolUsers {
	users := &poolUsers{
		all: c.usersOf(cluster), used: make([]bool, len(cluster.Pools)), blocked: make([][]*alike, len(cluster.Pools)),
		taints: c.pooled[cluster], named: map[int]bool{},
	}
	for _, user := range users.all {
		stuck := user.reportedAsStuck()
		insists := sync.OnceValue(func() bool { return !stuck && user.placed() && user.namesOnlyKnownPools() })
		for pool, result := range user.row().Where(maySelect) {
			if result.Verdict != placement.Blocked || stuck {
				users.used[pool] = true
			} else if result.Selector.Lands() && insists() {
				users.blocked[pool] = append(users.blocked[pool], user)
			}
		}
	}
	return users
}

// shutOut returns the workloads that select a pool in vain, if no workload at all names its taint.
func (u *poolUsers) shutOut(taint poolTaint) []*alike {
	if len(u.blocked[taint.index]) == 0 {
		return nil
	}
	kind := u.taints.kindOf[taint.Taint]
	if _, known := u.named[kind]; !known {
		u.named[kind] = slices.ContainsFunc(u.all, func(user *alike) bool { return user.names(taint.Taint) })
	}
	if u.named[kind] {
		return nil
	}
	return list.Without(u.blocked[taint.index], func(user *alike) bool { return user.tolerates(taint.Taint) })
}

// crowdsByCandidate returns those that may be in each cluster.
func crowdsByCandidate(workloads []*model.Workload) map[*model.Cluster][]crowd {
	type likeness struct {
		scheduling string
		candidates list.Identity[*model.Cluster]
		untied     bool
	}
	likenessOf := func(w *model.Workload) likeness {
		return likeness{placement.Likeness(w), list.IdentityOf(w.Tie.Candidates), w.Tie.IsUndecided()}
	}
	crowds := list.Groups(workloads, likenessOf)
	return byCluster(crowds, func(each crowd) []*model.Cluster { return each[0].Tie.Candidates })
}

// usersOf returns the workloads that may give a cluster's pools a purpose.
func (c *Checker) usersOf(cluster *model.Cluster) []*alike {
	type likeness struct {
		row    *placement.Verdicts
		untied bool
	}
	var users []*alike
	known := map[likeness]*alike{}
	for _, each := range c.crowds()[cluster] {
		p := c.passOver(each[0], cluster)
		key := likeness{p.row(), p.untied()}
		if known[key] == nil {
			known[key] = &alike{workloadPass: p}
			users = append(users, known[key])
		}
		known[key].crowds = append(known[key].crowds, each)
	}
	return users
}

// reportedAsStuck reports whether the workload has nowhere to run, and a finding of its own that says so.
func (p *workloadPass) reportedAsStuck() bool {
	isBlockedIn := func(cluster *model.Cluster) bool {
		return p.table.Verdicts(p.workload, cluster).Best == placement.Blocked
	}
	if p.row().Best != placement.Blocked {
		return false
	}
	return !p.untied() || list.All(p.workload.Tie.Clusters, isBlockedIn)
}

// names reports whether a toleration with the taint's key may match it.
func (p *workloadPass) names(taint *model.Taint) bool {
	return slices.ContainsFunc(p.workload.Tolerations, func(t model.Toleration) bool {
		return t.Key.Is(taint.Key.Text) && placement.Tolerates(&t, taint) != placement.No
	})
}
