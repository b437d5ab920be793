package worker

import (
	"slices"
	"testing"
	"time"
)

// reading is a task that gives the files at its paths.
type reading struct{ Paths []string }

func (r reading) Do(read func(string) Entry) (result Result) {
	for _, path := range r.Paths {
		result.Files = append(result.Files, File{Name: path, Data: read(path).Data})
	}
	return result
}

func (reading) Foresee() map[string]Entry {
	return map[string]Entry{"first": {Data: []byte("sent")}, "last": {Data: []byte("sent")}, "unused": {}}
}

// The cache keys a result by what was read, so that must be what the task asked for, foreseen or not.
func TestForeseenAnswersAreReadOnlyIfUsed(t *testing.T) {
	var pool Pool
	defer pool.Close()
	task := reading{Paths: []string{"first", "other", "last"}}
	for range 2 {
		var read, got []string
		result, err := pool.Run(t.Context(), task, time.Minute, func(path string) Entry {
			read = append(read, path)
			return Entry{Data: []byte("asked")}
		})
		for _, file := range result.Files {
			got = append(got, string(file.Data))
		}
		if err != nil || !slices.Equal(read, task.Paths) || !slices.Equal(got, []string{"sent", "asked", "sent"}) {
			t.Errorf("read %q and got %q, %v", read, got, err)
		}
	}
}
