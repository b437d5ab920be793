package query

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Regressions returns the harms that the earlier revision is evidence of, whatever the ties and however open the clusters.
func Regressions(before, after *workspace.Workspace) []model.Regression {
	return pair(before, after).regressions()
}

func (r *revisions) regressions() []model.Regression {
	var all []model.Regression
	told := map[*model.Workload]bool{}
	for _, w := range r.after.Inventory.Workloads {
		for _, regression := range r.regressionsOf(w) {
			all, told[w] = append(all, regression), true
		}
	}
	return append(all, slices.DeleteFunc(r.noLongerJudged(), func(each model.Regression) bool { return told[each.Workload] })...)
}

// regressionsOf finds none unless each workload that this one may have been has some.
func (r *revisions) regressionsOf(w *model.Workload) []model.Regression {
	if !placement.Placed(w) {
		return nil
	}
	var found []model.Regression
	for _, was := range r.predecessors(w) {
		if !placement.Placed(was) {
			return nil
		}
		found = r.stranded(was, w)
		if w.Kind == "DaemonSet" && len(found) == 0 {
			found = r.missedPools(was, w)
		}
		if len(found) == 0 {
			found = r.shutOut(was, w)
		}
		if len(found) == 0 {
			return nil
		}
		for i := range found {
			found[i].Doubts = append(found[i].Doubts, newDoubts(was, w)...)
		}
	}
	return found
}

// newDoubts leaves out the doubts that the earlier revision settles: the workload had its pool in spite of them.
func newDoubts(was, w *model.Workload) []model.Doubt {
	old := placement.WorkloadDoubts(was)
	return slices.DeleteFunc(placement.WorkloadDoubts(w), func(doubt model.Doubt) bool {
		return slices.ContainsFunc(old, func(other model.Doubt) bool { return other.Kind == doubt.Kind })
	})
}
