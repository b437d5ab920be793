// Package clitest tests taintlint through the built command.
//
// A package needs no TestMain: the first test that runs a program builds the command and puts it on PATH.
// All packages share that build, in taintlint-tests under the user's cache folder. After an edit to anything but the
// docs, go test runs their tests again.
package clitest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Project is the top folder of the module.
var Project = func() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..", "..")
}()

// Command returns the path of the built command, whose folder is then first on PATH.
func Command(tb testing.TB) string {
	tb.Helper()
	command, err := install()
	Must(tb, err)
	return command
}

var install = sync.OnceValues(func() (string, error) {
	if err := watchProject(); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	checkout := sha256.Sum256([]byte(Project + strconv.FormatBool(RaceDetector)))
	bin := filepath.Join(cache, "taintlint-tests", fmt.Sprintf("%x", checkout[:8]))
	if err := build(bin); err != nil {
		return "", err
	}
	if err := os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH")); err != nil {
		return "", err
	}
	return exec.LookPath("taintlint")
})

// watched is what the command is built from, and what other child processes of the tests read. It leaves out the docs,
// and the top folder itself, whose listing changes with the README.
var watched = []string{
	"go.mod", "go.sum", "main.go", "lint", "policies", "rules", "schema", "examples",
	"action", "action.yml", ".github", ".gitignore", ".goreleaser.yaml", ".pre-commit-hooks.yaml",
}

// watchProject looks at all that is watched. go test keeps a result until a file or folder that the test
// opened changes, and cannot see what child processes read. It records nothing before m.Run, so TestMain is too early.
func watchProject() error {
	visit := func(_ string, _ fs.DirEntry, err error) error { return err }
	for _, name := range watched {
		if err := filepath.WalkDir(filepath.Join(Project, name), visit); err != nil {
			return err
		}
	}
	return nil
}

// build links the command once for all test packages: they take turns, and go build keeps an output that is up to date.
func build(bin string) error {
	if err := os.MkdirAll(bin, 0o750); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(bin, "lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	// With Dir in place of -C, go test would watch the top folder.
	cmd := exec.CommandContext(context.Background(), "go", "build", "-C", Project, "-buildvcs=false", "-ldflags=-s -w",
		"-race="+strconv.FormatBool(RaceDetector), "-o", bin+string(filepath.Separator))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building the command: %w\n%s", err, output)
	}
	return nil
}
