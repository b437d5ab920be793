package rules

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// pass collects the findings of one rule after another.
type pass struct {
	*Checker
	rule     *rule
	findings []model.Finding
	// alone is the pass, without pools, over the last workload of reportFor.
	alone *workloadPass
}

// report adds a finding.
func (p *pass) report(finding model.Finding) { p.findings = append(p.findings, p.complete(finding)) }

// reportFor adds a finding about a workload from outside its own pass, unless the API server refuses it.
func (p *pass) reportFor(w *model.Workload, about topic, finding model.Finding) {
	if p.alone == nil || p.alone.workload != w {
		p.alone = p.passOver(w, model.NoCluster())
		p.alone.run()
	}
	own := p.alone
	if own.refused {
		return
	}
	own.rule, own.findings, own.reported = p.rule, nil, nil
	finding.Doubts = append(finding.Doubts, own.doubts...)
	finding.Clusters = list.Map(w.Tie.Clusters, func(cluster *model.Cluster) string { return cluster.Name })
	own.reportOn(about, finding)
	p.findings = append(p.findings, own.findings...)
}

// complete adds what the rule decides, and applies the finding's doubts. One without a severity starts from the rule's.
func (p *pass) complete(finding model.Finding) model.Finding {
	finding.Rule, finding.PerWorkload = p.rule.name, p.rule.strands
	finding.Severity = cmp.Or(finding.Severity, p.rule.severity)
	finding.Cap()
	return finding
}

// topic is something about a workload, such as one toleration, that only one rule may report.
type topic string

const nowhereToRun topic = "nowhere"

func tolerationTopic(index int) topic { return topic("toleration " + strconv.Itoa(index)) }

func taintTopic(taint *model.Taint) topic { return topic("taint " + taint.String()) }

// reportedTopic records that a rule has a finding about a topic.
type reportedTopic struct {
	rule     *rule
	severity model.Severity
}

// workloadPass is one workload being judged in one cluster.
type workloadPass struct {
	pass
	workload *model.Workload
	cluster  *model.Cluster
	// doubts are those of the workload, whatever the pool.
	doubts []model.Doubt
	// provable is the answer of placement.Placed, which knows nothing of the cluster or of refusals.
	provable bool
	reported map[topic][]reportedTopic
	// refused is set once the object is known to be invalid, so that it is not placed.
	refused   bool
	cachedRow *placement.Verdicts
	// tolerated remembers the answers of tolerates.
	tolerated map[*model.Taint]bool
}

func (c *Checker) passOver(workload *model.Workload, cluster *model.Cluster) *workloadPass {
	return &workloadPass{
		pass: pass{Checker: c}, workload: workload, cluster: cluster,
		doubts: placement.WorkloadDoubts(workload), provable: placement.Placed(workload),
	}
}

// reportOn adds a finding about a topic, unless an earlier rule has one there that is as severe.
// The finding also explains the other topics.
func (p *workloadPass) reportOn(about topic, finding model.Finding, explains ...topic) {
	if !p.isActionable(about, finding) {
		return
	}
	p.helpToOverride(&finding)
	if p.rule.needsPools {
		finding.Doubts = slices.Concat(finding.Doubts, p.doubts)
	}
	if p.rule.strands || p.rule.missesPool || about == noRoom {
		p.relateAdditions(&finding)
	}
	finding.Object = p.workload.Object
	finding = p.complete(finding)
	if p.alreadyReported(about, finding.Severity) {
		return
	}
	for _, each := range append(explains, about) {
		p.record(each, finding.Severity)
	}
	p.findings = append(p.findings, finding)
}

// record notes that the current rule has a finding about a topic.
func (p *workloadPass) record(about topic, severity model.Severity) {
	if p.reported == nil {
		p.reported = map[topic][]reportedTopic{}
	}
	if entry := (reportedTopic{p.rule, severity}); !slices.Contains(p.reported[about], entry) {
		p.reported[about] = append(p.reported[about], entry)
	}
}

func (p *workloadPass) alreadyReported(about topic, severity model.Severity) bool {
	return about != "" && slices.ContainsFunc(p.reported[about], func(r reportedTopic) bool {
		return r.rule != p.rule && r.severity >= severity
	})
}

