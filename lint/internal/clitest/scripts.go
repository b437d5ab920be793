package clitest

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

// Update is the -update flag of every package that imports this one.
var Update = flag.Bool("update", false, "rewrite what the docs, the scripts and the cases expect")

// Scripts runs each testdata/*.txtar of the calling package with testscript.
// A script also has $PROJECT, and the commands exits, commit and fetched.
func Scripts(t *testing.T) {
	t.Helper()
	Command(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *Update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, gitEnvironment...), "PROJECT="+Project, "TAINTLINT_CACHE="+filepath.Join(env.WorkDir, ".tmp", "cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "commit": commit, "fetched": fetched},
	})
}

// exits CODE PROGRAM ARG... is exec with an exact exit code.
func exits(script *testscript.TestScript, _ bool, args []string) {
	code, err := 0, script.Exec(args[1], args[2:]...)
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		code, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(code) != args[0] {
		script.Fatalf("exit %d, want %s", code, args[0])
	}
}

// commit commits everything in the current folder, which becomes a repository if it is none.
func commit(script *testscript.TestScript, _ bool, _ []string) {
	for _, args := range [][]string{{"init", "-q", "-b", "main"}, {"add", "-A"}, {"commit", "-qm", "change"}} {
		script.Check(script.Exec("git", args...))
	}
}

var refKinds = map[string]remote.RefKind{
	"index": remote.HelmRepository, "oci": remote.OCI, "git": remote.Git, "archive": remote.Archive, "file": remote.File,
}

// fetched FOLDER KIND URL [REVISION [NAME [FILTER]]] puts a folder into the cache, as what was fetched for exactly that ref.
func fetched(script *testscript.TestScript, _ bool, args []string) {
	args = append(args, "", "", "")
	ref := remote.Ref{
		Kind: refKinds[args[1]], URL: remote.Address(args[2]), Revision: args[3], Path: args[4], Filter: args[5],
	}
	cache := remote.Cache{Dir: script.Getenv("TAINTLINT_CACHE")}
	script.Check(cache.Store(ref, "1.0.0", func(dir string) error { return os.CopyFS(dir, os.DirFS(script.MkAbs(args[0]))) }))
}
