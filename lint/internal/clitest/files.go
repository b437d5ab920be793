package clitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// CatchAllPod is a manifest that draws one warning.
const CatchAllPod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web}], tolerations: [{operator: Exists}]}}\n"

// ReadFile returns the text of the file at the joined path.
func ReadFile(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	Must(tb, err)
	return string(data)
}

// WriteFile writes a file, and makes the folders above it.
func WriteFile(tb testing.TB, dir, name, text string) {
	tb.Helper()
	file := filepath.Join(dir, name)
	Must(tb, os.MkdirAll(filepath.Dir(file), 0o750))
	Must(tb, os.WriteFile(file, []byte(text), 0o600))
}

// CopyOf returns a copy of a folder outside the project's repository.
func CopyOf(tb testing.TB, path ...string) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), filepath.Base(filepath.Join(path...)))
	Must(tb, os.CopyFS(dir, os.DirFS(filepath.Join(path...))))
	return dir
}

// EachCase runs a test on a copy of each folder in suite.
func EachCase(t *testing.T, suite string, test func(t *testing.T, dir string)) {
	t.Helper()
	cases, err := os.ReadDir(suite)
	Must(t, err)
	for _, each := range cases {
		t.Run(each.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, CopyOf(t, suite, each.Name()))
		})
	}
}

// Must ends the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Contains fails the test for each part that the text lacks.
func Contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("missing %q in:\n%s", part, text)
		}
	}
}
