//go:build linux

package lsp_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/list"
)

func (e *editor) residentMiB() float64 {
	pages, err := strconv.Atoi(strings.Fields(clitest.ReadFile(e.t, "/proc", strconv.Itoa(e.server.Process.Pid), "statm"))[1])
	clitest.Must(e.t, err)
	return float64(pages*os.Getpagesize()) / (1 << 20)
}

// cleanFilesWith returns some generated files that have no finding, and whose text matches.
func (e *editor) cleanFilesWith(pattern *regexp.Regexp, count int) (files []string) {
	all, err := filepath.Glob(filepath.Join(e.dir, "teams", "*", "*", "*.yaml"))
	clitest.Must(e.t, err)
	for _, path := range all {
		file := strings.TrimPrefix(path, e.dir+"/")
		if len(files) < count && e.rules(file) == "" && pattern.MatchString(e.text(file)) {
			files = append(files, file)
		}
	}
	return files
}

// BenchmarkEdit makes a hundred edits among 10,000 workloads, each of which gives a toleration a key that is new.
// An edit lasts until its mark arrives. Whole checks run between them, so that both meet the same noise.
func BenchmarkEdit(b *testing.B) {
	const edits, editsPerWhole, openFiles = 100, 20, 20
	dir := b.TempDir()
	clitest.Succeed(b, ".", "python3", "../../cli/testdata/generate.py", dir, "10000", "20")
	e := start(b, dir)
	e.settle()
	key := regexp.MustCompile(`(?s)kind: Deployment.*?key: example.com/dedicated`)
	files := e.cleanFilesWith(key, openFiles)
	var inEdits, inWholes time.Duration
	for b.Loop() {
		for i := range edits {
			if i%editsPerWhole == 0 {
				began := time.Now()
				clitest.Run(b, dir, clitest.Command(b))
				inWholes += time.Since(began)
			}
			file := files[i%len(files)]
			text := key.ReplaceAllString(clitest.ReadFile(b, dir, file), fmt.Sprint("${0}", i))
			delete(e.marks, file)
			began := time.Now()
			e.write(file, text)
			for e.rules(file) == "" {
				e.receive()
			}
			inEdits += time.Since(began)
			if done := i + 1; done == edits/10 || done == edits {
				b.ReportMetric(e.residentMiB(), fmt.Sprintf("MiB:%d-edits", done))
			}
		}
	}
	edit, whole := inEdits.Seconds()/float64(b.N*edits), inWholes.Seconds()/float64(b.N*edits/editsPerWhole)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(edit, "s:edit")
	b.ReportMetric(whole, "s:check")
	b.ReportMetric(edit/whole, "x:check")
}

// BenchmarkEditOfARenderedFile adds a faulty pod to files that a kustomization builds, in the repository in
// TAINTLINT_BENCH_KUSTOMIZE. An edit lasts until its mark arrives.
func BenchmarkEditOfARenderedFile(b *testing.B) {
	dir := os.Getenv("TAINTLINT_BENCH_KUSTOMIZE")
	if dir == "" {
		b.Skip("set TAINTLINT_BENCH_KUSTOMIZE to a repository of kustomizations")
	}
	var coverage struct{ Items []struct{ File string } }
	output := clitest.Run(b, dir, clitest.Command(b), "coverage", "--format", "json").Stdout
	clitest.Must(b, json.Unmarshal([]byte(output), &coverage))
	files := list.Distinct(list.Map(coverage.Items, func(item struct{ File string }) string { return item.File }))
	files = list.Without(files, func(file string) bool { return filepath.Base(file) == "kustomization.yaml" })
	const pod = "\n---\n{apiVersion: v1, kind: Pod, metadata: {name: p%d}, spec: {tolerations: [{effect: Wrong}]}}\n"
	e, random := start(b, dir), rand.New(rand.NewPCG(1, 2))
	e.settle()
	for b.Loop() {
		file := files[random.IntN(len(files))]
		e.write(file, e.text(file)+fmt.Sprintf(pod, rand.Int()))
		e.settle()
		b.StopTimer()
		if !strings.Contains(e.rules(file), "invalid-effect") {
			b.Errorf("%s has the marks %q", file, e.rules(file))
		}
		e.close(file)
		e.settle()
		b.StartTimer()
	}
}
