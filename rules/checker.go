package rules

import (
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Checker runs the built-in rules on an inventory. It may be used from several goroutines.
type Checker struct {
	inventory *model.Inventory
	table     *placement.Table
	off       func(rule string) bool
	// scripted holds the taints that kubectl commands set, by key.
	scripted map[string][]*model.Taint
	// pooled holds the taints of each cluster, by key.
	pooled map[*model.Cluster]map[string][]poolTaint
	// refusedClasses holds the RuntimeClasses with a mistake of their own, which explains their pods' too.
	refusedClasses map[*model.RuntimeClass]bool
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
		inventory: inventory, table: table, off: off,
		scripted: map[string][]*model.Taint{}, pooled: map[*model.Cluster]map[string][]poolTaint{},
	}
	for _, list := range inventory.TaintLists {
		for i := range list.Taints {
			if taint := &list.Taints[i]; list.Consumer == kubectl {
				checker.scripted[taint.Key.Text] = append(checker.scripted[taint.Key.Text], taint)
			}
		}
	}
	for _, cluster := range inventory.Clusters {
		byKey := map[string][]poolTaint{}
		for taint := range taintsOf(cluster) {
			byKey[taint.Key.Text] = append(byKey[taint.Key.Text], taint)
		}
		checker.pooled[cluster] = byKey
	}
	checker.refusedClasses = map[*model.RuntimeClass]bool{}
	for _, class := range inventory.RuntimeClasses {
		findings := checker.Workload(&model.Workload{Object: class.Object, Scheduling: class.Scheduling, Certainty: model.Fragment}, model.NoCluster())
		checker.refusedClasses[class] = slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Severity == model.Error })
	}
	return checker
}

// Workload judges one workload in one cluster, which may have no pools.
func (c *Checker) Workload(workload *model.Workload, cluster *model.Cluster) []model.Finding {
	p := &workloadPass{pass: pass{Checker: c}, workload: workload, cluster: cluster}
	for _, p.rule = range registry {
		// A rule that is off still runs, so that no later rule reports a symptom of what it found.
		if p.rule.workload != nil && (p.rule.severity == model.Error || !c.off(p.rule.name)) {
			p.rule.workload(p)
		}
	}
	return slices.DeleteFunc(p.findings, func(finding model.Finding) bool { return c.off(finding.Rule) })
}

// Rest judges all that is no workload: files, written taints and pools.
func (c *Checker) Rest() []model.Finding {
	p := &pass{Checker: c}
	for _, p.rule = range registry {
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

// pass collects the findings of one rule after another.
type pass struct {
	*Checker
	rule     *rule
	findings []model.Finding
}

// report adds a finding. One without a severity gets the rule's.
func (p *pass) report(finding model.Finding) {
	finding.Rule = p.rule.name
	if finding.Severity == model.Off {
		finding.Severity = p.rule.severity
	}
	p.findings = append(p.findings, finding)
}

// topic is a part of a workload's story that only one rule may tell.
type topic string

const nowhereToRun topic = "nowhere"

func tolerationTopic(index int) topic { return topic("toleration " + strconv.Itoa(index)) }

func taintTopic(taint *model.Taint) topic { return topic("taint " + taint.String()) }

type claim struct {
	topic    topic
	rule     *rule
	severity model.Severity
}

// workloadPass is one workload being judged in one cluster.
type workloadPass struct {
	pass
	workload *model.Workload
	cluster  *model.Cluster
	claims   []claim
	// refused is set once the object is known to be invalid, so that it is not placed.
	refused   bool
	cachedRow *placement.Row
}

// reportOn adds a finding about a topic, unless an earlier rule has said as much. The finding also explains the other topics.
func (p *workloadPass) reportOn(about topic, finding model.Finding, explains ...topic) {
	if finding.Severity == model.Off {
		finding.Severity = p.rule.severity
	}
	if p.claimed(about, finding.Severity) {
		return
	}
	for _, each := range append(explains, about) {
		p.claims = append(p.claims, claim{each, p.rule, finding.Severity})
	}
	finding.Object = p.workload.Object
	p.report(finding)
}

func (p *workloadPass) claimed(about topic, severity model.Severity) bool {
	return about != "" && slices.ContainsFunc(p.claims, func(c claim) bool {
		return c.topic == about && c.rule != p.rule && c.severity >= severity
	})
}

// refuse reports a mistake for which the API server refuses the workload.
func (p *workloadPass) refuse(about topic, m mistake) {
	p.refused = true
	p.reportOn("", m.finding(p.workload.Object, apiServer), about)
}

// whole reports whether the workload is deployed as it stands.
func (p *workloadPass) whole() bool { return !p.refused && p.workload.Certainty != model.Fragment }

// untied reports whether the workload is judged against several clusters, for want of knowing its own.
func (p *workloadPass) untied() bool { return !p.workload.Tied && len(p.workload.Clusters) > 1 }

// placed reports whether the workload's verdicts can support a finding.
func (p *workloadPass) placed() bool {
	w := p.workload
	return p.whole() && len(p.cluster.Pools) > 0 && (!w.UnknownKind || len(w.NodeSelector)+len(w.Required) > 0) && !p.refusedClasses[p.class()]
}

// class returns the workload's RuntimeClass, or nil.
func (p *workloadPass) class() *model.RuntimeClass {
	return p.cluster.RuntimeClasses[p.workload.RuntimeClass.Text]
}

func (p *workloadPass) row() *placement.Row {
	if p.cachedRow == nil {
		p.cachedRow = p.table.Row(p.workload, p.cluster)
	}
	return p.cachedRow
}

// landsWith reports whether other tolerations would give the workload a pool.
func (p *workloadPass) landsWith(tolerations []model.Toleration) bool {
	changed := *p.workload
	changed.Tolerations = tolerations
	return p.table.Row(&changed, p.cluster).Best != placement.Blocked
}

// taintsWithKey returns the cluster's taints with this key.
func (p *workloadPass) taintsWithKey(key string) []poolTaint { return p.pooled[p.cluster][key] }

// tolerates reports whether any written toleration may match the taint.
func (p *workloadPass) tolerates(taint *model.Taint) bool {
	for i := range p.workload.Tolerations {
		if placement.Tolerates(&p.workload.Tolerations[i], taint) != placement.No {
			return true
		}
	}
	return false
}
