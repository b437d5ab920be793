//go:build linux

package cli_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/parallel"
)

func generated(b *testing.B, workloads, pools int) string {
	b.Helper()
	dir := b.TempDir()
	if got := clitest.Run(b, ".", "python3", "testdata/generate.py", dir, strconv.Itoa(workloads), strconv.Itoa(pools)); got.Code != 0 {
		b.Fatal(got.Stderr)
	}
	return dir
}

// contender is one side of a comparison. It returns what its process used, if it has one.
type contender struct {
	name string
	run  func() usage
	// before is not timed. It may be nil.
	before func()
}

// usage is the CPU time of a process and its workers, and the peak memory of the largest, in MiB.
type usage struct {
	cpu  time.Duration
	peak float64
}

// program runs a linter with an empty cache.
func program(b *testing.B, name, dir string, args ...string) contender {
	return contender{name: name, run: func() usage { return usageOf(b, dir, b.TempDir(), args...) }}
}

// usageOf runs a linter, which exits 1 for its findings.
func usageOf(b *testing.B, dir, cache string, args ...string) usage {
	clitest.Command(b)
	cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TAINTLINT_CACHE="+cache)
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
		b.Fatalf("%s: %v", args, err)
	}
	used, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return usage{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), float64(used.Maxrss) / 1024}
}

