package fix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

const pools = `{apiVersion: taintlint/v1, kind: NodePools, metadata: {name: a}, pools: [{name: gpu, labels: {pool: gpu}, taints: ["gpu=true:NoSchedule", "b:NoExecute"]}]}`

// FuzzFix holds that a pod which parses still does after every fix, safe or not.
func FuzzFix(f *testing.F) {
	for _, seed := range []string{
		"  tolerations:\n  - key: gpu # é\n    value: true\n    effect: 'NoSchedul'", "  tolerations: [{key: gpu, operator: equal}]\r\n",
		"  nodeSelector: {pool: gpu}", "  tolerations: []\n  nodeSelector:\n    pool: gpu\n", "  tolerations:\n    - {key: &k gpus, value: *k}\n    - key: >-\n        gpu\n",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pools.yaml"), []byte(pools), 0o600); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		text := "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a}]\n" + spec
		if _, err := document.ParseFile("", []byte(text)); err != nil {
			return
		}
		root, err := workspace.Open(t.Context(), workspace.Options{Dir: dir, Paths: []string{"-"}, Stdin: strings.NewReader(text)})
		if err != nil {
			t.Fatal(err)
		}
		defer root.Close()
		s, err := inventory.Read(t.Context(), root, inventory.Request{})
		if err != nil {
			t.Fatal(err)
		}
		var findings []model.Finding
		checker := rules.NewChecker(&s.Inventory, &s.Table, func(string) bool { return false })
		for _, w := range s.Inventory.Workloads {
			findings = append(findings, checker.Workload(w, s.Inventory.Clusters[0])...)
		}
		read := func(name string) ([]byte, bool) { return []byte(text), name != "pools.yaml" }
		draft := Draft{}.With(Plan(findings, read), func(string) []byte { return []byte(text) })
		for _, fixed := range draft.Files {
			if _, err := document.ParseFile("", fixed); err != nil {
				t.Errorf("%q: %v", fixed, err)
			}
		}
	})
}
