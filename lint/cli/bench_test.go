//go:build linux

package cli_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/parallel"
)

func generated(b *testing.B, workloads, pools int) string {
	b.Helper()
	dir := b.TempDir()
	if got := run(b, ".", "python3", "testdata/generate.py", dir, strconv.Itoa(workloads), strconv.Itoa(pools)); got.code != 0 {
		b.Fatal(got.stderr)
	}
	return dir
}

// contender is one side of a comparison. It returns its peak memory in MiB, if it knows it.
type contender struct {
	name string
	run  func() float64
}

// program runs a linter, which exits 1 for its findings.
func program(b *testing.B, name, dir string, args ...string) contender {
	return contender{name, func() float64 {
		cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
		cmd.Dir = dir
		if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
			b.Fatalf("%s: %v", name, err)
		}
		usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
		return float64(usage.Maxrss) / 1024
	}}
}

// race runs the contenders in turn, so that all meet the same noise. It reports the first one's time as a share of each other's.
func race(b *testing.B, contenders ...contender) {
	spent, peak := make([]time.Duration, len(contenders)), 0.0
	for b.Loop() {
		for i, each := range contenders {
			start := time.Now()
			if memory := each.run(); i == 0 {
				peak = max(peak, memory)
			}
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(peak, "peak-MiB")
	for i, each := range contenders {
		b.ReportMetric(spent[i].Seconds()/float64(b.N), "s:"+each.name)
		if i > 0 {
			b.ReportMetric(spent[0].Seconds()/spent[i].Seconds(), "x:"+each.name)
		}
	}
}

// parseOnly reads every file with kyaml, on all cores, and keeps nothing.
func parseOnly(b *testing.B, dir string) contender {
	return contender{"parse-only", func() float64 {
		var files []string
		must(b, filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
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
		return 0
	}}
}

func BenchmarkCheck(b *testing.B) {
	dir := generated(b, 10_000, 20)
	race(b, program(b, "taintlint", dir, "taintlint"), parseOnly(b, dir))
}

func BenchmarkPolicies(b *testing.B) {
	dir := generated(b, 10_000, 20)
	writeFile(b, dir, "none.txt", `rules: {control-plane-toleration: "off", gpu-pool-without-gpu: "off"}`)
	writeFile(b, dir, "all.txt", `policies:
  reserved-pool: [{pool: "gpu-*", namespaces: [data, media]}, {pool: "ingress-*", labels: {app.kubernetes.io/name: "gateway-*"}}]
  required-pool: [{pool: general, labels: {app.kubernetes.io/name: "web-*"}}]
  required-taint: [{pool: "*-*", taint: "example.com/dedicated:NoSchedule"}]
  allowed-tolerations: [{namespaces: ["*"], keys: ["example.com/*"]}]
  max-toleration-seconds: [{key: "node.kubernetes.io/*", seconds: 600}]`)
	race(b, program(b, "all", dir, "taintlint", "--config", "all.txt"), program(b, "none", dir, "taintlint", "--config", "none.txt"))
}
