package admission

import (
	"testing"

	"github.com/taintlint/taintlint/lint/model"
)

// FuzzEditsInCode holds that code which is not evaluated never gives a sure edit.
func FuzzEditsInCode(f *testing.F) {
	f.Add(`[JSONPatch{op: "add", path: "/spec/tolerations/-", value: {"key": "a/b", "operator": "Exists"}}]`)
	f.Add(`[JSONPatch{op: "remove", path: "/spec/nodeSelector/a~1b"}] + nodeSelectorTerms + resources`)
	f.Fuzz(func(t *testing.T, code string) {
		for _, each := range editsInCode(code, model.Span{}) {
			if !each.conditional {
				t.Errorf("%v is sure", each.path)
			}
		}
	})
}
