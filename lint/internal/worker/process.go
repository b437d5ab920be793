package worker

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/taintlint/taintlint/lint/internal/cputime"
)

// process is a worker, as its parent sees it.
type process struct {
	cmd      *exec.Cmd
	input    io.Closer
	output   *bufio.Reader
	requests *gob.Encoder
	// replies is nil until the worker has greeted.
	replies *gob.Decoder
	stderr  lastWords
}

// lastWords keeps the start of what a worker says during one task.
type lastWords struct {
	mutex sync.Mutex
	text  []byte
}

func (w *lastWords) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.text = append(w.text, data[:min(len(data), 1<<20-len(w.text))]...)
	return len(data), nil
}

func (w *lastWords) take() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	text := w.text
	w.text = nil
	return string(text)
}

func start() (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(self)}
	// With no PATH, kustomize finds no git to fetch with. Windows cannot start a program without SystemRoot.
	p.cmd.Env = []string{variable + "=1", "PATH=", "SystemRoot=" + os.Getenv("SystemRoot"), "GOGC=" + collectorPercent}
	p.cmd.Stderr = &p.stderr
	input, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.input, p.output, p.requests = input, bufio.NewReader(output), gob.NewEncoder(input)
	return p, p.cmd.Start()
}

// awaitGreeting skips what a program that uses the library prints at start-up.
func (w *process) awaitGreeting() error {
	for w.replies == nil {
		line, err := w.output.ReadString('\n')
		if err != nil {
			return err
		}
		if strings.HasSuffix(line, greeting) {
			w.replies = gob.NewDecoder(w.output)
		}
	}
	return nil
}

func (w *process) converse(next request, read func(string) Entry) (Result, error) {
	if err := w.awaitGreeting(); err != nil {
		return Result{}, err
	}
	w.stderr.take()
	for {
		var answer reply
		if err := w.requests.Encode(next); err != nil {
			return Result{}, err
		}
		if err := w.replies.Decode(&answer); err != nil {
			return Result{}, err
		}
		for _, path := range answer.Used {
			read(path) // the caller learns the task's inputs from what is read
		}
		if answer.Result != nil {
			return *answer.Result, nil
		}
		next = request{Entry: new(read(answer.Need))}
	}
}

func (w *process) kill() { _ = w.cmd.Process.Kill() } // it may have ended by itself

// stop ends a worker, which exits when its input closes, and waits for it.
func (w *process) stop() {
	_ = w.input.Close()
	_ = w.cmd.Wait() // causeOfDeath reads how it ended
}

// causeOfDeath says why a stopped worker gave no result. broken is the error that ended the conversation.
func (w *process) causeOfDeath(limit time.Duration, broken error) (Result, error) {
	state, said := w.cmd.ProcessState, w.stderr.take()
	logged, fatal := lastLineAfter(said, logPrefix), lastLineAfter(said, "fatal error: ")
	switch code := state.ExitCode(); {
	case w.replies == nil:
		return Result{}, lostError("ended at start-up (" + state.String() + ")")
	case code == exitTime:
		return Result{}, LimitError(cputime.Exceeded(limit))
	case code == exitMemory:
		return Result{}, errMemory
	case code == exitOutput:
		return Result{}, errOutput
	case code == 1 && logged != "": // a library called log.Fatal
		return Result{Failure: logged, Crashed: true}, nil
	case fatal == "stack overflow":
		return Result{}, errDepth
	case strings.Contains(fatal, "out of memory"):
		return Result{}, errRefusedMemory
	case code == 0:
		return Result{}, lostError("gave no answer: " + broken.Error())
	case code < 0:
		return Result{}, lostError("was killed (" + state.String() + ")")
	}
	return Result{}, lostError("crashed (" + strings.TrimSuffix(state.String()+": "+fatal, ": ") + ")")
}

// lastLineAfter returns the rest of the last line with a prefix.
func lastLineAfter(text, prefix string) (last string) {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, prefix); found {
			last = strings.TrimSpace(rest)
		}
	}
	return last
}
