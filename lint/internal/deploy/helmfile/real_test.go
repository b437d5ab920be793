package helmfile_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// beyondComparison holds the cases in which the output rests on something that taintlint leaves open.
var beyondComparison = map[string]string{
	"helmfile-condition-typo": "helmfile stops at its condition",
	"helmfile-postrenderer":   "its post-renderer does not exist, so helmfile fails",
	"helmfile-vals-ref":       "helmfile resolves the ref+ address, which is a hole here",
}

// TestRendersAsHelmfile compares the pods and scheduling fields that a policy sees in a case with those of helmfile template.
func TestRendersAsHelmfile(t *testing.T) {
	for _, program := range []string{"helmfile", "helm", "kustomize"} {
		clitest.Needs(t, program)
	}
	policy := t.TempDir()
	clitest.WriteFile(t, policy, "dump.rego", `package main
warn contains json.marshal([input.kind, input.metadata.name, fields]) if {
	pod := input.spec.template.spec
	fields := object.filter(pod, {"tolerations", "nodeSelector", "affinity", "nodeName", "runtimeClassName"})
}`)
	fields := func(t *testing.T, dir string) (texts []string) {
		t.Helper()
		for _, f := range clitest.Findings(t, dir, "--policy", policy) {
			if f.Rule == "conftest" {
				texts = append(texts, f.Message)
			}
		}
		slices.Sort(texts)
		return slices.Compact(texts)
	}
	cases, err := filepath.Glob("../testdata/cases/helmfile-*")
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, source := range cases {
		name := filepath.Base(source)
		t.Run(name, func(t *testing.T) {
			if why, listed := beyondComparison[name]; listed {
				t.Skip(why)
			}
			t.Parallel()
			dir, output := clitest.CopyOf(t, source), t.TempDir()
			ours := fields(t, dir)
			environments := []string{"default"}
			if _, err := os.Stat(filepath.Join(dir, "environments.txt")); err == nil {
				environments = strings.Fields(clitest.ReadFile(t, dir, "environments.txt"))
			}
			for _, environment := range environments {
				text := clitest.Succeed(t, dir, "sh", "-c", "helmfile --quiet --allow-no-matching-release -e "+environment+" template --skip-deps 2>helmfile.log || { cat helmfile.log; exit 1; }")
				clitest.WriteFile(t, output, environment+".yaml", text)
			}
			switchedOff := name == "helmfile-condition"
			if theirs := fields(t, output); !slices.Equal(ours, theirs) || len(ours) == 0 && !switchedOff {
				t.Errorf("ours\n%v\ntheirs\n%v", ours, theirs)
			}
		})
	}
}
