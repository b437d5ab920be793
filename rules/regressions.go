package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// byComparison keeps what only a change shows from being an error.
var byComparison = model.Doubt{
	Kind: model.DoubtOpenCluster, Why: "it may run on a pool that is in no file", Allows: model.Warning,
}

// Regressions words what a change did, one finding for each workload, to be suppressed like any other.
// others are the findings of today's files. Where one of them is suppressed, the regression that it stands for is too.
func (c *Checker) Regressions(regressions []model.Regression, others []model.Finding) []model.Finding {
	index := indexSuppressions(c.inventory.Suppressions)
	suppressed := map[model.Object][]model.Finding{}
	for _, f := range others {
		if slices.ContainsFunc(index.near(&f), func(each *model.Suppression) bool { return each.Covers(&f) }) {
			suppressed[f.Object] = append(suppressed[f.Object], f)
		}
	}
	var findings []model.Finding
	for _, regression := range regressions {
		finding := c.regressionFinding(regression)
		same := func(f model.Finding) bool { return f.Rule == finding.Rule && explains(f, finding) }
		if !c.off(finding.Rule) && !slices.ContainsFunc(suppressed[finding.Object], same) {
			findings = append(findings, finding)
		}
	}
	return findings
}

func (c *Checker) regressionFinding(r model.Regression) model.Finding {
	w, taints := r.Workload, []poolTaint{{Taint: r.Taint}}
	p := pass{Checker: c}
	finding := model.Finding{
		Object: w.Object, Span: cmp.Or(r.Span, w.Span), Label: r.Why, Group: groupAt(r.Span, r.Pool), Regressed: true,
		Doubts: append(slices.Clip(r.Doubts), byComparison),
	}
	if r.Cluster != nil {
		finding.Clusters = []string{r.Cluster.Name}
	}
	if r.Taint != nil && !r.InPool {
		finding.Related = []model.Related{
			{Span: r.Taint.Anchor(), Message: "pool " + r.Pool + " has the taint " + r.Taint.String()},
		}
	}
	switch r.Kind {
	case model.Evicted:
		p.rule = &evictedByChange
		wordEviction(&finding, r)
	case model.Stranded:
		p.rule = &unschedulablePod
		finding.Message = fmt.Sprintf("this change strands %s, which fitted pool %s and has no known pool left",
			w.Title(), r.Pool)
		if !r.IsSure() {
			finding.Message = fmt.Sprintf("this change may strand %s, which has no known pool left", w.Title())
		}
		finding.Help = "undo it, or change the pool and its workloads together; " +
			"if a pool that is in no file takes them, declare it"
		if r.TooLarge {
			p.rule = &oversizedPod
		}
		if r.Taint != nil && w.Maker != nil && w.Maker.Remote {
			finding.Help = "undo it, or else " + helpToTolerate(&finding, w, taints)
			deployers := list.Filter(w.Via, func(via model.Related) bool { return via.Through })
			finding.Related = append(finding.Related, deployers...)
		}
	case model.MissesPool:
		p.rule = &daemonSetMissesPool
		finding.Message = missesPools(w.Object, r.Pool) + ", and ran on every pool before this change"
		finding.Subject = r.Pool
		finding.Help = "give the pool the label that the DaemonSet selects, or select by one that all of its pools have"
		if r.Taint != nil {
			finding.Help = "to keep the DaemonSet on every pool, " + helpToTolerate(&finding, w, taints)
		}
	case model.ShutOut:
		p.rule = &unmatchedToleration
		finding.Message = fmt.Sprintf("this change keeps %s from pool %s, whose taint its toleration matched before",
			w.Title(), r.Pool)
		finding.Help = "undo it, or change the taint and its tolerations together; if the pod is to leave the pool, " +
			"remove its toleration"
	case model.Unjudged, model.Unreadable:
		p.rule = &notRendered
		finding.Message = fmt.Sprintf("%s was judged before this change, and is no longer: %s", w.Title(), r.Why)
		finding.Label = ""
		finding.Help = "taintlint coverage says what would settle it"
		if r.Kind == model.Unreadable {
			finding.Severity = model.Warning
		}
	}
	return p.complete(finding)
}

// explains reports whether a finding of today's files is about the same mistake as a regression.
func explains(f, regression model.Finding) bool {
	each := ruleNamed(f.Rule)
	if regression.Rule == notRendered.name {
		return f.Span.File == regression.Span.File && isAboutReading(f)
	}
	if each == &unusedPool && regression.Rule == unmatchedName {
		return sameLine(f, regression)
	}
	if regression.Rule == evictedByChange.name {
		return sameLine(f, regression) && ranksUpTo(f, &timedEviction)
	}
	keepsFromPool := each.aboutLoss || ranksUpTo(f, &unmatchedToleration)
	switch {
	case !keepsFromPool, f.Object != regression.Object && !sameLine(f, regression):
		return false
	case each == &daemonSetMissesPool && regression.Rule == each.name:
		return f.Subject == regression.Subject
	}
	return each != &daemonSetMissesPool || f.Object == regression.Object
}

func isAboutReading(f model.Finding) bool {
	return slices.Contains([]*rule{&unreadableFile, &undeployable, &notRendered}, ruleNamed(f.Rule))
}

func sameLine(a, b model.Finding) bool { return lineOf(a) == lineOf(b) }

// lineOf returns the line at which a finding is reported. One place stands in for all the pods of a remote chart.
func lineOf(f model.Finding) model.Span {
	if f.Cause != nil {
		f = *f.Cause
	}
	return model.Span{File: f.Span.File, Line: f.Span.Line, StandIn: f.Span.StandIn}
}
