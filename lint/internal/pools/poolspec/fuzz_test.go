package poolspec

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/model"
)

// FuzzParseTaint holds that the parts of a taint are found again in what they print as.
func FuzzParseTaint(f *testing.F) {
	for _, seed := range []string{"a=b:NoSchedule", "a:NoExecute-", "a-", "a=:x", "=:", "a=b=c:d:e", "${A}=é:{{ .b }}", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ParseTaintChange(model.Literal(text))
		taint := ParseTaint(model.Literal(text))
		for _, part := range []model.Value{taint.Key, taint.Value, taint.Effect} {
			if !strings.Contains(text, part.Text) {
				t.Errorf("%q is no part of it", part.Text)
			}
		}
		if taint.Known() && !taint.Effect.Empty() && !strings.ContainsAny(taint.Key.Text+taint.Value.Text+taint.Effect.Text, "=:") {
			if again := ParseTaint(model.Literal(taint.Key.Text + "=" + taint.Value.Text + ":" + taint.Effect.Text)); again.String() != taint.String() {
				t.Errorf("%s became %s", taint.String(), again.String())
			}
		}
	})
}
