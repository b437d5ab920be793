package fix_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// filesWithLines have comments that end in "pasted".
var filesWithLines = map[string]string{
	"pod.yaml": `# pasted
{apiVersion: v1, kind: Service, metadata: {name: a}}
---
# pasted
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: a}]
  nodeSelector: {pool: gpu}
  tolerations:
    # taintlint:ignore catch-all-toleration it is meant
    - {operator: Exists, effect: NoExecute}
`,
	"built/kustomization.yaml": "# pasted\nresources: [pod.yaml]\n",
	"built/pod.yaml": `# pasted
apiVersion: v1
kind: Pod
metadata: {name: built}
spec:
  containers: [{name: a}]
  nodeSelector: {pool: gpu}
`,
	"chart/Chart.yaml": "# pasted\n{apiVersion: v2, name: chart, version: 1.0.0}\n",
	"chart/templates/pod.yaml": `# pasted
apiVersion: v1
kind: Pod
metadata: {name: chart}
spec:
  containers: [{name: a}]
  tolerations:
    - key: spot
      operator: exists
`,
	"taint.sh": "# pasted\nset -e\nkubectl taint nodes a batch=true:Noschedule\n",
	"pod.jsonnet": `// pasted
{
  apiVersion: 'v1', kind: 'Pod', metadata: { name: 'jsonnet' },
  spec: { containers: [{ name: 'a' }], tolerations: [{ key: 'spot', operator: 'exists' }] },
}
`,
}

// TestLinesAreThoseOfAnEditor wants the findings, excerpts and fixes of files with LF, whatever else breaks a line.
func TestLinesAreThoseOfAnEditor(t *testing.T) {
	t.Parallel()
	run := func(t *testing.T, restyle *strings.Replacer) (report string, fixed map[string]string) {
		t.Helper()
		dir := t.TempDir()
		clitest.WriteFile(t, dir, "pools.yaml", poolsToFixAgainst)
		for name, text := range filesWithLines {
			clitest.WriteFile(t, dir, name, restyle.Replace(text))
		}
		findings := clitest.Failing(clitest.Findings(t, dir))
		for _, name := range []string{"pod.yaml", "built/pod.yaml", "chart/templates/pod.yaml", "taint.sh", "pod.jsonnet"} {
			if !slices.ContainsFunc(findings, func(f clitest.Finding) bool { return f.File == name }) {
				t.Errorf("nothing in %s: %v", name, findings)
			}
		}
		report = fmt.Sprint(findings, clitest.Run(t, dir, "taintlint"), clitest.Run(t, dir, "taintlint", "--dry-run", "--unsafe-fixes").Stderr)
		clitest.Run(t, dir, "taintlint", "--fix", "--unsafe-fixes")
		fixed = map[string]string{}
		for name := range filesWithLines {
			fixed[name] = clitest.ReadFile(t, dir, name)
		}
		return report, fixed
	}
	wantReport, wantFixed := run(t, strings.NewReplacer())
	clitest.Contains(t, wantFixed["built/pod.yaml"], "key: dedicated")
	for name, restyle := range map[string]*strings.Replacer{
		"CR":          strings.NewReplacer("\n", "\r"),
		"CRLF":        strings.NewReplacer("\n", "\r\n"),
		"NEL, LS, PS": strings.NewReplacer("pasted", "pasted\u0085\u2028\u2029"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, fixed := run(t, restyle)
			if strings.ReplaceAll(report, "\uFFFD", "") != wantReport { // an excerpt shows that for an odd break
				t.Errorf("got\n%s\nwant\n%s", report, wantReport)
			}
			for file, want := range wantFixed {
				if fixed[file] != restyle.Replace(want) {
					t.Errorf("%s became %q", file, fixed[file])
				}
			}
		})
	}
}
