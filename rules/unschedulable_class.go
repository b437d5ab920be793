package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// unschedulableClasses returns the RuntimeClasses that fit no pool of any cluster that has them.
func (c *Checker) unschedulableClasses() []*cause {
	var causes []*cause
	byClass, seen := map[model.Object]*cause{}, map[model.Object]bool{}
	for _, class := range c.inventory.RuntimeClasses {
		if c.refusedClasses[class] || seen[class.Object] {
			continue
		}
		finding, found := c.judgeClass(class)
		if !found {
			continue
		}
		explains := func(f *model.Finding) bool { return ruleNamed(f.Rule).strands }
		seen[class.Object] = true
		byClass[class.Object] = &cause{finding: finding, objects: map[model.Object]bool{}, explains: explains}
		causes = append(causes, byClass[class.Object])
	}
	for _, w := range c.inventory.Workloads {
		for _, cluster := range w.Tie.Candidates {
			class := cluster.RuntimeClasses[w.RuntimeClass.Text]
			if class == nil {
				continue
			}
			if each := byClass[class.Object]; each != nil && !each.objects[w.Object] {
				each.objects[w.Object] = true
				each.finding.Related = append(each.finding.Related, model.Related{
					Span: w.RuntimeClass.Span, Message: w.Title() + " names it",
				})
			}
		}
	}
	return causes
}

// barePod is a pod that has nothing but what a class gives it.
func barePod(class *model.RuntimeClass) *model.Workload {
	return &model.Workload{Object: class.Object, Scheduling: class.Scheduling}
}

// judgeClass returns the surest finding on a class, unless a pool takes it.
func (c *Checker) judgeClass(class *model.RuntimeClass) (best model.Finding, found bool) {
	for _, cluster := range c.inventory.Clusters {
		if cluster.RuntimeClasses[class.Name] != class {
			continue
		}
		p := c.passOver(barePod(class), cluster)
		if p.row().Best.Lands() {
			return best, false
		}
		finding, blamed := p.blameClass()
		if !blamed && p.row().First(selects) >= 0 {
			return best, false // its pods may bring the tolerations
		}
		finding.Rule, finding.Severity, finding.Object = unschedulablePod.name, model.Warning, class.Object
		finding.Message = class.Title() + " fits no known pool, nor does any pod that names it"
		finding.Clusters = []string{cluster.Name}
		finding.Cap()
		if blamed && finding.Severity > best.Severity {
			best, found = finding, true
		}
	}
	return best, found
}

func selects(r placement.Result) bool { return r.Selector.Lands() }

// blameClass points at what keeps a class from every pool, whatever its pods add.
func (p *workloadPass) blameClass() (finding model.Finding, found bool) {
	if p.row().First(selects) >= 0 {
		miss, near := p.nearestMiss(slices.Collect(p.taintsWhere(selects)), p.idle)
		if !near || !miss.taint.Repels() || p.tolerates(miss.taint.Taint) {
			return finding, false
		}
		miss.pointAt(&finding)
		finding.Fix, finding.Doubts = model.Fix{}, placement.PoolDoubts(miss.taint.pool)
		if !miss.isTypo() {
			finding.Doubts = append(finding.Doubts, mayBeIntended("its pods may bring the toleration"))
		}
		return finding, true
	}
	for i := range p.workload.NodeSelector {
		entry := &p.workload.NodeSelector[i]
		alone := &model.Workload{Scheduling: model.Scheduling{NodeSelector: []model.Requirement{*entry}}}
		row := p.table.Verdicts(alone, p.cluster)
		if len(entry.Values) == 0 || row.First(selects) >= 0 {
			continue
		}
		finding = model.Finding{Span: entry.Values[0].Span, Label: "no pool has " + placement.Describe(entry)}
		typo, ruledOut := p.suggestLabel(&finding, entry), row.First(maySelect) < 0 && len(p.cluster.Pools) > 0
		if !typo && !ruledOut {
			continue
		}
		declared := p.anyLabel(entry.Key.Text, func(label model.Label) bool { return label.Own })
		mayComeLater := !declared || !p.cluster.Closed()
		if !typo && mayComeLater {
			finding.Doubts = append(finding.Doubts,
				mayBeIntended("its nodes may be labelled at run time, or be still to come"))
		}
		return finding, true
	}
	return finding, false
}
