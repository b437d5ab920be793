package manual_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// chartHost is the made-up Helm repository of the Flux example.
const chartHost = "https://charts.example.com"

// A console runs the blocks of one page in turn. They share their files and their cache.
type console struct {
	dir, cache string
	// chartServer stands in for chartHost.
	chartServer string
}

// newConsole starts beside a copy of the examples, or for the walk-through in a repository that holds the Flux example.
func newConsole(t *testing.T, page string) console {
	t.Helper()
	examples := clitest.CopyOf(t, clitest.Project, "examples")
	c := console{dir: filepath.Dir(examples), cache: t.TempDir(), chartServer: serveChart(t)}
	const release = "flux/apps/log-agent.yaml"
	served := strings.ReplaceAll(clitest.ReadFile(t, examples, release), chartHost, c.chartServer)
	clitest.WriteFile(t, examples, release, served)
	if filepath.Base(page) == "getting-started.md" {
		c.dir = filepath.Join(examples, "flux")
		clitest.CommitAll(t, c.dir)
	}
	return c
}

// replay runs a block's commands in one shell, and returns the block with what they printed.
func (c console) replay(t *testing.T, block string) string {
	t.Helper()
	script := "exec 2>&1\n"
	for line := range strings.Lines(block) {
		if command, found := strings.CutPrefix(line, "$ "); found {
			script += "cat <<'END'\n" + line + "END\n" + command
		}
	}
	printed := clitest.Run(t, c.dir, "env", "TAINTLINT_CACHE="+c.cache, "sh", "-c", script).Stdout
	return "```console\n" + strings.ReplaceAll(printed, c.chartServer, chartHost) + "```\n"
}

// serveChart returns the URL of a Helm repository that holds the chart of the Flux example.
func serveChart(t *testing.T) string {
	t.Helper()
	const index = "apiVersion: v1\nentries: {log-agent: [{name: log-agent, version: 1.0.0, urls: [log-agent.tgz]}]}\n"
	mux := http.NewServeMux()
	mux.HandleFunc("/index.yaml", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, index) })
	mux.HandleFunc("/log-agent.tgz", func(w http.ResponseWriter, _ *http.Request) {
		zipped := gzip.NewWriter(w)
		archive := tar.NewWriter(zipped)
		if err := errors.Join(archive.AddFS(os.DirFS("testdata")), archive.Close(), zipped.Close()); err != nil {
			t.Error(err)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
