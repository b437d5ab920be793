package judge

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// Comparable fails if a change breaks a file or a taint, since its effect would then look like none.
// So does one that touches a source which runs past a limit.
func Comparable(before, after *inventory.Result) error {
	old := rules.WithAllRules(&before.Inventory, &before.Table).Rest()
	for _, f := range rules.WithAllRules(&after.Inventory, &after.Table).Rest() {
		isSame := func(was model.Finding) bool { return was.Message == f.Message }
		if f.Severity == model.Error && !slices.ContainsFunc(old, isSame) {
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
