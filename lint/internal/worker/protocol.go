// Package worker runs the engines' libraries in other processes, since they cannot be stopped in this one.
// A worker is this program, started again. It opens no file: it asks for each one.
package worker

import (
	"fmt"
	"time"
)

const (
	// variable is set in a worker's environment.
	variable = "TAINTLINT_RENDER_WORKER"
	// greeting comes before a worker's first reply, and logPrefix before each line that it logs.
	greeting    = "\x00taintlint worker\n"
	logPrefix   = "taintlint worker: "
	memoryLimit = 1 << 30
	outputLimit = 64 << 20
	// collectorPercent is high, since little of what a task allocates outlasts it.
	collectorPercent = "1000"
)

// The exit codes of a worker that has passed a limit.
const (
	exitMemory = 71 + iota
	exitTime
	exitOutput
)

// Task is an engine's work. Its type must be registered with encoding/gob. Its result is cached, so it must depend
// only on its exported fields and on the answers that it gets.
type Task interface {
	// Do runs in the worker. read answers questions about files.
	Do(read func(path string) Entry) Result
}

// Foreseer is a task that knows much of what it will ask. Those answers are sent with it, since each question costs
// both processes a wake-up. One that the task does not ask for is no input of it.
type Foreseer interface {
	// Foresee runs in the parent. It returns, by path, the same answers that the task would get by asking.
	Foresee() map[string]Entry
}

// File is a file of a chart, or what a template gives.
type File struct {
	Name string
	Data []byte
}

// Entry answers a worker's question about a path.
type Entry struct {
	Exists, IsDir bool
	Data          []byte
}

// Result is the output of a task.
type Result struct {
	Files []File
	// Failure says why there is no output, or why there is only a part.
	Failure string
	// Crashed is set if the failure is that a library panicked or ended the process.
	Crashed bool
}

// request goes to a worker, and reply comes back. Each is either about a task or about a file.
type (
	request struct {
		Task Task
		// Limit is the CPU time that the task may take.
		Limit time.Duration
		// Foreseen holds answers that the task need not wait for.
		Foreseen map[string]Entry
		Entry    *Entry
	}
	reply struct {
		// Used holds the foreseen paths that the task has asked for since the last reply, in order.
		Used   []string
		Need   string
		Result *Result
	}
)

// LimitError says that a task was stopped.
type LimitError string

func (e LimitError) Error() string { return string(e) }

var (
	errMemory        = LimitError(fmt.Sprintf("it needs more than the limit of %d GiB of memory", memoryLimit>>30))
	errOutput        = LimitError(fmt.Sprintf("it gives more than the limit of %d MiB of output", outputLimit>>20))
	errDepth         = LimitError("it nests or calls itself past the limit of the stack")
	errRefusedMemory = LimitError("it asks for more memory than the system gives")
)

// lostError says that a worker ended for a reason that does not lie in its task.
type lostError string

func (e lostError) Error() string { return "the process that renders it " + string(e) }
