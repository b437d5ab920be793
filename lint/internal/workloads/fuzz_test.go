package workloads

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// FuzzParseTOML holds that masking moves no text, so that the positions of a template's tables are right.
func FuzzParseTOML(f *testing.F) {
	f.Add("[[runners]]\n[runners.kubernetes.node_selector]\n\"a/b\" = \"{{ .c }}\"\n{{ if .d }}\ne = ${F}\n")
	f.Add("a.b = [1, {c = 'd'}, 2026-01-01]\n[a.b.e]")
	f.Fuzz(func(t *testing.T, text string) {
		parseTOML(document.NewScalar(model.String, text, model.Span{File: "a.yaml", Line: 1, Column: 1}))
		masked, _ := maskTemplate(text)
		if len(masked) != len(text) || strings.Count(string(masked), "\n") != strings.Count(text, "\n") {
			t.Errorf("got %q", masked)
		}
	})
}
