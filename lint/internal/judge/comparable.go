package judge

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// Comparable fails if a change breaks a file or a taint, since its effect would then look like none.
// So does one that touches a source which runs past a limit.
func Comparable(before, after *inventory.Result) error {
	mistakes, isOld := errorsOutsideWorkloads(after), map[string]bool{}
	if len(mistakes) > 0 {
		for _, f := range errorsOutsideWorkloads(before) {
			isOld[f.Message] = true
		}
	}
	for _, f := range mistakes {
		if !isOld[f.Message] {
			return fmt.Errorf("%s:%d: %s; mend it before comparing", after.Display(f.Span.File), f.Span.Line, f.Message)
		}
	}
	for _, unread := range ChangedUnseen(before, after) {
		if unread.Stopped {
			return fmt.Errorf("%s:%d: %s; its files changed, so the effect is not known",
				after.Display(unread.Span.File), unread.Span.Line, unread.Why)
		}
	}
	return nil
}

func errorsOutsideWorkloads(s *inventory.Result) []model.Finding {
	isError := func(f model.Finding) bool { return f.Severity == model.Error }
	return list.Filter(rules.WithAllRules(&s.Inventory, &s.Table).Rest(), isError)
}

// ChangedUnseen returns the sources that fail to render after a change, and whose inputs it touched.
func ChangedUnseen(before, after *inventory.Result) (changed []model.Unread) {
	known := map[string]bool{"": true}
	for _, unread := range before.Inventory.Unread {
		known[unread.Inputs] = true
	}
	for _, unread := range after.Inventory.Unread {
		if !known[unread.Inputs] {
			known[unread.Inputs], changed = true, append(changed, unread)
		}
	}
	return changed
}
