package compare

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// regressionsOf finds none unless each workload that this one may have been has some.
func (c *comparer) regressionsOf(w *model.Workload) []model.Regression {
	if !placement.Placed(w) {
		return nil
	}
	var found []model.Regression
	for _, was := range c.predecessors(w) {
		if !placement.Placed(was) {
			return nil
		}
		found = c.stranded(was, w)
		if w.Kind == "DaemonSet" && len(found) == 0 {
			found = c.missedPools(was, w)
		}
		if len(found) == 0 {
			found = c.shutOut(was, w)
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
