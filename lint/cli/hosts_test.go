package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// needs skips a test when a program is missing, and logs that for .ci/test.
func needs(tb testing.TB, program string) {
	tb.Helper()
	if _, err := exec.LookPath(program); err == nil {
		return
	}
	if name := os.Getenv("TAINTLINT_SKIP_LOG"); name != "" {
		log, err := os.OpenFile(name, os.O_APPEND|os.O_WRONLY, 0)
		must(tb, err)
		defer log.Close()
		_, err = fmt.Fprintf(log, "skipped %s: %s is not on PATH\n", tb.Name(), program)
		must(tb, err)
	}
	tb.Skipf("%s is not on PATH", program)
}

func succeed(tb testing.TB, dir, program string, args ...string) string {
	tb.Helper()
	got := run(tb, dir, program, args...)
	if got.code != 0 {
		tb.Fatalf("%s %v: %+v", program, args, got)
	}
	return strings.TrimSpace(got.stdout)
}

func commitAll(tb testing.TB, dir string) {
	tb.Helper()
	succeed(tb, dir, "sh", "-c", "git init -q -b main && git add -A && git commit -qm change")
}

// taggedSource returns a repository with the project's source as it is on disk, tagged v0.0.7.
func taggedSource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	succeed(t, project, "cp", "-R", "go.mod", "go.sum", "main.go", "lint", "rules", "policies", "docs", "schema", "README.md",
		".gitignore", ".goreleaser.yaml", ".pre-commit-hooks.yaml", dir)
	commitAll(t, dir)
	succeed(t, dir, "git", "tag", "v0.0.7")
	return dir
}

// pathWithoutTaintlint drops the folder that TestMain put first.
func pathWithoutTaintlint() string {
	_, rest, _ := strings.Cut(os.Getenv("PATH"), string(filepath.ListSeparator))
	return "PATH=" + rest
}

func TestKustomizeFunction(t *testing.T) {
	needs(t, "kustomize")
	dir := copyOf(t, project, "examples", "kustomize")
	build := []string{"build", "--enable-alpha-plugins", "--enable-exec"}
	broken := run(t, dir, "kustomize", append(build, "broken")...)
	if broken.code == 0 || broken.stdout != "" || !strings.Contains(broken.stderr, "error[unschedulable-pod]") ||
		!strings.Contains(broken.stderr, "../base/trainer.yaml: Deployment/trainer metadata.name") {
		t.Errorf("broken: %+v", broken)
	}
	with := succeed(t, dir, "kustomize", append(build, "mended")...)
	writeFile(t, dir, "mended/kustomization.yaml", strings.Replace(readFile(t, dir, "mended/kustomization.yaml"), "transformers:", "#", 1))
	if without := succeed(t, dir, "kustomize", "build", "mended"); with != without || !strings.Contains(with, "kind: Deployment") {
		t.Errorf("with the function:\n%s\nwithout:\n%s", with, without)
	}
}

func TestPreCommit(t *testing.T) {
	needs(t, "pre-commit")
	source := taggedSource(t)
	for hook, path := range map[string]string{"taintlint": pathWithoutTaintlint(), "taintlint-system": "PATH=" + os.Getenv("PATH")} {
		t.Run(hook, func(t *testing.T) {
			dir := copyOf(t, project, "examples", "shop", "mended")
			writeFile(t, dir, ".pre-commit-config.yaml", strings.NewReplacer("/path/to/taintlint", source, "HEAD", "v0.0.7", "id: taintlint", "id: "+hook).
				Replace(readFile(t, project, "examples", "pre-commit", ".pre-commit-config.yaml")))
			commitAll(t, dir)
			// The hook's environment has a GOPATH of its own, and would download and compile every module again.
			env := []string{path, "PRE_COMMIT_HOME=" + t.TempDir(), "GOMODCACHE=" + succeed(t, project, "go", "env", "GOMODCACHE"), "sh", "-c"}
			succeed(t, dir, "env", append(env, "pre-commit install")...)
			writeFile(t, dir, "untracked.yaml", readFile(t, project, "examples/shop/broken/apps/web.yaml"))
			pools := readFile(t, dir, "infra/cluster.yaml")

			writeFile(t, dir, "infra/cluster.yaml", strings.Replace(pools, "value: gpu", "value: ml", 1))
			if bad := run(t, dir, "env", append(env, "git commit -qam retaint")...); bad.code == 0 || !strings.Contains(bad.stderr, "apps/trainer.yaml:17") {
				t.Errorf("a commit that strands an untouched workload: %+v", bad)
			}
			writeFile(t, dir, "infra/cluster.yaml", strings.Replace(pools, "m6i.large", "m7i.large", 1))
			if good := run(t, dir, "env", append(env, "git commit -qam resize")...); good.code != 0 || !strings.Contains(good.stderr, "Passed") {
				t.Errorf("a good commit: %+v", good)
			}
		})
	}
}

func lintsTheExamples(t *testing.T, program string) {
	t.Helper()
	if version := succeed(t, t.TempDir(), program, "--version"); version != "taintlint version v0.0.7" {
		t.Errorf("got %q", version)
	}
	for example, code := range map[string]int{"broken": 1, "mended": 0} {
		if got := run(t, copyOf(t, project, "examples", "shop", example), program); got.code != code {
			t.Errorf("%s: %+v", example, got)
		}
	}
}

func TestInstallFromGit(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	succeed(t, clone, "git", "clone", "-q", "file://"+taggedSource(t), ".")
	succeed(t, clone, "env", "GOBIN="+bin, "go", "install", "-buildvcs=true", "./...")
	lintsTheExamples(t, filepath.Join(bin, "taintlint"))
}

func TestInstallFromArchive(t *testing.T) {
	needs(t, "goreleaser")
	source, scratch := taggedSource(t), t.TempDir()
	succeed(t, source, "git", "remote", "add", "origin", "https://example.com/taintlint/taintlint") // only read, for its name
	succeed(t, source, "goreleaser", "check")
	writeFile(t, scratch, "one-target.yaml", strings.NewReplacer("linux, darwin, windows", runtime.GOOS, "amd64, arm64", runtime.GOARCH).
		Replace(readFile(t, source, ".goreleaser.yaml")))
	succeed(t, source, "goreleaser", "release", "--skip=publish,announce", "--config", filepath.Join(scratch, "one-target.yaml"))
	succeed(t, scratch, "tar", "-xzf", filepath.Join(source, "dist", "taintlint_0.0.7_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	lintsTheExamples(t, filepath.Join(scratch, "taintlint"))
}
