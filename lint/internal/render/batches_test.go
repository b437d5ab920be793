package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// TestALargeKustomizationBuildsAsAWhole has references, a patch, replacements and duplicates that reach from one batch
// into another.
func TestALargeKustomizationBuildsAsAWhole(t *testing.T) {
	t.Parallel()
	clitest.Needs(t, "kustomize")
	dir, policy, output := t.TempDir(), t.TempDir(), t.TempDir()
	const count = 50
	var files []string
	for i := range count {
		files = append(files, fmt.Sprintf("w%d.yaml", i))
		text := fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: w%d}
spec:
  serviceAccountName: account%d
  containers: [{name: c, envFrom: [{configMapRef: {name: settings}}]}]
`, i, i%2)
		if i >= count-2 {
			text += fmt.Sprintf("---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: account%d}\n", i%2)
		}
		clitest.WriteFile(t, dir, "base/"+files[i], text)
	}
	clitest.WriteFile(t, dir, "base/kustomization.yaml", "namePrefix: a-\nresources: ["+strings.Join(files, ", ")+"]")
	clitest.WriteFile(t, dir, "extra/kustomization.yaml", "configMapGenerator: [{name: settings, literals: [a=b]}]")
	clitest.WriteFile(t, dir, "top/kustomization.yaml", `namespace: shop
nameSuffix: -z
resources: [../base, ../extra]
patches:
  - patch: '{apiVersion: v1, kind: Pod, metadata: {name: a-w30}, spec: {nodeSelector: {pool: a}}}'
  - {target: {kind: Pod, name: ".*7"}, patch: '[{"op": "add", "path": "/spec/hostname", "value": "seven"}]'}
replacements:
  - source: {kind: Pod, name: w7, fieldPath: spec.hostname}
    targets: [{select: {name: a-w41}, fieldPaths: [spec.subdomain], options: {create: true}}]
  - source: {kind: Pod, name: w41, fieldPath: spec.subdomain}
    targets: [{select: {name: w20}, fieldPaths: [spec.subdomain], options: {create: true}}]
  - source: {kind: Pod, name: w17, fieldPath: spec.hostname}
    targets: [{select: {kind: Pod}, fieldPaths: [spec.schedulerName], options: {create: true}}]
`)
	clitest.WriteFile(t, policy, "dump.rego", "package main\nwarn contains json.marshal(input) if input.kind == \"Pod\"")
	pods := func(dir string) (texts []string) {
		for _, f := range clitest.Findings(t, dir, "--policy", policy) {
			if f.Rule == "conftest" {
				texts = append(texts, f.Message)
			}
		}
		return slices.Sorted(slices.Values(texts))
	}
	clitest.WriteFile(t, output, "real.yaml", clitest.Succeed(t, dir, "kustomize", "build", "top"))
	if ours, theirs := pods(dir), pods(output); len(ours) != count || !slices.Equal(ours, theirs) {
		t.Errorf("ours\n%v\ntheirs\n%v", ours, theirs)
	}
	clitest.WriteFile(t, dir, "base/w40.yaml", clitest.ReadFile(t, dir, "base", "w1.yaml"))
	clitest.Contains(t, clitest.Run(t, dir, "taintlint", "--format", "json").Stdout, "already registered id")
}
