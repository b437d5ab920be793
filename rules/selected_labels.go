package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// certainEntries returns the selector entries that any node of the workload must meet.
func certainEntries(w *model.Workload) []model.Requirement {
	if len(w.Required) == 1 {
		return slices.Concat(w.NodeSelector, w.Required[0].Expressions)
	}
	return w.NodeSelector
}

type selectedLabel struct{ key, value string }

// labelOf returns the label for which an entry asks. It is zero unless that is one known value.
func labelOf(entry model.Requirement) selectedLabel {
	isOneValue := entry.Operator.Is("In") && len(entry.Values) == 1
	if !isOneValue || !entry.Key.Known() || !entry.Values[0].Known() {
		return selectedLabel{}
	}
	return selectedLabel{entry.Key.Text, entry.Values[0].Text}
}

// labelsSelectedBy returns the entries by which the user picks nodes with one value of a label.
func labelsSelectedBy(w *model.Workload) []model.Requirement {
	if len(w.NodeSelector)+len(w.Required) == 0 || w.Tie.IsSample || !placement.HasVerdicts(w) {
		return nil
	}
	return list.Filter(certainEntries(w), func(entry model.Requirement) bool {
		label := labelOf(entry)
		isOnMostNodes := label.value == "linux" || label.value == "amd64"
		return label.key != "" && !isOnMostNodes && !isRemote(entry.Span)
	})
}
