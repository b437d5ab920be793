package rules

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// groupAt returns the Group of the findings at a changed token. A pool whose file is gone has none.
func groupAt(token model.Span, pool string) string {
	if token.IsZero() {
		return "pool " + pool
	}
	return token.String()
}

// EditAt returns the Cause of the findings that follow from an edit to a pool. As with any cause, they are compared
// with the base one by one, and a suppression counts at both places.
func EditAt(token model.Span, pool, why string) *model.Finding {
	return &model.Finding{Span: token, Label: why, Group: groupAt(token, pool), Regressed: true}
}

// AtChange moves a finding to the edit that is its cause, if one is.
func AtChange(f model.Finding) model.Finding {
	edit := f.Cause
	if edit == nil || !edit.Regressed {
		return f
	}
	f.Cause, f.Group, f.Regressed = nil, edit.Group, true
	if edit.Span.IsZero() || edit.Span == f.Span {
		return f
	}
	related := list.Without(f.Related, func(place model.Related) bool { return place.Span == edit.Span })
	own := model.Related{Span: f.Span, Message: f.Object.Title() + ": " + cmp.Or(f.Label, "defined here")}
	f.Related = append([]model.Related{own}, related...)
	f.Span, f.Label = edit.Span, edit.Label
	f.Help = cmp.Or(edit.Help, "undo it; or, "+cmp.Or(f.Help, "change the workloads with it"))
	return f
}

// MergeAtChange makes one finding of those at each changed token, unless another tells the same as loudly.
// The milder findings about the same mistakes give way.
func MergeAtChange(all []model.Finding) []model.Finding {
	isAtChange := func(f model.Finding) bool { return f.Regressed }
	regressions, findings := list.Filter(all, isAtChange), list.Without(all, isAtChange)
	if len(regressions) == 0 {
		return all
	}
	told := indexFindings(findings)
	regressions = slices.DeleteFunc(regressions, func(regression model.Finding) bool {
		return told.hasNear(regression, func(f model.Finding) bool { return outspeaks(f, regression) })
	})
	told = indexFindings(regressions)
	findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
		return told.hasNear(f, func(regression model.Finding) bool {
			return f.Severity <= regression.Severity && explains(f, regression)
		})
	})
	// The worst harm of a token speaks for the rest.
	slices.SortStableFunc(regressions, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(rankOf(a), rankOf(b)))
	})
	groups := list.Groups(regressions, func(f model.Finding) string { return f.Group })
	return append(findings, list.Map(groups, mergeGroup)...)
}

// outspeaks reports whether a finding of today's files makes a regression needless.
func outspeaks(f, regression model.Finding) bool {
	hasNoToken := f.Span == f.Object.Span || isRemote(f.Span)
	isVague := f.PerWorkload && hasNoToken && f.Cause == nil
	if isVague && f.Severity == model.Warning && regression.Severity == model.Warning {
		return false
	}
	return f.Severity >= regression.Severity && explains(f, regression)
}

// findingIndex holds findings by their object and by their line, which are all that one can explain another by.
type findingIndex map[any][]model.Finding

func indexFindings(findings []model.Finding) findingIndex {
	index := findingIndex{}
	for _, f := range findings {
		for _, key := range []any{f.Object, lineOf(f), f.Span.File} {
			index[key] = append(index[key], f)
		}
	}
	return index
}

func (x findingIndex) hasNear(f model.Finding, holds func(model.Finding) bool) bool {
	keys := []any{f.Object, lineOf(f)}
	if isAboutReading(f) {
		keys = []any{f.Span.File}
	}
	return slices.ContainsFunc(keys, func(key any) bool { return slices.ContainsFunc(x[key], holds) })
}

// mergeGroup words the findings of one token, of which the worst is first. Notes add nothing to one that fails the run.
func mergeGroup(members []model.Finding) model.Finding {
	finding := members[0]
	least := min(finding.Severity, model.Warning)
	members = list.Filter(members, func(f model.Finding) bool { return f.Severity >= least })
	finding.Message = groupMessage(finding, members)
	isElsewhere := func(edit model.Edit) bool { return edit.At.Span.File != finding.Span.File }
	if len(workloadsOf(members)) > 1 && slices.ContainsFunc(finding.Fix.Edits, isElsewhere) {
		finding.Fix = model.Fix{} // it would mend only one
	}
	isInOwnFile := func(place model.Related) bool { return place.Span.File == finding.Object.Span.File }
	isListed := map[model.Span]bool{finding.Object.Span: slices.ContainsFunc(finding.Related, isInOwnFile)}
	isListed[finding.Span], isListed[model.Span{}] = true, true
	finding.Group, finding.Clusters, finding.Related = "", nil, slices.Clip(finding.Related)
	for _, member := range members {
		finding.Clusters = append(finding.Clusters, member.Clusters...)
		place := model.Related{Span: member.Object.Span, Message: member.Object.Title() + " is defined here"}
		// The place of a workload that can no longer be read is one in the earlier revision.
		if member.Rule != notRendered.name && !isListed[place.Span] {
			isListed[place.Span], finding.Related = true, append(finding.Related, place)
		}
	}
	finding.Clusters = list.Distinct(finding.Clusters)
	return finding
}

// groupMessage adds to the worst finding's message whom the others are about.
func groupMessage(worst model.Finding, members []model.Finding) string {
	isEviction := func(f model.Finding) bool { return f.Rule == evictedByChange.name }
	evictions, others := list.Filter(members, isEviction), list.Without(members, isEviction)
	message := worst.Message
	if isEviction(worst) {
		message = countEvictions(evictions, others)
		evicted := indexFindings(evictions)
		others = list.Without(others, func(f model.Finding) bool { return f.PerWorkload || evicted[f.Object] != nil })
	}
	var affected []string
	for _, other := range others {
		missesPools := ruleNamed(other.Rule).missesPool && ruleNamed(worst.Rule).missesPool
		switch {
		case ruleNamed(other.Rule).cluster != nil: // it is about no workload
		case other.Object != worst.Object:
			affected = append(affected, other.Object.ID())
		case worst.PerWorkload && other.PerWorkload:
			message = other.Message // the regression comes last, and tells what the workload had
		case missesPools && other.Subject != worst.Subject:
			affected = append(affected, "pool "+other.Subject)
		}
	}
	if len(affected) > 0 {
		message += "; it also affects " + someOf(affected)
	}
	if len(evictions) > 0 && !isEviction(worst) {
		message += "; " + countEvictions(evictions, nil)
	}
	return message
}
