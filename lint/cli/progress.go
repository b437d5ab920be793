package cli

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// progress keeps one line on a terminal's standard error, once a run has passed a second.
type progress struct {
	// what follows the count.
	what  string
	count atomic.Int64
	done  chan struct{}
	shown sync.WaitGroup
}

func startProgress(what string) *progress {
	p := &progress{what: what, done: make(chan struct{})}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.shown.Go(p.show)
	}
	return p
}

func (p *progress) step() { p.count.Add(1) }

func (p *progress) show() {
	line := ""
	for start, wait := time.Now(), time.Second; ; wait = 200 * time.Millisecond {
		select {
		case <-p.done:
			if line != "" {
				fmt.Fprintf(os.Stderr, "\r%*s\r", len(line), "")
			}
			return
		case <-time.After(wait):
			line = fmt.Sprintf("taintlint: %d s, %d %s", int(time.Since(start).Seconds()), p.count.Load(), p.what)
			fmt.Fprint(os.Stderr, "\r"+line)
		}
	}
}

func (p *progress) stop() {
	close(p.done)
	p.shown.Wait()
}

// clearLine returns what wipes the progress off a terminal, so that another line can take its place.
func clearLine() string {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return "\r\x1b[K"
	}
	return ""
}
