package rules

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var daemonSetMissesPool = rule{
	name: "daemonset-misses-pool", severity: model.Warning, needsPools: true, missesPool: true,
	workload: checkDaemonSet, collapse: collapseMissedPools,
}

func checkDaemonSet(p *workloadPass) {
	w := p.workload
	if !w.IsDaemonSet() || !p.placed() || p.alreadyReported(nowhereToRun, model.Note) {
		return
	}
	p.checkNarrowed()
	missesMost := sync.OnceValue(p.missesMostNodes)
	for i, result := range p.row().Where(maySelect) {
		isSelected := result.Selector.Lands()
		if isSelected {
			p.checkStartUp(i)
		}
		if result.Verdict != placement.Blocked {
			continue
		}
		pool, pod := p.cluster.Pools[i], placement.Admit(w, p.cluster)
		if !isSelected && slices.ContainsFunc(pod.Explain(pool), mayPickOtherNodes) {
			continue
		}
		taints := slices.DeleteFunc(p.blockedOn(pod, i).taints(), func(t poolTaint) bool { return t.Transient })
		if len(taints) == 0 {
			if isSelected {
				p.checkRoomOn(pool, pod)
			}
			continue
		}
		finding := model.Finding{
			Message: missesPools(w.Object, pool.Name), Span: w.Span, Label: "does not tolerate " + taints[0].String(),
			Doubts:  pod.Doubts(pool),
			Related: relatedTaints(taints), Subject: pool.Name,
		}
		isUsers := func(t model.Toleration) bool { return !isRemote(t.Span) }
		if !p.isActionable("", finding) && !slices.ContainsFunc(w.Tolerations, isUsers) {
			continue // before the help, which may cost a render
		}
		finding.Help = helpToTolerate(&finding, w, taints) + "; or select only the pools that it is for"
		var explains []topic
		miss, tried := p.nearestMiss(taints, p.idle)
		if tried {
			miss.pointAt(&finding)
			explains = append(explains, tolerationTopic(miss.index))
		}
		if !isSelected {
			finding.Doubts = append(finding.Doubts, mayBeIntended("its affinity may leave the pool out"))
		}
		isSystemPool := slices.ContainsFunc(taints, func(t poolTaint) bool { return isSystemKey(t.Key.Text) })
		if isSystemPool && !tried && !missesMost() {
			finding.Doubts = append(finding.Doubts, mayBeIntended("the pool is kept for the cluster's own components"))
		}
		onlyNote := model.Ceiling(finding.Doubts) <= model.Note
		finding.Group = fmt.Sprint(finding.Span, w.Title(), onlyNote)
		p.reportOn(taintTopic(taints[0].Taint), finding, explains...)
	}
}

// mayPickOtherNodes holds for a test that cannot be decided, unless it only leaves some nodes out.
func mayPickOtherNodes(reason placement.Reason) bool {
	if reason.Verdict != placement.Unknown || reason.Taint != nil {
		return false
	}
	entry := reason.Requirement
	return entry == nil || !slices.Contains([]string{"NotIn", "DoesNotExist"}, entry.Operator.Text)
}

// missesMostNodes reports whether the DaemonSet is kept off more than half of the nodes that it selects.
func (p *workloadPass) missesMostNodes() bool {
	var missed, reached int64
	for i, result := range p.row().Where(maySelect) {
		fewest, most := placement.NodeRange(p.cluster.Pools[i])
		if result.MayLand() {
			reached += int64(most)
		} else if result.Selector.Lands() {
			missed += int64(fewest)
		}
	}
	return p.cluster.Closed() && missed > reached
}

// checkRoomOn reports a pool whose nodes each get a pod of the DaemonSet that is too large to start.
func (p *workloadPass) checkRoomOn(pool *model.Pool, pod *placement.Pod) {
	obstacles := pod.Obstacles(pool)
	if len(obstacles) != 1 || obstacles[0].Shortage == nil {
		return
	}
	w, shortage := p.workload, poolShortage{obstacles[0].Shortage, pool}
	finding := model.Finding{
		Message: missesPools(w.Object, pool.Name), Span: cmp.Or(shortage.Need.Written.Span, w.Span), Subject: pool.Name,
		Label: "no node there has room for the pod", Help: "ask for less, or select only the pools that it is for",
		Doubts:  pod.Doubts(pool),
		Related: []model.Related{{Span: shortage.Span, Message: pool.Title() + ": " + shortage.String()}},
	}
	finding.Group = fmt.Sprint(finding.Span, w.Title(), "size", model.Ceiling(finding.Doubts) <= model.Note)
	p.reportOn("", finding)
}

// startUpAgents maps well-known DaemonSets to the start-up taint that each removes.
var startUpAgents = map[string]string{
	"cilium": "node.cilium.io/agent-not-ready", "ebs-csi-node": "ebs.csi.aws.com/agent-not-ready",
	"efs-csi-node": "efs.csi.aws.com/agent-not-ready",
}

func (p *workloadPass) checkStartUp(pool int) {
	w := p.workload
	for _, taint := range p.taintsWithKey(startUpAgents[w.Name]) {
		// A toleration with the key is left to unmatched-toleration.
		named := slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool { return t.Key.Is(taint.Key.Text) })
		blocksAtStart := taint.Transient && taint.Known() && !taint.Effect.Is(model.PreferNoSchedule)
		if taint.index != pool || named {
			continue
		}
		if blocksAtStart && !p.tolerates(taint.Taint) {
			finding := model.Finding{
				Message: missesPools(w.Object, taint.pool.Name), Span: w.Span,
				Label:   "does not tolerate " + taint.String() + ", which only it removes",
				Related: relatedTaints([]poolTaint{taint}), Subject: taint.pool.Name,
				Group: fmt.Sprint(w.Span, "start-up"),
			}
			finding.Help = helpToTolerate(&finding, w, []poolTaint{taint})
			p.reportOn(taintTopic(taint.Taint), finding)
		}
	}
}

func missesPools(daemonSet model.Object, pools ...string) string {
	return fmt.Sprintf("%s does not run on %s", daemonSet.Title(), poolsNamed(pools))
}

func collapseMissedPools(members []model.Finding) model.Finding {
	finding := members[0]
	pools := []string{finding.Subject}
	finding.Related, finding.Clusters = slices.Clone(finding.Related), slices.Clone(finding.Clusters)
	for _, member := range members[1:] {
		pools = append(pools, member.Subject)
		finding.Related = append(finding.Related, member.Related...)
		finding.Clusters = append(finding.Clusters, member.Clusters...)
		if member.Help != members[0].Help {
			finding.Label = "does not tolerate their taints"
			finding.Help = "tolerate each taint, or all of them with {operator: Exists}; " +
				"or select only the pools that it is for"
			if finding.Setting != "" {
				finding.Help = "set " + finding.Setting + " to " + finding.Help
			}
		}
	}
	finding.Message, finding.Clusters = missesPools(finding.Object, pools...), list.Distinct(finding.Clusters)
	return finding
}