// refuse reports a mistake for which the API server refuses the workload.
func (p *workloadPass) refuse(about topic, m mistake) {
	w := p.workload
	finding := m.finding(w.Object, apiServer)
	if throughHelm := w.Maker.IsChart() || w.InValues; throughHelm && m.stray != nil {
		finding.Message = fmt.Sprintf("%s has %s, which Helm drops without a word", w.Title(), m.has)
		finding.Severity = model.Warning
		finding.Doubts = append(finding.Doubts, model.DroppedByHelm)
		// Where it lands without the field is no second mistake.
		picksNodes := m.stray.Section == model.InTolerations || m.stray.Section == model.InSelector
		if picksNodes && !isRemote(m.at) {
			p.refused = true
		}
		p.reportOn("", finding, about)
		return
	}
	p.refused = true // a tool's settings are not placed either
	switch {
	case m.ofType && mayBeToolSettings(w):
		finding.Doubts = append(finding.Doubts, mayTakeAnyType(m.at))
	case m.ofType && w.InValues:
		finding.Doubts = append(finding.Doubts, mayBeQuoted(m.at))
	case m.unfilled && onChartDefaults(w):
		finding.Doubts = append(finding.Doubts, mayBeFilledIn(m.at))
	case m.ofPods && w.Kind != "Pod":
		finding.Message = fmt.Sprintf("%s has %s, so %s refuses its pods", w.Title(), m.has, apiServer)
		finding.Doubts = append(finding.Doubts, mayChangePods)
	default:
		finding.Refused = true
	}
	p.reportOn("", finding, about)
}

// whole reports whether the workload is deployed as it stands.
func (p *workloadPass) whole() bool { return !p.refused && model.Ceiling(p.doubts) != model.Off }

// untied reports whether the workload is judged against several clusters, for want of knowing its own.
func (p *workloadPass) untied() bool { return p.workload.Tie.IsUndecided() }

// placed reports whether the workload's verdicts can support a finding.
func (p *workloadPass) placed() bool {
	isRefused := p.refused || p.refusedClasses[p.class()]
	return !isRefused && len(p.cluster.Pools) > 0 && p.provable
}

// class returns the workload's RuntimeClass, or nil.
func (p *workloadPass) class() *model.RuntimeClass {
	return p.cluster.RuntimeClasses[p.workload.RuntimeClass.Text]
}

func (p *workloadPass) row() *placement.Verdicts {
	if p.cachedRow == nil {
		p.cachedRow = p.table.Verdicts(p.workload, p.cluster)
	}
	return p.cachedRow
}

// landsWith reports whether other tolerations would give the workload a pool.
func (p *workloadPass) landsWith(tolerations []model.Toleration) bool {
	changed := *p.workload
	changed.Tolerations = tolerations
	return p.table.Verdicts(&changed, p.cluster).Best != placement.Blocked
}

// taintsWithKey returns the cluster's taints with this key.
func (p *workloadPass) taintsWithKey(key string) []poolTaint { return p.pooled[p.cluster].byKey[key] }

func maySelect(r placement.Result) bool { return r.Selector != placement.Blocked }

// taintsWhere yields the taints of the pools on which the workload's result is wanted.
func (p *workloadPass) taintsWhere(wanted func(placement.Result) bool) iter.Seq[poolTaint] {
	return func(yield func(poolTaint) bool) {
		for index := range p.row().Where(wanted) {
			pool := p.cluster.Pools[index]
			for i := range pool.Taints {
				if !yield(poolTaint{&pool.Taints[i], pool, index}) {
					return
				}
			}
		}
	}
}

// tolerates reports whether any written toleration may match the taint.
func (p *workloadPass) tolerates(taint *model.Taint) bool {
	if answer, known := p.tolerated[taint]; known {
		return answer
	}
	if p.tolerated == nil {
		p.tolerated = map[*model.Taint]bool{}
	}
	answer := false
	for i := 0; i < len(p.workload.Tolerations) && !answer; i++ {
		answer = placement.Tolerates(&p.workload.Tolerations[i], taint) != placement.No
	}
	p.tolerated[taint] = answer
	return answer
}
