package judge

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// Withhold keeps a finding's fix out of all later findings.
func (j *Judge) Withhold(f model.Finding) {
	if j.withheld == nil {
		j.withheld = map[string]bool{}
	}
	j.withheld[fixKey(f)] = true
}

// Withholds reports whether Withhold was called for a finding.
func (j *Judge) Withholds(f model.Finding) bool { return j.withheld[fixKey(f)] }

// fixKey holds no line, since other fixes move lines.
func fixKey(f model.Finding) string {
	parts := []string{f.Fingerprint, f.Span.File}
	for _, edit := range f.Fix.Edits {
		parts = append(parts, edit.At.Text, edit.Text)
	}
	return strings.Join(parts, "\x00")
}

// position is where a text starts, however it is reached.
type position struct {
	file         string
	line, column int
}

func positionOf(span model.Span) position { return position{span.File, span.Line, span.Column} }

// dropHarmfulFixes drops the fixes that are withheld, and those of a text that other workloads share.
func (j *Judge) dropHarmfulFixes(findings []model.Finding, workloads []*model.Workload) {
	askers := map[position]map[deployed]bool{}
	files := map[string]bool{}
	for _, f := range findings {
		for _, edit := range f.Fix.Edits {
			at := positionOf(edit.At.Span)
			if askers[at] == nil {
				askers[at] = map[deployed]bool{}
			}
			askers[at][deployedAs(f.Object, f.Related)], files[at.file] = true, true
		}
	}
	if len(askers) == 0 {
		return
	}
	shared := map[position]bool{}
	var spans []model.Span
	for _, w := range workloads {
		spans = appendSchedulingSpans(spans[:0], w)
		file, hasFixes := "", false
		for _, span := range spans {
			if span.File != file && span.File != "" { // most are in one file
				file, hasFixes = span.File, files[span.File]
			}
			if at := positionOf(span); hasFixes && askers[at] != nil && !askers[at][deployedAs(w.Object, w.Via)] {
				shared[at] = true
			}
		}
	}
	// The text of a remote source serves all who use it.
	isShared := func(edit model.Edit) bool { return shared[positionOf(edit.At.Span)] || edit.At.Span.StandIn != 0 }
	for i, f := range findings {
		if len(f.Fix.Edits) > 0 && (slices.ContainsFunc(f.Fix.Edits, isShared) || j.Withholds(f)) {
			findings[i].Fix = model.Fix{}
		}
	}
}

// appendSchedulingSpans adds the texts that decide where a workload runs.
func appendSchedulingSpans(spans []model.Span, w *model.Workload) []model.Span {
	spans = append(spans, w.RequiredAt)
	for _, t := range w.Tolerations {
		spans = append(spans, t.Key.Span, t.Operator.Span, t.Value.Span, t.Effect.Span)
	}
	add := func(requirements []model.Requirement) {
		for _, requirement := range requirements {
			spans = append(spans, requirement.Key.Span, requirement.Operator.Span)
			for _, value := range requirement.Values {
				spans = append(spans, value.Span)
			}
		}
	}
	add(w.NodeSelector)
	for _, terms := range [][]model.Term{w.Required, w.Preferred} {
		for _, term := range terms {
			add(term.Expressions)
			add(term.Fields)
		}
	}
	return spans
}
