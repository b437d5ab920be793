package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// referredKinds are the kinds that make no pods, and that other objects name.
var referredKinds = []string{
	"ConfigMap", "Secret",
	"GitRepository", "OCIRepository", "Bucket", "HelmRepository", "HelmChart", "ArtifactGenerator",
}

// IsReferred reports whether objects of a kind can be looked up.
func IsReferred(kind string) bool { return slices.Contains(referredKinds, kind) }

// Finder returns the objects of a referred kind with a name, or all of that kind if the name is "".
// It parses or builds only when asked, and may be called from several goroutines.
type Finder func(kind, name string) []document.Document

// Among returns the Finder for some documents.
func Among(docs []document.Document) Finder {
	return func(kind, name string) (found []document.Document) {
		for _, doc := range docs {
			if doc.Kind != kind {
				continue
			}
			if name == "" || doc.Object().Name == name {
				found = append(found, doc)
			}
		}
		return found
	}
}
