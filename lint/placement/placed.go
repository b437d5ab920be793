package placement

import "github.com/taintlint/taintlint/lint/model"

// HasVerdicts is false for a patch, a template and the like, which are checked only for validity.
func HasVerdicts(w *model.Workload) bool { return model.Ceiling(WorkloadDoubts(w)) > model.Off }

// Placed reports whether a workload's verdicts can prove anything. One that was found by its shape needs a selector,
// since its operator may choose the nodes otherwise.
func Placed(w *model.Workload) bool {
	selects := len(w.NodeSelector)+len(w.Required) > 0
	if w.MayBeRewritten() && !selects {
		return false
	}
	return HasVerdicts(w)
}
