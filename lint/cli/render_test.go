package cli_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestIncidents(t *testing.T) {
	eachCase(t, "incidents", func(t *testing.T, dir string) {
		var about struct{ File, Outcome string }
		must(t, json.Unmarshal([]byte(readFile(t, dir, "case.json")), &about))
		mended := findingsIn(t, filepath.Join(dir, "good"))
		for _, f := range failing(mended) {
			t.Errorf("good draws %+v", f)
		}
		broken := findingsIn(t, filepath.Join(dir, "bad"))
		if !slices.ContainsFunc(broken, func(f finding) bool {
			// A pod that may land too widely is legal, so a note that good lacks is enough.
			counts := f.Severity != "note" || about.Outcome == "lands-on-wrong-pool" && !slices.ContainsFunc(mended, func(g finding) bool { return g.Rule == f.Rule })
			return counts && slices.ContainsFunc(append(f.Related, f.place), func(p place) bool { return p.File == about.File })
		}) {
			t.Errorf("bad should point at %s, and draws %+v", about.File, broken)
		}
	})
}

// realRenders holds the command that deploys a case, where that is not a chart with its defaults.
var realRenders = map[string]string{
	"component-replaces-list":   "kustomize build overlays/prod",
	"csi-misses-new-pool":       "sed '1,/^  values:/d' apps/trace-csi.yaml | helm template x charts/* -f -",
	"duplicate-tolerations-key": "sed '1,/^  values:/d' apps/storage-operator.yaml | helm template x charts/* -f -",
	"effect-differs-argo":       "helm template x charts/tsdb -f charts/tsdb/values-prod.yaml",
	"key-missing-dot":           "helm template x charts/* -f config/*",
	"key-prefix-differs":        "helm template x charts/* -f config/*",
}

// TestRendersAsTheRealTools compares the scheduling fields that a policy sees in a folder with those in the real tool's output.
func TestRendersAsTheRealTools(t *testing.T) {
	needs(t, "helm")
	needs(t, "kustomize")
	policy := t.TempDir()
	writeFile(t, policy, "dump.rego", `package main
warn contains json.marshal([input.kind, input.metadata.name, path, value]) if {
	walk(input, [path, value])
	path[count(path) - 1] in {"tolerations", "nodeSelector", "affinity", "nodeName", "runtimeClassName"}
}`)
	fields := func(t *testing.T, dir string) (texts []string) {
		t.Helper()
		for _, f := range findingsIn(t, dir, "--policy", policy) {
			if f.Rule == "conftest" && (!strings.HasPrefix(f.File, "apps/") && !strings.HasPrefix(f.File, "cluster/")) {
				texts = append(texts, f.Message)
			}
		}
		slices.Sort(texts)
		return slices.Compact(texts)
	}
	compare := func(t *testing.T, dir, command string) {
		t.Helper()
		output := t.TempDir()
		writeFile(t, output, "real.yaml", succeed(t, dir, "sh", "-c", command))
		if ours, theirs := fields(t, dir), fields(t, output); !slices.Equal(ours, theirs) || len(ours) == 0 {
			t.Errorf("%s: ours\n%v\ntheirs\n%v", dir, ours, theirs)
		}
	}
	t.Run("examples", func(t *testing.T) {
		const build = "kustomize build --enable-alpha-plugins --enable-exec "
		dir := copyOf(t, project, "examples", "kustomize")
		writeFile(t, dir, "broken/kustomization.yaml", "resources: [../base]")
		compare(t, dir, build+"mended && echo --- && "+build+"broken")
	})
	eachCase(t, "incidents", func(t *testing.T, dir string) {
		command, listed := realRenders[filepath.Base(dir)]
		if _, err := os.Stat(filepath.Join(dir, "bad", "charts")); err == nil && !listed {
			command = "helm template x charts/*"
		}
		if command != "" {
			compare(t, filepath.Join(dir, "bad"), command)
			compare(t, filepath.Join(dir, "good"), command)
		}
	})
}

func TestNothingIsRequested(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	dir := t.TempDir()
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web}], tolerations: [{operator: Exists}]}}"
	for name, text := range map[string]string{
		"direct/kustomization.yaml": `resources: [pod.yaml, URL/a.yaml, "URL/org/repo.git//base?ref=main"]
components: [URL/org/repo.git//part]
patches: [{path: URL/patch.yaml}]
patchesStrategicMerge: [URL/merge.yaml]
configurations: [URL/config.yaml]
crds: [URL/crd.yaml]
openapi: {path: URL/schema.json}
replacements: [{path: URL/replace.yaml}]
configMapGenerator: [{name: a, files: [URL/file], envs: [URL/env]}]
helmCharts: [{name: a, repo: URL}]
transformers: [URL/transformer.yaml, plugin.yaml]`,
		"direct/pod.yaml":    pod,
		"direct/plugin.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: URL/plugin.yaml}",
		// The config is itself built, so only the transport stands in the way.
		"built/kustomization.yaml":         "resources: [pod.yaml]\ntransformers: [configs]",
		"built/pod.yaml":                   pod,
		"built/configs/kustomization.yaml": "resources: [plugin.yaml]",
		"built/configs/plugin.yaml":        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: URL/built.yaml}",
		"chart/Chart.yaml":                 "{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: b, repository: URL}]}",
		"chart/values.schema.json":         `{"$ref": "URL/schema.json"}`,
		"chart/templates/pod.yaml":         pod,
	} {
		writeFile(t, dir, name, strings.ReplaceAll(text, "URL", server.URL))
	}
	got := run(t, dir, "taintlint", "--format", "line").stdout
	contains(t, got, "direct/pod.yaml:1:", "built/pod.yaml:1:", "chart/templates/pod.yaml:1:", "opens no network connection")
	if strings.Contains(got, "direct does not build") || requests.Load() != 0 {
		t.Errorf("%d requests:\n%s", requests.Load(), got)
	}
}
