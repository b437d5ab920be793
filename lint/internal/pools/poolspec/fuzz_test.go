package poolspec

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// FuzzParseTaint holds that the parts of a taint are found again in what they print as.
func FuzzParseTaint(f *testing.F) {
	for _, seed := range []string{"a=b:NoSchedule", "a:NoExecute-", "a-", "a=:x", "=:", "a=b=c:d:e", "${A}=é:{{ .b }}", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ParseTaintChanges(model.Literal(text))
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

// FuzzUserData holds that the labels and taints of a node's user data are written in it.
func FuzzUserData(f *testing.F) {
	f.Add("# --node-labels=x=y\n/etc/eks/bootstrap.sh --kubelet-extra-args '--node-labels=a=b,c=${D} --max-pods=9'")
	f.Add("[settings.kubernetes.node-taints]\n\"a\" = [\"b:NoSchedule\"]\n[settings.kubernetes.node-labels]\nc = 'd'")
	f.Add("--register-with-taints=a=b:NoSchedule,$(c)")
	f.Fuzz(func(t *testing.T, text string) {
		object := document.Document{Root: document.NewMap(model.Span{})}
		reading := &Reading{Document: object, Format: &Format{}, Found: &Found{}}
		draft := reading.NewPool(model.Literal("a"))
		draft.UserData(document.NewScalar(model.String, text, model.Span{File: "a.yaml", Line: 1, Column: 1}))
		for key := range draft.Labels {
			if !strings.Contains(text, key) {
				t.Errorf("the label %q is no part of it", key)
			}
		}
		for _, taint := range draft.Taints {
			if !strings.Contains(text, taint.Key.Text) {
				t.Errorf("the taint %q is no part of it", taint.Key.Text)
			}
		}
	})
}
