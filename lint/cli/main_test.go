package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// project is the top folder of the module.
var project, _ = filepath.Abs("../..")

var update = flag.Bool("update", false, "rewrite the outputs and tables in the docs, and the scripts' expected files")

// TestMain builds the command once, and puts it on PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "taintlint-bin")
	if err == nil {
		// Flags on the command line are parsed later, and so override these.
		err = errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "25"), flag.Set("rapid.nofailfile", "true"), install(bin))
	}
	code := 1
	if err == nil {
		code = m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(bin)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func install(bin string) error {
	build := exec.CommandContext(context.Background(), "go", "build", "-o", bin+string(filepath.Separator), project)
	if raceDetector {
		build.Args = slices.Insert(build.Args, 2, "-race")
	}
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// gitEnvironment keeps git from the settings of whoever runs the tests.
var gitEnvironment = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

type outcome struct {
	stdout, stderr string
	code           int
}

func run(tb testing.TB, dir, program string, args ...string) outcome {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, &stdout, &stderr, append(os.Environ(), gitEnvironment...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		tb.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// ask runs a command with JSON output.
func ask[T any](tb testing.TB, dir string, args ...string) (answer T) {
	tb.Helper()
	got := run(tb, dir, "taintlint", append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || got.code > 1 {
		tb.Fatalf("taintlint %v: exit %d, %v: %s", args, got.code, err, got.stderr)
	}
	return answer
}

type place struct {
	File         string
	Line, Column int
}

type finding struct {
	place
	Rule, Severity, Message string
	Related                 []place
}

func findingsIn(tb testing.TB, dir string, args ...string) []finding {
	tb.Helper()
	return ask[struct{ Findings []finding }](tb, dir, append([]string{"check"}, args...)...).Findings
}

// failing leaves out the notes.
func failing(findings []finding) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.Severity == "note" })
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func readFile(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(tb, err)
	return string(data)
}

func writeFile(tb testing.TB, dir, name, text string) {
	tb.Helper()
	file := filepath.Join(dir, name)
	must(tb, os.MkdirAll(filepath.Dir(file), 0o750))
	must(tb, os.WriteFile(file, []byte(text), 0o600))
}

// copyOf returns a copy of a folder outside the project's repository.
func copyOf(tb testing.TB, path ...string) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), filepath.Base(filepath.Join(path...)))
	must(tb, os.CopyFS(dir, os.DirFS(filepath.Join(path...))))
	return dir
}

// eachCase runs a test on a copy of each folder in testdata/suite.
func eachCase(t *testing.T, suite string, test func(t *testing.T, dir string)) {
	t.Helper()
	cases, err := os.ReadDir(filepath.Join("testdata", suite))
	must(t, err)
	for _, each := range cases {
		t.Run(each.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, copyOf(t, "testdata", suite, each.Name()))
		})
	}
}
