package flux

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// FuzzSubstitute holds that a text without a variable stays as it is, and that no value takes the place of a hole.
func FuzzSubstitute(f *testing.F) {
	for _, seed := range []string{
		"a: ${A}\n---\nb: $${A} ${B:=${A}}", "a: ${A:1:2} ${A/p/q} ${#A} ${A%%l} ${A^^} ${SECRET:-x}", "${", "a: b\r\n...\n",
		"metadata: {labels: {" + substituteKey + ": disabled}}\na: ${A}",
	} {
		f.Add(seed, "pool")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		v := variables{values: map[string]*document.Node{
			"A":      document.NewScalar(model.String, value, model.Span{}),
			"SECRET": document.NewScalar(model.Hole, "", model.Span{}),
		}}
		if filled := string(v.Apply([]byte(text))); !strings.Contains(text, "$") && filled != text {
			t.Errorf("got %q", filled)
		}
		if hole := "${SECRET:=" + value + "}"; string(v.fill([]byte(hole))) != hole {
			t.Errorf("%s was filled", hole)
		}
	})
}
