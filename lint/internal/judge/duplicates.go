package judge

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// obstacle tells apart the overlays that strand one base in different ways.
func obstacle(f model.Finding) string {
	if f.Lack && f.Subject == "" {
		return f.Label
	}
	return f.Subject
}

func byMistake(a, b model.Finding) int {
	return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(obstacle(a), obstacle(b)),
		cmp.Compare(a.Variant, b.Variant), causeAt(a).Compare(causeAt(b)), cmp.Compare(stoodFor(a), stoodFor(b)))
}

// stoodFor tells apart the objects of a remote source, whose findings share the place that deploys it.
func stoodFor(f model.Finding) string {
	if f.Span.StandIn == 0 {
		return ""
	}
	return f.Object.Title()
}

func causeAt(f model.Finding) model.Span {
	if f.Cause == nil || f.Cause.Regressed { // the base knows of no edit
		return model.Span{}
	}
	return f.Cause.Span
}

// collapsed makes one finding of those that have one cause or group.
func collapsed(findings []model.Finding) []model.Finding {
	findings = rules.Collapse(findings)
	for i, f := range findings {
		if f.Fingerprint == "" {
			findings[i].Fingerprint = fingerprint(f, nil)
		}
	}
	return findings
}

// inOrderOnce sorts findings by position, and merges those that report the same mistake.
func inOrderOnce(findings []model.Finding) []model.Finding {
	slices.SortStableFunc(findings, func(a, b model.Finding) int {
		return cmp.Or(byMistake(a, b), cmp.Compare(b.Severity, a.Severity))
	})
	result := findings[:0]
	for len(findings) > 0 {
		count := 1
		for count < len(findings) && byMistake(findings[0], findings[count]) == 0 {
			count++
		}
		result = append(result, merge(findings[0], findings[1:count]))
		findings = findings[count:]
	}
	return result
}

func merge(first model.Finding, others []model.Finding) model.Finding {
	var clusters []string
	var related []model.Related
	for _, f := range others {
		// A fix must be right for all that share the text, and must not reach through an alias.
		if f.Span.Derived || !slices.EqualFunc(f.Fix.Edits, first.Fix.Edits, sameEdit) {
			first.Fix = model.Fix{}
		}
		clusters, related = append(clusters, f.Clusters...), append(related, f.Related...)
	}
	first.Clusters, first.Related = union(first.Clusters, clusters), union(first.Related, related)
	return first
}

func sameEdit(a, b model.Edit) bool {
	if a.Taint != nil && b.Taint != nil && a.Taint.String() == b.Taint.String() {
		a.Taint = b.Taint
	}
	return a == b
}

func union[T comparable](a, b []T) []T {
	if len(b) == 0 {
		return slices.Clip(a)
	}
	return slices.Clip(list.Distinct(slices.Concat(a, b)))
}