// race runs the contenders in turn, so that all meet the same noise. It reports the first one's time as a share of
// each other's.
func race(b *testing.B, contenders ...contender) {
	spent, cpu, peak := make([]time.Duration, len(contenders)), make([]time.Duration, len(contenders)), 0.0
	for b.Loop() {
		for i, each := range contenders {
			if each.before != nil {
				each.before()
			}
			start := time.Now()
			used := each.run()
			spent[i], cpu[i] = spent[i]+time.Since(start), cpu[i]+used.cpu
			if i == 0 {
				peak = max(peak, used.peak)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(peak, "peak-MiB")
	for i, each := range contenders {
		b.ReportMetric(spent[i].Seconds()/float64(b.N), "s:"+each.name)
		if i > 0 {
			b.ReportMetric(spent[0].Seconds()/spent[i].Seconds(), "x:"+each.name)
		}
		if i > 0 && cpu[i] > 0 {
			b.ReportMetric(cpu[0].Seconds()/cpu[i].Seconds(), "cpu-x:"+each.name)
		}
	}
}

// parseOnly reads every file with kyaml, on all cores, and keeps nothing.
func parseOnly(b *testing.B, dir string) contender {
	return contender{name: "parse-only", run: func() usage {
		var files []string
		clitest.Must(b, filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
			if filepath.Ext(file) == ".yaml" {
				files = append(files, file)
			}
			return err
		}))
		parallel.Each(b.Context(), len(files), func(i int) {
			data, err := os.ReadFile(files[i])
			for decoder := yaml.NewDecoder(bytes.NewReader(data)); err == nil; {
				err = decoder.Decode(&yaml.Node{})
			}
			if !errors.Is(err, io.EOF) {
				b.Error(err)
			}
		})
		return usage{}
	}}
}

const threeRules = `package main

tolerations := input.spec.template.spec.tolerations

deny contains "effect" if { some t in tolerations; not object.get(t, "effect", "") in {"", "NoSchedule", "PreferNoSchedule", "NoExecute"} }
deny contains "Equal without a value" if { some t in tolerations; t.operator == "Equal"; not t.value }
deny contains "catch-all" if { some t in tolerations; t.operator == "Exists"; not t.key }
`

// onPath leaves out the peers that are not installed.
func onPath(b *testing.B, peers ...contender) []contender {
	return slices.DeleteFunc(peers, func(peer contender) bool {
		_, err := exec.LookPath(peer.name)
		if err != nil {
			b.Logf("%s is not on PATH", peer.name)
		}
		return err != nil
	})
}

func BenchmarkCheck(b *testing.B) {
	dir, policy := generated(b, 10_000, 20), b.TempDir()
	clitest.WriteFile(b, policy, "rules.rego", threeRules)
	peers := onPath(b,
		program(b, "kube-linter", dir, "kube-linter", "lint", "."),
		program(b, "conftest", dir, "conftest", "test", "--policy", policy, "--ignore", `\.json$`, "."))
	race(b, append([]contender{program(b, "taintlint", dir, "taintlint"), parseOnly(b, dir)}, peers...)...)
}

func BenchmarkMoreWorkloads(b *testing.B) {
	race(b, program(b, "100000", generated(b, 100_000, 20), "taintlint"), program(b, "10000", generated(b, 10_000, 20), "taintlint"))
}

func BenchmarkMorePools(b *testing.B) {
	race(b, program(b, "200", generated(b, 10_000, 200), "taintlint"), program(b, "20", generated(b, 10_000, 20), "taintlint"))
}

func BenchmarkOneFile(b *testing.B) {
	dir := b.TempDir()
	clitest.WriteFile(b, dir, "trainer.yaml", clitest.ReadFile(b, clitest.Project, "examples/shop/broken/apps/trainer.yaml"))
	clitest.WriteFile(b, dir, "pools.yaml", `{apiVersion: taintlint/v1, kind: NodePools, metadata: {name: prod}, pools: [{name: general},
  {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}]}`)
	race(b, append([]contender{program(b, "taintlint", dir, "taintlint")}, onPath(b, program(b, "kube-linter", dir, "kube-linter", "lint", "."))...)...)
}

var placesPods = regexp.MustCompile(`oleration|nodeSelector|nodeAffinity`)

// BenchmarkCharts checks the repository in TAINTLINT_BENCH_CHARTS, beside helm template on the same charts and values, on all cores.
func BenchmarkCharts(b *testing.B) {
	clitest.Needs(b, "helm")
	dir := os.Getenv("TAINTLINT_BENCH_CHARTS")
	if dir == "" {
		b.Skip("set TAINTLINT_BENCH_CHARTS to a repository of charts")
	}
	var renders [][]string
	clitest.Must(b, filepath.WalkDir(dir, func(chart string, _ fs.DirEntry, err error) error {
		if _, missing := os.Stat(filepath.Join(chart, "Chart.yaml")); missing != nil {
			return err
		}
		command := []string{"helm", "template", "x", chart}
		renders = append(renders, command)
		beside, err := filepath.Glob(filepath.Join(chart, "values-*.yaml"))
		for _, values := range beside {
			if placesPods.MatchString(clitest.ReadFile(b, values)) {
				renders = append(renders, append(slices.Clip(command), "--values", values))
			}
		}
		return cmp.Or(err, fs.SkipDir) // its subcharts are rendered with it
	}))
	race(b, program(b, "taintlint", dir, "taintlint"), contender{name: "helm", run: func() usage {
		parallel.Each(b.Context(), len(renders), func(i int) { program(b, "helm", ".", renders[i]...).run() })
		return usage{}
	}})
	b.ReportMetric(float64(len(renders)), "renders")
}

func BenchmarkPolicies(b *testing.B) {
	dir := generated(b, 10_000, 20)
	clitest.WriteFile(b, dir, "none.txt", `rules: {control-plane-toleration: "off", gpu-pool-without-gpu: "off"}`)
	clitest.WriteFile(b, dir, "all.txt", `policies:
  reserved-pool: [{pool: "gpu-*", namespaces: [data, media]}, {pool: "ingress-*", labels: {app.kubernetes.io/name: "gateway-*"}}]
  required-pool: [{pool: general, labels: {app.kubernetes.io/name: "web-*"}}]
  required-taint: [{pool: "*-*", taint: "example.com/dedicated:NoSchedule"}]
  allowed-tolerations: [{namespaces: ["*"], keys: ["example.com/*"]}]
  max-toleration-seconds: [{key: "node.kubernetes.io/*", seconds: 600}]`)
	race(b, program(b, "all", dir, "taintlint", "--config", "all.txt"), program(b, "none", dir, "taintlint", "--config", "none.txt"))
}
