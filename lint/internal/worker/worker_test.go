package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// hostOutput stands for a logger that took os.Stdout at start-up.
var hostOutput = os.Stdout

// This program is a host that prints before it turns aside.
func init() {
	gob.Register(act{})
	gob.Register(reading{})
	if os.Getenv(variable) != "" {
		fmt.Print("a banner\nand half a line")
		log.Print("starting")
	}
	TurnAside()
}

// act is a task. One that ends its worker does so only while the file Once is missing, if that is named.
type act struct{ What, Once string }

// held outlives its task, or a collection could free it before the last check.
var held []byte

func (a act) Do(func(string) Entry) Result {
	done := Result{Files: []File{{Name: "done"}}}
	if _, err := os.Stat(a.Once); err == nil {
		return done
	}
	_ = os.WriteFile(a.Once, nil, 0o600) // it fails if none is named
	switch a.What {
	case "print":
		fmt.Fprintln(hostOutput, "noise")
	case "sleep":
		time.Sleep(time.Second)
	case "spin":
		for {
			runtime.Gosched()
		}
	case "fatal":
		log.Fatal("bad input")
	case "kill":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		time.Sleep(time.Minute)
	case "crash":
		go panic("elsewhere")
		time.Sleep(time.Minute)
	case "hold":
		held = make([]byte, memoryLimit+1)
		runtime.GC()
		runtime.KeepAlive(held)
	case "litter":
		block := make([]byte, memoryLimit*6/10)
		runtime.GC()
		runtime.KeepAlive(block)
	}
	return done
}

func TestWhatEndsATask(t *testing.T) {
	var pool Pool
	defer pool.Close()
	run := func(task act, limit time.Duration) (Result, error) { return pool.Run(t.Context(), task, limit, nil) }
	once := func() string { return filepath.Join(t.TempDir(), "once") }
	for _, task := range []act{{What: "print"}, {What: "litter"}, {What: "litter"}, {"kill", once()}, {"crash", once()}} {
		if result, err := run(task, time.Minute); err != nil || len(result.Files) != 1 {
			t.Errorf("%s: %+v, %v", task.What, result, err)
		}
	}
	for _, what := range []string{"kill", "crash"} {
		if _, err := run(act{What: what}, time.Minute); !errors.As(err, new(lostError)) {
			t.Errorf("%s: %v", what, err)
		}
	}
	if _, err := run(act{What: "sleep"}, 300*time.Millisecond); err != nil {
		t.Errorf("sleep: %v", err)
	}
	if _, err := run(act{What: "spin"}, 100*time.Millisecond); !errors.As(err, new(LimitError)) {
		t.Errorf("spin: %v", err)
	}
	if _, err := run(act{What: "hold"}, time.Minute); !errors.Is(err, errMemory) {
		t.Errorf("hold: %v", err)
	}
	if result, err := run(act{What: "fatal"}, time.Minute); err != nil || result.Failure != "bad input" {
		t.Errorf("fatal: %+v, %v", result, err)
	}
}
