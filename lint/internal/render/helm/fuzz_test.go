package helm

import (
	"encoding/json"
	"testing"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// FuzzSet holds that two settings give the values that Helm makes of them.
func FuzzSet(f *testing.F) {
	f.Add("tolerations[0].key", "a", "tolerations[1].key", `b\,c`)
	f.Add(`nodeSelector.a\.b/c`, "true", "nodeSelector.d", "{e,f},g=1")
	f.Fuzz(func(t *testing.T, name, value, nextName, nextValue string) {
		release, want := &Release{step: &render.Step{}}, map[string]any{}
		for _, setting := range [][2]string{{name, value}, {nextName, nextValue}} {
			release.Set(model.Literal(setting[0]), document.NewScalar(model.String, setting[1], model.Span{}), SetString)
			argument := setting[0] + "=" + setting[1]
			if _, err := strvals.ParseString(argument); err != nil || strvals.ParseIntoString(argument, want) != nil {
				return
			}
		}
		got, _ := json.Marshal(merged(release.inputs.Layers).Plain())
		if wanted, _ := json.Marshal(want); string(got) != string(wanted) {
			t.Errorf("got %s, want %s", got, wanted)
		}
	})
}
