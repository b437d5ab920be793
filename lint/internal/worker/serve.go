package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
)

// TurnAside serves tasks for ever if this process is a worker. Every task's type must be registered by then.
func TurnAside() {
	if os.Getenv(variable) != "" {
		go serve() // during init, the first goroutine is tied to a thread, so each task would have to wake that
		select {}
	}
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("taintlint opens no network connection")
}

func serve() {
	http.DefaultTransport = offline{}
	log.SetOutput(os.Stderr)
	log.SetFlags(0)
	log.SetPrefix(logPrefix)
	runtime.GOMAXPROCS(2) // on more cores, the collector would add CPU time
	debug.SetMemoryLimit(memoryLimit / 4)
	debug.SetMaxStack(memoryLimit / 4)
	var limits watchdog
	go limits.watch()
	// The libraries print, and so may a logger that holds os.Stdout already.
	output := *os.Stdout
	*os.Stdout = *os.Stderr
	_, _ = output.WriteString(greeting) // if the parent is gone, the input closes too
	replies, requests := gob.NewEncoder(&output), make(chan request)
	// The input closes when the parent ends, however it ends.
	go func() {
		for decoder := gob.NewDecoder(os.Stdin); ; {
			var next request
			if decoder.Decode(&next) != nil {
				os.Exit(0)
			}
			requests <- next
		}
	}()
	var used []string
	send := func(answer reply) {
		answer.Used, used = used, nil
		if replies.Encode(answer) != nil {
			os.Exit(0)
		}
	}
	for next := range requests {
		limits.begin(next.Limit)
		result := do(next.Task, func(path string) Entry {
			if entry, foreseen := next.Foreseen[path]; foreseen {
				used = append(used, path)
				return entry
			}
			send(reply{Need: path})
			if entry := (<-requests).Entry; entry != nil {
				return *entry
			}
			return Entry{}
		})
		limits.end(result)
		send(reply{Result: &result})
	}
}

func do(task Task, read func(string) Entry) (result Result) {
	defer func() {
		if problem := recover(); problem != nil {
			result = Result{Failure: fmt.Sprint(problem), Crashed: true}
		}
	}()
	return task.Do(read)
}
