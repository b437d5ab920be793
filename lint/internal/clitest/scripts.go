package clitest

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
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
