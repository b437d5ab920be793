package helm

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// hooks says which of a chart's hooks a deployer runs.
type hooks uint8

const (
	allHooks hooks = iota
	noTests
	noHooks
)

var (
	testEvents    = []string{"test", "test-success"}
	releaseEvents = []string{
		"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback", "pre-delete",
		"post-delete",
	}
)

// makes reports whether a rendered object is ever created. Helm drops a hook with an event that it does not know.
func (h hooks) makes(doc document.Document) bool {
	annotation := doc.Root.Get("metadata", "annotations", "helm.sh/hook").Scalar()
	if !annotation.Set() || !annotation.Known() {
		return true
	}
	onlyTests := true
	for event := range strings.SplitSeq(annotation.Text, ",") {
		event = strings.ToLower(strings.TrimSpace(event))
		switch {
		case slices.Contains(releaseEvents, event):
			onlyTests = false
		case !slices.Contains(testEvents, event):
			return false
		}
	}
	if h == noTests {
		return !onlyTests
	}
	return h == allHooks
}
