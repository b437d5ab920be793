// Package cli is the command line of taintlint.
//
// Each command has a file. It turns its flags into options, reads the repository once, asks the judge or a query, and
// hands the result to package report. Its error decides the exit code: 1 for findings, and 2 for anything else.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/report"
)

// The exit codes.
const (
	exitClean       = 0
	exitFindings    = 1
	exitFailure     = 2
	exitInterrupted = 130
)

// errFindings ends a command that did its job and has found something.
var errFindings = errors.New("findings")

// Main runs the command line in args, whose first element is the program's name, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	app := newApp()
	ended := make(chan error, 1)
	go func() {
		ended <- parallel.Guard(func() error {
			arranged, err := arrange(app, args[1:])
			if err != nil {
				return err
			}
			return app.RunContext(ctx, append([]string{app.Name}, arranged...))
		})
	}()
	switch err := await(ctx, ended); {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(os.Stderr, "taintlint:", report.Clean(err.Error()))
		return exitFailure
	}
}

func newApp() *cli.App {
	commands := []*cli.Command{
		checkCommand(), coverageCommand(), poolsCommand(), matrixCommand(), whyCommand(), diffCommand(),
		whatIfCommand(), snapshotCommand(), fetchCommand(), cacheCommand(), rulesCommand(), policyCommand(),
		fnCommand(), lspCommand(), initCommand(), completionCommand(),
	}
	prepare(commands)
	return &cli.App{
		Name:      "taintlint",
		Usage:     "finds pods that Kubernetes will refuse, leave Pending or evict, before you merge",
		UsageText: "taintlint [check] [PATH...] [flags]\ntaintlint COMMAND --help",
		Description: `taintlint                         check the current folder
taintlint snapshot                write down your cluster's pools, if they are in no file
taintlint apps --pools ../infra   check against pools that are kept elsewhere
helm template ./web | taintlint - check standard input
taintlint coverage                show which workloads could be checked
taintlint why deploy/web          explain where a workload can land
taintlint rules invalid-effect    explain a rule

Exit 0: no finding at or above --fail-on. Exit 1: findings, or too little coverage. Exit 2: the command could not run.`,
		Version:                   version(),
		Commands:                  commands,
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
}

func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError, command.HideHelpCommand = usageError, true
		prepare(command.Subcommands)
	}
}

// usageError keeps urfave/cli from printing the whole help on standard output.
func usageError(_ *cli.Context, err error, _ bool) error { return err }

// gracePeriod is how long a command may take to tidy up after Ctrl-C.
// One that waits for standard input never would end.
const gracePeriod = time.Second

func await(ctx context.Context, ended <-chan error) error {
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(gracePeriod):
		return ctx.Err()
	}
}

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if build, found := debug.ReadBuildInfo(); found && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
