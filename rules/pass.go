package rules

import (
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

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
