package assist_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/assist"
	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/model"
)

// action returns the fix or the suppression of the first finding in a file, and whether it may be applied.
func (r repository) action(t *testing.T, file string, suppresses bool) (assist.Action, bool) {
	t.Helper()
	at := slices.IndexFunc(r.findings, func(f model.Finding) bool { return f.Span.File == file })
	if at < 0 {
		t.Fatalf("%s has no finding among %v", file, r.findings)
	}
	for _, action := range assist.Actions(r.ws, r.findings[at], r.text) {
		if action.Suppresses == suppresses {
			return action, action.Try(t.Context()) == nil
		}
	}
	return assist.Action{}, false
}

func (r repository) applied(file string, action assist.Action) string {
	text := string(r.text(file))
	for _, edit := range slices.Backward(action.Edits) {
		text = text[:edit.Start] + edit.New + text[edit.End:]
	}
	return text
}

const misspelled = "  tolerations:\n    - {key: spot, operator: Exists, effect: NoExecut}\n"

func TestFixesEqualTheCommands(t *testing.T) {
	for _, c := range []struct {
		text, title string
		unsafe      bool
	}{
		{pod("web", misspelled), `Change "NoExecut" to "NoExecute"`, false},
		{crlf("\uFEFF{metadata: {name: web, annotations: {a: é🚀}}, apiVersion: v1, kind: Pod, " +
			"spec: {containers: [{name: a}], tolerations: [{key: spot, effect: NoExecut}]}}\n"), `Change "NoExecut" to "NoExecute"`, false},
		{crlf(pod("web", "  nodeSelector:\n    pool: gpu # é🚀\n")), "Tolerate dedicated=gpu:NoSchedule", true},
		{strings.ReplaceAll(pod("web", "  nodeSelector: {pool: gpu}\n"), "\n", "\r"), "Tolerate dedicated=gpu:NoSchedule", true},
		{"# \u2028\u2028\n" + pod("web", misspelled), `Change "NoExecut" to "NoExecute"`, false},
	} {
		r := open(t, files{"pools.yaml": pools, "web.yaml": c.text})
		action, _ := r.action(t, "web.yaml", false)
		if action.Title != c.title || action.Unsafe != c.unsafe {
			t.Errorf("got %+v, want %q", action, c.title)
		}
		got := r.applied("web.yaml", action)
		clitest.Succeed(t, r.dir, "taintlint", "check", "--fix", "--unsafe-fixes")
		if want := clitest.ReadFile(t, r.dir, "web.yaml"); got != want || got == c.text {
			t.Errorf("got %q, and --fix writes %q", got, want)
		}
	}
}

func TestNoFixThatDoesHarm(t *testing.T) {
	r := open(t, files{
		"pools.yaml": strings.Replace(pools, "gpu:NoSchedule", "gpu:NoSchedul", 1),
		"web.yaml":   pod("web", "  nodeSelector: {pool: gpu}\n"),
	})
	if !slices.ContainsFunc(r.findings, func(f model.Finding) bool { return len(f.Fix.Edits) > 0 }) {
		t.Fatal("no finding has a fix")
	}
	if action, found := r.action(t, "pools.yaml", false); found {
		t.Errorf("%+v strands a pod", action)
	}
}

func TestNoFixThatChangesAnotherField(t *testing.T) {
	const values = "chart/values.yaml"
	for data, offered := range map[string]bool{"fixed": true, "{{ (first .Values.tolerations).effect }}": false} {
		r := open(t, files{
			"pools.yaml": pools, "chart/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", values: misspelled,
			"chart/templates/web.yaml":  pod("web", "  tolerations: {{- toYaml .Values.tolerations | nindent 4 }}\n"),
			"chart/templates/data.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: " + data,
		})
		if _, found := r.action(t, values, false); found != offered {
			t.Errorf("with %s, a fix is offered: %t", data, found)
		}
	}
}

func TestNoActionInAReadOnlyFile(t *testing.T) {
	r := open(t, files{"pools.yaml": pools, "web.yaml": pod("web", misspelled)})
	clitest.Must(t, os.Chmod(filepath.Join(r.dir, "web.yaml"), 0o400))
	if actions := assist.Actions(r.ws, r.findings[0], r.text); len(actions) != 0 {
		t.Errorf("got %+v", actions)
	}
}

func TestActionsFollowUnsavedText(t *testing.T) {
	saved := open(t, files{"pools.yaml": pools, "web.yaml": pod("web", "")})
	r := read(t, saved.dir, map[string][]byte{"web.yaml": []byte(pod("web", misspelled))})
	if actions := assist.Actions(r.ws, r.findings[0], r.text); len(actions) != 2 {
		t.Errorf("got %+v, want a fix and a suppression", actions)
	}
	if actions := assist.Actions(r.ws, r.findings[0], saved.text); len(actions) != 0 {
		t.Errorf("got %+v for a text that was not judged", actions)
	}
}

func TestSuppressionSilences(t *testing.T) {
	for _, c := range []struct{ file, text string }{
		{"web.yaml", crlf(pod("web", misspelled))},
		{"web.yaml", pod("web", "  nodeSelector:\n    pool: gpu # é🚀\n")},
		{"web.yaml", "\uFEFF" + clitest.CatchAllPod},
		{"main.tf", "resource \"aws_eks_node_group\" \"a\" {\n  taint {\n    key    = \"a\"\n    effect = \"NoSchedule\"\n  }\n}\n"},
		{"taint.sh", "#!/bin/sh\nkubectl taint nodes a b=c:NoSchedul\n"},
	} {
		r := open(t, files{"pools.yaml": pools, c.file: c.text})
		action, _ := r.action(t, c.file, true)
		text := r.applied(c.file, action)
		clitest.Contains(t, text, "# taintlint:ignore "+r.findings[0].Rule+" ")
		if left := read(t, r.dir, map[string][]byte{c.file: []byte(text)}).findings; len(left) > 0 {
			t.Errorf("%q still has %s", text, left[0].Message)
		}
		if strings.Contains(text, "\r") && strings.Count(text, "\r\n") != strings.Count(text, "\n") {
			t.Errorf("%q mixes line ends", text)
		}
	}
}

func TestSuppressionInAChart(t *testing.T) {
	const file = "chart/templates/web.yaml"
	for _, spec := range []string{
		"  tolerations:\n    - operator: Exists\n",
		"  tolerations:\n    {{- list (dict \"operator\" \"Exists\") | toYaml | nindent 4 }}\n",
	} {
		r := open(t, files{"pools.yaml": pools, "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n", file: pod("web", spec)})
		action, _ := r.action(t, file, true)
		text := r.applied(file, action)
		if now := read(t, r.dir, map[string][]byte{file: []byte(text)}); len(now.findings) > 0 || len(now.ws.Inventory.Workloads) != 1 {
			t.Errorf("%q has %d findings and %d workloads", text, len(now.findings), len(now.ws.Inventory.Workloads))
		}
	}
}

func TestNoCommentWhereItBreaksTheFile(t *testing.T) {
	for file, text := range (files{
		"web.json": `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"},` + "\n" +
			`"spec": {"containers": [{"name": "a"}], "tolerations": [{"operator": "Exists"}]}}`,
		"taint.sh": "kubectl taint nodes a \\\n  b=c:NoSchedul\n",
	}) {
		if action, found := open(t, files{"pools.yaml": pools, file: text}).action(t, file, true); found {
			t.Errorf("%s is offered %+v", file, action)
		}
	}
}
