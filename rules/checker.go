package rules

import (
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Checker runs the built-in rules on an inventory. It may be used from several goroutines.
type Checker struct {
	inventory *model.Inventory
	table     *placement.Table
	poolNames placement.Names
	// rules is the registry, which a rule cannot name.
	rules []*rule
	off   func(rule string) bool
	// scripted holds the taints that kubectl commands set, by key.
	scripted map[string][]*model.Taint
	// pooled holds the taints of each cluster.
	pooled map[*model.Cluster]taintIndex
	// meeting returns the workloads that meet each cluster, and crowds all that may be in it.
	// Both leave out those that run on every node.
	meeting func() map[*model.Cluster][]*model.Workload
	crowds  func() map[*model.Cluster][]crowd
	// residents returns those of each cluster that are scheduled alike.
	residents func() map[scheduledIn][]*model.Workload
	asSeen    func() map[poolIn][]*model.Pool
	// portClashes returns the DaemonSets that need a port which another has.
	portClashes func() clashesByCluster
	// refusedClasses holds the RuntimeClasses with a mistake of their own, which explains their pods' too.
	refusedClasses map[*model.RuntimeClass]bool
	daemonShare    daemonShare
}

// poolTaint is a taint with its pool, and the pool's place in its cluster.
type poolTaint struct {
	*model.Taint
	pool  *model.Pool
	index int
}

// NewChecker returns a checker that leaves out the rules for which off holds.
func NewChecker(inventory *model.Inventory, table *placement.Table, off func(rule string) bool) *Checker {
	checker := &Checker{
		inventory: inventory, table: table, rules: registry, off: off,
		scripted: map[string][]*model.Taint{}, pooled: map[*model.Cluster]taintIndex{},
	}
	scheduled := list.Without(inventory.Workloads, func(w *model.Workload) bool { return w.PerNode })
	checker.meeting = sync.OnceValue(func() map[*model.Cluster][]*model.Workload {
		return byCluster(scheduled, func(w *model.Workload) []*model.Cluster { return w.Tie.Clusters })
	})
	checker.crowds = sync.OnceValue(func() map[*model.Cluster][]crowd { return crowdsByCandidate(scheduled) })
	checker.residents = sync.OnceValue(func() map[scheduledIn][]*model.Workload {
		return residentsByScheduling(inventory)
	})
	checker.asSeen = sync.OnceValue(func() map[poolIn][]*model.Pool { return poolsAsSeen(inventory) })
	checker.portClashes = sync.OnceValue(func() clashesByCluster { return findPortClashes(inventory, table) })
	for _, written := range inventory.TaintLists {
		for i := range written.Taints {
			if taint := &written.Taints[i]; written.Consumer == kubectl {
				checker.scripted[taint.Key.Text] = append(checker.scripted[taint.Key.Text], taint)
			}
		}
	}
	for _, cluster := range inventory.Clusters {
		checker.pooled[cluster] = newTaintIndex(cluster)
	}
	checker.refusedClasses = map[*model.RuntimeClass]bool{}
	for _, class := range inventory.RuntimeClasses {
		fragment := barePod(class)
		fragment.Doubts = []model.Doubt{{Allows: model.Off}}
		findings := checker.Workload(fragment, model.NoCluster())
		checker.refusedClasses[class] = slices.ContainsFunc(findings, func(f model.Finding) bool {
			return f.Severity == model.Error
		})
	}
	return checker
}

// WithAllRules returns a checker that has no rule switched off.
func WithAllRules(inventory *model.Inventory, table *placement.Table) *Checker {
	return NewChecker(inventory, table, func(string) bool { return false })
}

// Workload judges one workload in one cluster, which may have no pools.
// Of other workloads it may read only the DaemonSets and those of its own file:
// an editor keeps its findings while the rest change.
func (c *Checker) Workload(workload *model.Workload, cluster *model.Cluster) []model.Finding {
	p := c.passOver(workload, cluster)
	p.run()
	return slices.DeleteFunc(p.findings, func(finding model.Finding) bool { return c.off(finding.Rule) })
}

func (p *workloadPass) run() {
	for _, each := range p.rules {
		p.rule = each
		// A rule that is off still runs, so that no later rule reports a symptom of what it found.
		runs := p.rule.severity == model.Error || !p.off(p.rule.name)
		if p.rule.workload != nil && runs {
			p.rule.workload(p)
		}
	}
}

// Rest judges all that is no workload: files, written taints and pools.
func (c *Checker) Rest() []model.Finding {
	p := &pass{Checker: c}
	for _, each := range registry {
		p.rule = each
		if c.off(p.rule.name) {
			continue
		}
		if p.rule.inventory != nil {
			p.rule.inventory(p)
		}
		for i := 0; p.rule.taints != nil && i < len(c.inventory.TaintLists); i++ {
			p.rule.taints(p, &c.inventory.TaintLists[i])
		}
		for i := 0; p.rule.cluster != nil && i < len(c.inventory.Clusters); i++ {
			first, cluster := len(p.findings), c.inventory.Clusters[i]
			p.rule.cluster(p, cluster)
			for added := range p.findings[first:] {
				p.findings[first+added].Clusters = []string{cluster.Name}
			}
		}
	}
	return p.findings
}

// byCluster files each item under its clusters.
func byCluster[T any](items []T, clustersOf func(T) []*model.Cluster) map[*model.Cluster][]T {
	filed := map[*model.Cluster][]T{}
	for _, item := range items {
		for _, cluster := range clustersOf(item) {
			filed[cluster] = append(filed[cluster], item)
		}
	}
	return filed
}
