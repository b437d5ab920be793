//go:build linux

package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fatih/color"
	"golang.org/x/sys/unix"

	"github.com/taintlint/taintlint/lint/cli"
	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// grown writes an axis at a size, and returns its folder.
func (a axis) grown(tb testing.TB, size int) string {
	tb.Helper()
	dir := tb.TempDir()
	write := func(grow func(repository, int)) {
		files := repository{}
		grow(files, size)
		for name, text := range files {
			clitest.WriteFile(tb, dir, name, text.String())
		}
	}
	if a.committed == nil {
		write(a.grow)
	} else {
		write(a.committed)
	}
	if a.first != "" {
		clitest.Succeed(tb, dir, "taintlint", strings.Fields(a.first)...)
	}
	if a.committed != nil {
		clitest.CommitAll(tb, dir)
		write(a.grow)
	}
	return dir
}

// allocated runs an axis in this process. It returns how often, and how many bytes, the command allocates.
func (a axis) allocated(t *testing.T, size int) (times, bytes float64) {
	t.Helper()
	t.Chdir(a.grown(t, size))
	t.Setenv("TAINTLINT_CACHE", t.TempDir())
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	clitest.Must(t, err)
	stdout, stderr, colored := os.Stdout, os.Stderr, color.Output
	os.Stdout, os.Stderr, color.Output = output, output, output
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	exit := cli.Main(strings.Fields("taintlint " + a.command))
	runtime.ReadMemStats(&after)
	os.Stdout, os.Stderr, color.Output = stdout, stderr, colored
	clitest.Must(t, output.Close())
	if exit != a.exit {
		t.Fatalf("it should exit %d, not %d:\n%.2000s", a.exit, exit, clitest.ReadFile(t, output.Name()))
	}
	return float64(after.Mallocs - before.Mallocs), float64(after.TotalAlloc - before.TotalAlloc)
}

// TestGrowth counts allocations, which a busy machine does not change. It sees neither a loop that allocates nothing,
// nor what a render's worker does. BenchmarkGrowth does.
func TestGrowth(t *testing.T) {
	// Slices and maps grow in steps, so bytes vary more.
	const mostTimes, mostBytes = 12, 15
	for _, each := range axes {
		t.Run(each.name, func(t *testing.T) {
			size := each.size / 5
			each.allocated(t, size) // what a process does only once would hide the growth
			smallTimes, smallBytes := each.allocated(t, size)
			largeTimes, largeBytes := each.allocated(t, 10*size)
			times, bytes := largeTimes/smallTimes, largeBytes/smallBytes
			t.Logf("ten times the input takes %.1f times the allocations, and %.1f times the bytes", times, bytes)
			if times > mostTimes || bytes > mostBytes {
				t.Errorf("the limits are %d and %d", mostTimes, mostBytes)
			}
		})
	}
}

// cost runs the command. It returns the CPU time of it and its workers, and the peak memory of the largest, in MiB.
func cost(b *testing.B, dir string, exit int, args ...string) (cpu time.Duration, peak float64) {
	b.Helper()
	// Workers that outlive the command become children of this process, which can then count them.
	clitest.Must(b, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	cmd := exec.CommandContext(b.Context(), "taintlint", args...)
	cmd.Env = append(cmd.Environ(), "TAINTLINT_CACHE="+b.TempDir())
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != exit {
		b.Fatalf("taintlint %v should exit %d: %v", args, exit, err)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	for {
		cpu += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		peak = max(peak, float64(usage.Maxrss)/1024)
		_, err := syscall.Wait4(-cmd.Process.Pid, nil, 0, usage)
		if errors.Is(err, syscall.ECHILD) {
			return cpu, peak
		}
		clitest.Must(b, err)
	}
}

// BenchmarkGrowth reports how many times the CPU time grows with ten times each axis.
func BenchmarkGrowth(b *testing.B) {
	clitest.Command(b)
	for _, each := range axes {
		b.Run(each.name, func(b *testing.B) {
			small, large := each.grown(b, each.size), each.grown(b, 10*each.size)
			var onSmall, onLarge time.Duration
			for b.Loop() {
				cpu, _ := cost(b, small, each.exit, strings.Fields(each.command)...)
				onSmall += cpu
				cpu, _ = cost(b, large, each.exit, strings.Fields(each.command)...)
				onLarge += cpu
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(onSmall.Seconds()/float64(b.N), "cpu-s:small")
			b.ReportMetric(onLarge.Seconds()/float64(b.N), "cpu-s:large")
			b.ReportMetric(onLarge.Seconds()/onSmall.Seconds(), "x")
		})
	}
}

// BenchmarkDump reports the cost of each command on 5,000 nodes with 50,000 pods.
func BenchmarkDump(b *testing.B) {
	clitest.Command(b)
	dir := axis{grow: growDump}.grown(b, 5000)
	for _, command := range []struct {
		args []string
		exit int
	}{
		{[]string{"check"}, 0},
		{[]string{"why", "Pod/pod7001"}, 0},
		{[]string{"whatif", "n7", "drain:NoExecute"}, 1},
	} {
		b.Run(command.args[0], func(b *testing.B) {
			var spent time.Duration
			var peak float64
			for b.Loop() {
				cpu, memory := cost(b, dir, command.exit, command.args...)
				spent, peak = spent+cpu, max(peak, memory)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(spent.Seconds()/float64(b.N), "cpu-s")
			b.ReportMetric(peak, "peak-MiB")
		})
	}
}
