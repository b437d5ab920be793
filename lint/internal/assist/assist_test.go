package assist_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/live"
	"github.com/taintlint/taintlint/lint/model"
)

const pools = `apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - name: general
    labels: {pool: general}
  - name: gpu
    labels: {pool: gpu, fast: "true"}
    taints: ["dedicated=gpu:NoSchedule"]
  - name: spot
    labels: {pool: spot}
    taints:
      - {key: spot, effect: NoExecute}
`

// pod returns a Pod with more lines in its spec.
func pod(name, spec string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + " # café 🚀\nspec:\n  containers: [{name: main}]\n" + spec
}

type files map[string]string

type repository struct {
	dir      string
	ws       *inventory.Result
	findings []model.Finding
}

func open(t *testing.T, onDisk files) repository {
	t.Helper()
	dir := t.TempDir()
	for name, text := range onDisk {
		clitest.WriteFile(t, dir, name, text)
	}
	return read(t, dir, nil)
}

// read checks a folder as the language server does, and keeps the errors and warnings.
func read(t *testing.T, dir string, unsaved map[string][]byte) repository {
	t.Helper()
	checker := live.New(dir)
	t.Cleanup(checker.Close)
	for name, text := range unsaved {
		checker.Edit(filepath.Join(dir, name), text)
	}
	result, err := checker.Check(t.Context())
	clitest.Must(t, err)
	isNote := func(f model.Finding) bool { return f.Severity == model.Note }
	return repository{dir, result.Workspace, slices.DeleteFunc(slices.Clone(result.Findings), isNote)}
}

func (r repository) text(file string) []byte {
	data, _ := r.ws.ReadFile(file)
	return data
}

// after returns the position that follows a text.
func after(text string) (line, column int) {
	return strings.Count(text, "\n") + 1, utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n')+1:]) + 1
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
