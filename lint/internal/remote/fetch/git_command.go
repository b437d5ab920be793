package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/taintlint/taintlint/lint/internal/source"
)

func (c clone) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{
		"core.hooksPath=" + os.DevNull, "gc.auto=0", "maintenance.auto=false", "transfer.bundleURI=false",
		"credential.interactive=false", "http.followRedirects=false", "http.lowSpeedLimit=1",
		fmt.Sprintf("http.lowSpeedTime=%.0f", math.Ceil(c.Patience.Seconds())),
	}
	all := []string{"--git-dir=" + c.dir}
	for _, setting := range settings {
		all = append(all, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(all, args...)...)
	cmd.Dir, cmd.WaitDelay = c.dir, 200*time.Millisecond
	// Several fetches run at once, so none may ask on the terminal.
	cmd.Env = append(source.GitEnvironment(), "GIT_ALLOW_PROTOCOL=http:https:ssh", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
		"SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS="+cmp.Or(os.Getenv("SSH_ASKPASS"), "false"))
	return cmd
}

// ask runs a command that talks to the server.
func (c clone) ask(ctx context.Context, args ...string) (string, error) {
	return retrying(ctx, func() (string, error) { return c.run(ctx, args...) })
}

func (c clone) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if _, ended := errors.AsType[*exec.ExitError](err); ended {
		return "", gitFailure(stderr.String())
	}
	if errors.Is(err, exec.ErrWaitDelay) { // a shared ssh connection outlives git
		err = nil
	}
	return strings.TrimSpace(stdout.String()), err
}

// gitFailures word what git writes on standard error.
var gitFailures = []struct {
	signs []string
	err   refusal
}{
	{[]string{"Operation too slow", "timed out"}, errStalled},
	{[]string{
		"Authentication failed", "could not read Username", "could not read Password", "unable to get password",
		"Permission denied (", "error: 401", "error: 403",
	}, "the server refused the login, or needs one"},
	{[]string{"returned error: 30"}, errMoved},
	{[]string{
		"early EOF", "unexpected disconnect", "Empty reply", "Connection reset", "transfer closed", "bytes missing",
		"returned error: 5", "returned error: 429",
	}, errDropped},
}

func gitFailure(stderr string) error {
	for _, known := range gitFailures {
		if slices.ContainsFunc(known.signs, func(sign string) bool { return strings.Contains(stderr, sign) }) {
			return known.err
		}
	}
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "remote:") && !strings.HasPrefix(strings.ToLower(line), "warning:") {
			return refusal("git: " + strings.TrimPrefix(line, "fatal: "))
		}
	}
	return refusal("git failed")
}
