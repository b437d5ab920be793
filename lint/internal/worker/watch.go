package worker

import (
	"os"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/taintlint/taintlint/lint/internal/cputime"
)

// watchdog ends the worker when its task passes a limit.
type watchdog struct {
	// deadline is in the CPU time of the process. It is zero between tasks.
	deadline atomic.Int64
}

func (w *watchdog) watch() {
	for range time.Tick(20 * time.Millisecond) {
		w.check()
	}
}

func (w *watchdog) begin(limit time.Duration) { w.deadline.Store(int64(cputime.Used() + limit)) }

// end checks once more, so that a task does not pass by ending between two checks.
func (w *watchdog) end(result Result) {
	w.check()
	w.deadline.Store(0)
	size := 0
	for _, file := range result.Files {
		size += len(file.Data)
	}
	if size > outputLimit {
		os.Exit(exitOutput)
	}
}

func (w *watchdog) check() {
	// Only what the last collection found in use counts. Near the limit, collections follow each other without a pause.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() > memoryLimit {
		os.Exit(exitMemory)
	}
	used := cputime.Used()
	if deadline := time.Duration(w.deadline.Load()); deadline != 0 && used > deadline {
		os.Exit(exitTime)
	}
}
