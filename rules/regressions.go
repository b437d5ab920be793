package rules

import (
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
	w := r.Workload
	p := pass{Checker: c}
	finding := model.Finding{
		Object: w.Object, Span: r.Span, Label: r.Why, Group: r.Span.String(), Regressed: true,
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
	if r.InPool && r.Span == w.Span {
		finding.Group = "pool " + r.Pool // it is gone, and has no place
	}
	switch r.Kind {
	case model.Stranded:
		p.rule = &unschedulablePod
		finding.Message = fmt.Sprintf("this change strands %s, which fitted pool %s and has no known pool left",
			w.Title(), r.Pool)
		finding.Help = "undo it, or change the pool and its workloads together; " +
			"if a pool that is in no file takes them, declare it"
		if r.TooLarge {
			p.rule = &oversizedPod
		}
		if r.Taint != nil && w.Maker != nil && w.Maker.Remote {
			help := helpToTolerate(&finding, w, []poolTaint{{Taint: r.Taint}})
			finding.Help = "undo it, or else " + help
			deployers := list.Filter(w.Via, func(via model.Related) bool { return via.Through })
			finding.Related = append(finding.Related, deployers...)
		}
	case model.MissesPool:
		p.rule = &daemonSetMissesPool
		finding.Message = missesPools(w.Object, r.Pool) + ", and ran on every pool before this change"
		finding.Subject = r.Pool
		finding.Help = "give the pool the label that the DaemonSet selects"
		if r.Taint != nil {
			help := helpToTolerate(&finding, w, []poolTaint{{Taint: r.Taint}})
			finding.Help = "to keep the DaemonSet on every pool, " + help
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
		isAboutReading := slices.Contains([]*rule{&unreadableFile, &undeployable, &notRendered}, each)
		return f.Span.File == regression.Span.File && isAboutReading
	}
	if each == &unusedPool && regression.Rule == unmatchedName {
		return sameLine(f, regression)
	}
	rank := slices.Index(registry, each)
	isAboutPlacement := rank >= 0 && rank <= slices.Index(registry, &unmatchedToleration)
	keepsFromPool := each.aboutLoss || isAboutPlacement
	switch {
	case !keepsFromPool, f.Object != regression.Object && !sameLine(f, regression):
		return false
	case each == &daemonSetMissesPool && regression.Rule == each.name:
		return f.Subject == regression.Subject
	}
	return each != &daemonSetMissesPool || f.Object == regression.Object
}

func sameLine(a, b model.Finding) bool {
	// One place stands in for all the pods of a remote chart.
	return a.Span.File == b.Span.File && a.Span.Line == b.Span.Line && a.Span.StandIn == b.Span.StandIn
}

// gatherAtChange drops the findings at several workloads that one token strands, those at a request that a pool
// has shrunk under, and the unproven ones that point at no token. Their regressions take on their proof.
func gatherAtChange(findings, regressions []model.Finding) []model.Finding {
	stranded := map[string]map[model.Span]bool{}
	for _, regression := range regressions {
		if regression.PerWorkload {
			if stranded[regression.Group] == nil {
				stranded[regression.Group] = map[model.Span]bool{}
			}
			stranded[regression.Group][regression.Object.Span] = true
		}
	}
	for i := range regressions {
		regression := &regressions[i]
		several := len(stranded[regression.Group]) > 1
		findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
			same := isSameStranding(f, *regression) && isBetterToldAtChange(f, several)
			if same && f.Severity > regression.Severity {
				regression.Severity, regression.Doubts = f.Severity, f.Doubts
			}
			return same
		})
	}
	return findings
}

// WithRegressions adds the regressions that no finding tells as loudly, one for each changed token.
// The milder findings about the same mistakes give way.
func WithRegressions(findings, regressions []model.Finding) []model.Finding {
	findings = gatherAtChange(findings, regressions)
	regressions = slices.DeleteFunc(regressions, func(regression model.Finding) bool {
		return slices.ContainsFunc(findings, func(f model.Finding) bool {
			return f.Severity >= min(regression.Severity, model.Warning) && explains(f, regression)
		})
	})
	findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
		return slices.ContainsFunc(regressions, func(regression model.Finding) bool { return explains(f, regression) })
	})
	// The worst harm of a token speaks for the rest.
	slices.SortStableFunc(regressions, func(a, b model.Finding) int {
		if a.Severity != b.Severity {
			return int(b.Severity) - int(a.Severity)
		}
		return slices.Index(registry, ruleNamed(a.Rule)) - slices.Index(registry, ruleNamed(b.Rule))
	})
	groups := map[string][]model.Finding{}
	for _, regression := range regressions {
		groups[regression.Group] = append(groups[regression.Group], regression)
	}
	for _, regression := range regressions {
		if members := groups[regression.Group]; members != nil {
			findings = append(findings, collapseRegressions(members))
			delete(groups, regression.Group)
		}
	}
	return findings
}

func collapseRegressions(members []model.Finding) model.Finding {
	finding := members[0]
	finding.Group = ""
	var others []string
	for _, member := range members {
		finding.Clusters = list.Distinct(slices.Concat(finding.Clusters, member.Clusters))
		place := model.Related{Span: member.Object.Span, Message: member.Object.Title() + " is defined here"}
		if member.Object != finding.Object {
			others = append(others, member.Object.ID())
		} else if member.Subject != finding.Subject {
			others = append(others, "pool "+member.Subject)
		}
		// The place of a workload that can no longer be read is one in the earlier revision.
		if member.Rule != notRendered.name && place.Span != finding.Span && !slices.Contains(finding.Related, place) {
			finding.Related = append(slices.Clip(finding.Related), place)
		}
	}
	if len(others) > 0 {
		finding.Message += "; it also affects " + someOf(others)
	}
	return finding
}

// isSameStranding holds for a finding that tells of a regression's workload at another place.
func isSameStranding(f, regression model.Finding) bool {
	if !f.PerWorkload || f.Rule != regression.Rule || f.Object != regression.Object {
		return false
	}
	// It may be stranded in another cluster for another reason.
	inOtherCluster := len(f.Clusters) == 1 && !slices.Equal(f.Clusters, regression.Clusters)
	return !inOtherCluster && !sameLine(f, regression)
}

func isBetterToldAtChange(f model.Finding, strandsSeveral bool) bool {
	hasNoToken := f.Span == f.Object.Span || isRemote(f.Span)
	isVague := hasNoToken && f.Severity < model.Error
	return strandsSeveral || f.Rule == oversizedPod.name || isVague
}
