package helm

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// Action is something that Helm does to a release, and for which it runs hooks.
type Action string

// The actions.
const (
	Install   Action = "install"
	Upgrade   Action = "upgrade"
	Rollback  Action = "rollback"
	Uninstall Action = "delete"
	Test      Action = "test"
)

var actionOfEvent = map[string]Action{
	"pre-install": Install, "post-install": Install, "pre-upgrade": Upgrade, "post-upgrade": Upgrade,
	"pre-rollback": Rollback, "post-rollback": Rollback, "pre-delete": Uninstall, "post-delete": Uninstall,
	"test": Test, "test-success": Test,
}

// hooks says which of a chart's hooks a deployer runs.
type hooks struct {
	skipped []Action
	// onlyTests, unless it is empty, names the tests that run. No test of exceptTests does.
	onlyTests, exceptTests []string
}

// makes reports whether a rendered object is ever created. Helm drops a hook with an event that it does not know.
func (h hooks) makes(doc document.Document) bool {
	annotation := doc.Root.Get("metadata", "annotations", "helm.sh/hook").Scalar()
	if !annotation.Set() || !annotation.Known() {
		return true
	}
	runs := false
	for event := range strings.SplitSeq(annotation.Text, ",") {
		action, isKnown := actionOfEvent[strings.ToLower(strings.TrimSpace(event))]
		if !isKnown {
			return false
		}
		runs = runs || h.runs(action, doc.Object().Name)
	}
	return runs
}

// https://github.com/helm/helm/blob/v4.3.2/pkg/action/release_testing.go
func (h hooks) runs(action Action, name string) bool {
	if slices.Contains(h.skipped, action) {
		return false
	}
	if action != Test {
		return true
	}
	isListed := len(h.onlyTests) == 0 || slices.Contains(h.onlyTests, name)
	return isListed && !slices.Contains(h.exceptTests, name)
}
