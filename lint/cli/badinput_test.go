//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const catchAllPod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web}], tolerations: [{operator: Exists}]}}\n"

// capped runs the command with 1 GiB of data and 20 s of processor time. The race detector needs more of both.
func capped(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	limits := "ulimit -d 1048576; ulimit -t 20; "
	if raceDetector {
		limits = ""
	}
	return run(t, dir, "sh", append([]string{"-c", limits + `exec taintlint --format line "$@"`, "sh"}, args...)...)
}

func TestALimitStopsOnlyItsFile(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nspec:\n  tolerations: "
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	const cluster = "resource \"aws_eks_node_group\" \"a\" {\n  labels = "
	for name, want := range map[string]struct{ text, reason string }{
		"deep.yaml":    {pod + strings.Repeat("[", 1001) + strings.Repeat("]", 1001), "1,000 levels"},
		"deeper.yaml":  {pod + strings.Repeat("[", 5_000_000), "1,000 levels"},
		"deep.json":    {`{"apiVersion": "v1", "kind": "Pod", "spec": ` + strings.Repeat(`{"a":`, 500_000), "1,000 levels"},
		"aliases.yaml": {bomb + pod + "*a12", "1,000,000 nodes"},
		"cycle.yaml":   {pod + "&a [*a]", "1,000,000 nodes"},
		"large.yaml":   {pod + "[]\n#" + strings.Repeat("x", 64<<20), "64 MiB"},
		"deep.tf":      {cluster + strings.Repeat("[", 500_000) + strings.Repeat("]", 500_000) + "\n}\n", "1,000 levels"},
		"wide.tf":      {cluster + "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]]\n}\n", "limit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeFile(t, dir, name, want.text)
			writeFile(t, dir, "sound.yaml", catchAllPod)
			got := capped(t, dir)
			contains(t, got.stdout+got.stderr[:min(len(got.stderr), 300)], name+":", want.reason, "[unreadable-file]", "sound.yaml:1:")
		})
	}
}

func TestEndlessStandardInputIsRefused(t *testing.T) {
	t.Parallel()
	got := run(t, t.TempDir(), "sh", "-c", "yes | taintlint - --format line")
	if !strings.Contains(got.stdout+got.stderr, "64 MiB") || got.code == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestLinksAndPipesAreSkippedAndNamed(t *testing.T) {
	t.Parallel()
	outside, dir := t.TempDir(), t.TempDir()
	writeFile(t, outside, "secret.yaml", catchAllPod)
	writeFile(t, dir, "apps/sound.yaml", catchAllPod)
	for link, target := range map[string]string{
		"a.yaml": "b.yaml", "b.yaml": "a.yaml", "apps/loop": "..", "dead.yaml": "gone.yaml", "away": outside, "away.yaml": filepath.Join(outside, "secret.yaml"),
	} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe.yaml"), 0o600))
	got := capped(t, dir, "--format", "text", "--verbose")
	contains(t, got.stdout, "0 errors, 1 warning", "skipped: a.yaml", "skipped: dead.yaml", "skipped: away.yaml", "skipped: pipe.yaml")
	if named := capped(t, dir, "dead.yaml"); named.code != 2 || !strings.Contains(named.stderr, "dead.yaml: a link to nothing") {
		t.Errorf("a path that leads nowhere gave %+v", named)
	}
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	t.Parallel()
	// The folders of t.TempDir are closed to other users.
	dir, err := os.MkdirTemp("", "unreadable") //nolint:usetesting // see above
	must(t, err)
	defer os.RemoveAll(dir)
	writeFile(t, dir, "closed.yaml", catchAllPod)
	must(t, os.Chmod(dir, 0o755))
	must(t, os.Chmod(filepath.Join(dir, "closed.yaml"), 0))
	cmd := exec.CommandContext(t.Context(), "taintlint")
	cmd.Dir = dir
	if os.Geteuid() == 0 { // root can read anything
		must(t, os.Chmod(filepath.Dir(cmd.Path), 0o755))
		must(t, os.Chmod(cmd.Path, 0o755))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	output, err := cmd.CombinedOutput()
	must(t, err)
	contains(t, string(output), "skipped: closed.yaml: permission denied")
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for i := range 2000 {
		writeFile(t, dir, fmt.Sprintf("%d.yaml", i), catchAllPod)
	}
	if got := run(t, dir, "sh", "-c", "taintlint | head -n 1"); got.stderr != "" || !strings.HasPrefix(got.stdout, "warning") {
		t.Errorf("into a closed pipe: %+v", got)
	}
	if got := run(t, dir, "sh", "-c", "taintlint >/dev/full"); got.code != 2 || strings.Count(got.stderr, "\n") != 1 {
		t.Errorf("onto a full disk: %+v", got)
	}
	if got := run(t, dir, "sh", "-c", "taintlint >&-"); got.code != 1 || got.stderr != "" {
		t.Errorf("with no standard output: %+v", got)
	}
}

func TestCtrlCEndsAWaitForStandardInput(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "taintlint", "-")
	cmd.Dir = t.TempDir()
	input, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	// More than a pipe holds, so the write ends only once the command is reading.
	_, err = input.Write(make([]byte, 1<<20))
	must(t, err)
	must(t, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Error(err)
	}
}

func TestADumpOfALargeClusterFitsInMemory(t *testing.T) {
	t.Parallel()
	pod := `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "status": {"numbers": [` + strings.Repeat("1,", 2000) + `1]}, "spec": {}},`
	const last = `{"apiVersion": "v1", "kind": "Pod", "spec": {"tolerations": [{"operator": `
	start := `{"kind": "List", "items": [` + strings.Repeat(pod, 2000) + last
	dir := t.TempDir()
	writeFile(t, dir, "dump.json", start+`"exists"}]}}]}`)
	contains(t, capped(t, dir).stdout, fmt.Sprintf("dump.json:1:%d: error: ", len(start)+1))
}
