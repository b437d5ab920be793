// These tests install and run the command as users do: by go install, from an archive, as a pre-commit hook and as an action.

package packaging_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// buildsFromSource marks a test that compiles the command anew, which takes minutes.
func buildsFromSource(t *testing.T) {
	t.Helper()
	if os.Getenv("TAINTLINT_TEST_PACKAGING") == "" {
		t.Skip("left to .ci/run; set TAINTLINT_TEST_PACKAGING=1 to run it")
	}
}

// taggedSource returns a repository with the project's source as it is on disk, tagged v0.0.7.
func taggedSource(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	clitest.Succeed(t, clitest.Project, "cp", "-R", "go.mod", "go.sum", "main.go", "lint", "rules", "policies", "docs", "schema", "README.md",
		"examples", ".gitignore", ".goreleaser.yaml", ".pre-commit-hooks.yaml", dir)
	clitest.CommitAll(t, dir)
	clitest.Succeed(t, dir, "git", "tag", "v0.0.7")
	return dir
}

// pathWithoutTaintlint drops the folder of the built command.
func pathWithoutTaintlint(t *testing.T) string {
	t.Helper()
	clitest.Command(t)
	_, rest, _ := strings.Cut(os.Getenv("PATH"), string(filepath.ListSeparator))
	return "PATH=" + rest
}

func lintsTheExamples(t *testing.T, program string) {
	t.Helper()
	if version := clitest.Succeed(t, t.TempDir(), program, "--version"); version != "taintlint version v0.0.7" {
		t.Errorf("got %q", version)
	}
	for example, code := range map[string]int{"broken": 1, "mended": 0} {
		if got := clitest.Run(t, clitest.CopyOf(t, clitest.Project, "examples", "shop", example), program); got.Code != code {
			t.Errorf("%s: %+v", example, got)
		}
	}
}

func TestInstallFromGit(t *testing.T) {
	buildsFromSource(t)
	clone, bin := t.TempDir(), t.TempDir()
	clitest.Succeed(t, clone, "git", "clone", "-q", "file://"+taggedSource(t), ".")
	clitest.Succeed(t, clone, "env", "GOBIN="+bin, "go", "install", "-buildvcs=true", "./...")
	lintsTheExamples(t, filepath.Join(bin, "taintlint"))
}

func TestInstallFromArchive(t *testing.T) {
	buildsFromSource(t)
	clitest.Needs(t, "goreleaser")
	source, scratch := taggedSource(t), t.TempDir()
	clitest.Succeed(t, source, "git", "remote", "add", "origin", "https://example.com/taintlint/taintlint") // only read, for its name
	clitest.Succeed(t, source, "goreleaser", "check")
	clitest.WriteFile(t, scratch, "one-target.yaml", strings.NewReplacer("linux, darwin, windows", runtime.GOOS, "amd64, arm64", runtime.GOARCH).
		Replace(clitest.ReadFile(t, source, ".goreleaser.yaml")))
	clitest.Succeed(t, source, "goreleaser", "release", "--skip=publish,announce", "--config", filepath.Join(scratch, "one-target.yaml"))
	clitest.Succeed(t, scratch, "tar", "-xzf", filepath.Join(source, "dist", "taintlint_0.0.7_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	lintsTheExamples(t, filepath.Join(scratch, "taintlint"))
}
