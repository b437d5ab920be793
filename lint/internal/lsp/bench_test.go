//go:build linux

package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/clitest"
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
