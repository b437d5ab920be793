package cli_test

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, gitEnvironment...), "PROJECT="+project)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "commit": commit},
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
