package rules

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
)

var oversizedPod = rule{
	name: "oversized-pod", severity: model.Error, needsPools: true, strands: true, workload: checkOversized,
}

// poolShortage is what a pod lacks on a pool where nothing else is in its way.
type poolShortage struct {
	*placement.Shortage
	pool *model.Pool
}

func checkOversized(p *workloadPass) {
	if p.alreadyReported(nowhereToRun, model.Note) {
		return
	}
	stuck, isStuck := p.stuck()
	if !isStuck {
		p.checkCrowded()
		return
	}
	if !p.onlyTooLarge(stuck) {
		return
	}
	finding, slip := p.tooLarge(stuck.shortages)
	finding.Doubts = slices.Concat(stuck.doubts, finding.Doubts)
	if perPool, areLargeEnough := p.taintsInTheWay(stuck); areLargeEnough && !slip {
		taints := perPool[0]
		finding.Related = append(finding.Related, relatedTaints(taints)...)
		finding.Help += "; or to run on " + taints[0].pool.Name + ", " + addTolerations(taints)
	}
	if stuck.elsewhere && !slip && !p.namesMachineTypes(stuck.shortages) {
		finding.Doubts = append(finding.Doubts, mayHaveMorePools(p.cluster, model.Note))
		finding.Help += "; " + model.RemedyMorePools.String()
	}
	p.reportOn(nowhereToRun, finding)
}

// onlyTooLarge reports whether the workload's size is the mistake, and not a toleration that would open a larger pool.
func (p *workloadPass) onlyTooLarge(stuck stuck) bool {
	if len(stuck.shortages) == 0 {
		return false
	}
	perPool, areLargeEnough := p.taintsInTheWay(stuck)
	if !areLargeEnough {
		return true
	}
	lacksDevice := func(s poolShortage) bool { return s.Has == 0 && placement.IsExtendedResource(s.Need.Resource) }
	miss, tried := p.nearestMiss(slices.Concat(perPool...), p.idle)
	lost := func(loss model.Loss) bool {
		return p.landsWith(slices.Concat(p.workload.Tolerations, loss.Tolerations))
	}
	nearlyTolerates := tried && miss.isSlip()
	return !slices.ContainsFunc(stuck.shortages, lacksDevice) && !nearlyTolerates &&
		!slices.ContainsFunc(p.workload.Losses, lost)
}

// namesMachineTypes reports whether the workload selects only types that are too small, so that no other
// pool would help.
func (p *workloadPass) namesMachineTypes(shortages []poolShortage) bool {
	const typeKey = "node.kubernetes.io/instance-type"
	unjudged := func(name model.Value) bool {
		return !slices.ContainsFunc(shortages, func(s poolShortage) bool {
			return slices.ContainsFunc(s.pool.Size.Machines, func(m *model.Machine) bool { return name.Is(m.Type) })
		})
	}
	return placement.AlwaysSelects(p.workload, func(r model.Requirement) bool {
		return platform.CurrentKey(r.Key.Text) == typeKey && r.Operator.Is("In") &&
			!slices.ContainsFunc(r.Values, unjudged)
	})
}

// tooLarge words the shortage that is nearest to being met, and reports whether its quantity looks like a
// slip of the unit.
func (p *workloadPass) tooLarge(shortages []poolShortage) (finding model.Finding, slip bool) {
	w := p.workload
	nearest := slices.MaxFunc(shortages, func(a, b poolShortage) int { return cmp.Compare(a.share(), b.share()) })
	need, among := nearest.Need, ""
	switch {
	case slices.ContainsFunc(shortages, func(s poolShortage) bool { return s.Need.Resource != need.Resource }):
		among = " of pool " + nearest.pool.Name
	case len(shortages) < len(p.cluster.Pools):
		among = " that it can use"
	}
	finding = model.Finding{
		Message: w.Title() + " " + nearest.Among(among), Span: cmp.Or(need.Written.Span, w.Span), Lack: true,
		Label: "no node has room for the pod", Help: helpToShrink(nearest), Doubts: slices.Clone(nearest.Doubts),
	}
	for _, each := range shortages {
		title := each.pool.Title()
		if each.Type() != "" {
			title += " (" + each.Type() + ")"
		}
		finding.Related = append(finding.Related, model.Related{Span: each.Span, Message: title + ": " + each.String()})
	}
	if finding.Span.File != w.Span.File {
		finding.Related = append(finding.Related, model.Related{Span: w.Span, Message: w.Title() + " is defined here"})
	}
	meant, slip := meantQuantity(nearest.Shortage)
	if slip {
		finding.Message += "; did you mean " + meant + "?"
		finding.Help = "change it to " + meant
		finding.Fix = unsafeFix(model.Edit{Kind: model.Replace, At: need.Written, Text: meant})
	}
	if isRemote(finding.Span) {
		finding.Fix = model.Fix{}
		finding.Help += "; it is written in a remote source, so set the pod's resources by a value or a patch"
	}
	return finding, slip
}

// share returns how much of the need is met.
func (s poolShortage) share() float64 { return float64(s.Has-s.Daemons) / float64(s.Need.Amount) }

func helpToShrink(s poolShortage) string {
	switch resource := s.Need.Resource; {
	case resource == "pods":
		return "raise the most pods that a node of " + s.pool.Name + " may run, which counts those of DaemonSets"
	case s.Has == 0:
		return "select or add a pool that has " + resource + ", or remove the request"
	case resource == "ephemeral-storage":
		return "ask for less, or give " + s.pool.Name + " a larger disk"
	}
	return "ask for less, or give " + s.pool.Name + " a larger machine type"
}

// checkCrowded reports a pod that fits an empty node, and none that runs the cluster's DaemonSets.
func (p *workloadPass) checkCrowded() {
	w := p.workload
	isBound := w.PerNode || !w.NodeName.Empty()
	if !p.placed() || isBound || p.row().Best == placement.Blocked {
		return
	}
	var crowded []*model.Pool
	for i := range p.row().Where(placement.Result.MayLand) {
		if !p.row().Crowded(w, i, p.daemonsOn(p.cluster, i)) {
			return
		}
		crowded = append(crowded, p.cluster.Pools[i])
	}
	if !p.poolNames.NeedsKnownPool(w, p.cluster) {
		return
	}
	var shortages []poolShortage
	var doubts []model.Doubt
	pod := placement.Admit(w, p.cluster)
	for i, pool := range p.cluster.Pools {
		if !slices.Contains(crowded, pool) {
			doubts = append(doubts, pod.Doubts(pool)...)
		} else if shortage := p.shortageBesideDaemons(pod, i); shortage != nil {
			shortages = append(shortages, poolShortage{shortage, pool})
			doubts = slices.Concat(doubts, shortage.Doubts, placement.PoolDoubts(pool))
		}
	}
	if len(shortages) < len(crowded) {
		return
	}
	finding, _ := p.tooLarge(shortages)
	finding.Doubts = append(finding.Doubts, doubts...)
	daemons := p.daemonsOn(p.cluster, slices.Index(p.cluster.Pools, crowded[0]))
	finding.Related = append(finding.Related, relatedDaemons(daemons)...)
	if !p.cluster.Closed() && !p.namesOnlyKnownPools() && !p.namesMachineTypes(shortages) {
		finding.Doubts = append(finding.Doubts, mayHaveMorePools(p.cluster, model.Note))
		finding.Help += "; " + model.RemedyMorePools.String()
	}
	p.reportOn(nowhereToRun, finding)
}
