//go:build linux

package cli_test

import (
	"errors"
	"math"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// axis is one way in which a repository can be large.
type axis struct {
	name string
	// size is the smaller of the two sizes that are compared.
	size int
	grow func(repository, int)
	// exit is what check must end with, so that a run which gives up does not count as fast.
	exit int
}

var axes = []axis{
	{"dump", 500, growDump, 0},
	{"clusters", 20, growClusters, 0},
	{"overlays", 50, growOverlays, 0},
	{"kbase", 100, growKustomization, 0},
	{"flux", 50, growFlux, 0},
	{"tfeach", 200, growForEach, 1},
	{"tfdepth", 10, growModules, 1},
	{"broken", 1000, growMistakes(10, misspelled), 1},
	{"broken1", 1000, growMistakes(math.MaxInt, misspelled), 1},
	{"stuck", 1000, growMistakes(10, stranded), 1},
	{"supp", 1000, growIgnoreEntries, 0},
	{"suppc", 1000, growMistakes(math.MaxInt, ignoredByComment), 0},
	{"affinity", 1000, growAffinities, 0},
	{"tols", 200, growLists(onPool, "        - {key: k%dx%d, operator: Exists}\n"), 0},
	{"terms", 200, growLists(requiredAffinity, "              - matchExpressions: [{key: pool, operator: In, values: [q%dx%d]}]\n"), 1},
}

func grown(b *testing.B, grow func(repository, int), size int) string {
	b.Helper()
	dir, files := b.TempDir(), repository{}
	grow(files, size)
	for name, text := range files {
		clitest.WriteFile(b, dir, name, text.String())
	}
	return dir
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

// BenchmarkGrowth reports how many times the CPU time of check grows with ten times each axis.
func BenchmarkGrowth(b *testing.B) {
	clitest.Command(b)
	for _, each := range axes {
		b.Run(each.name, func(b *testing.B) {
			small, large := grown(b, each.grow, each.size), grown(b, each.grow, 10*each.size)
			var onSmall, onLarge time.Duration
			for b.Loop() {
				cpu, _ := cost(b, small, each.exit, "check")
				onSmall += cpu
				cpu, _ = cost(b, large, each.exit, "check")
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
	dir := grown(b, growDump, 5000)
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
