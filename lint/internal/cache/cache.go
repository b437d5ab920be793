// Package cache keeps the results of workers' tasks between runs.
//
// What a task reads is known only once it has run, so an entry is a trail of records: each path that the task asked for,
// and last its result. A record is encrypted with the digest of the task and of all answers before it, which is never
// stored. A run follows the trail with today's answers. Where one differs, the next record does not open, and the trail
// goes on in the entry that is named after the new digest, if there is one.
package cache

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// Reader answers a task's questions about files.
type Reader = func(path string) worker.Entry

// Store is a folder of entries. It may be used from several goroutines and processes. With no Dir, it keeps nothing.
type Store struct {
	Dir string

	// writing keeps two tasks whose trails start alike from claiming one entry.
	writing sync.Mutex
	grown   bool
}

// Do returns the result that a task gave for the same answers and limit, or else calls run and keeps its result.
func (s *Store) Do(task worker.Task, limit time.Duration, read Reader, run func(Reader) (worker.Result, error)) (worker.Result, error) {
	if s.Dir == "" {
		return run(read)
	}
	start, err := firstKey(task, limit)
	if err != nil {
		return run(read)
	}
	asked := &answers{read: read, digests: map[string]Key{}}
	if found := s.follow(start, asked).result; found != nil {
		return *found, nil
	}
	result, err := run(asked.entry)
	if err == nil && !result.Crashed {
		_ = s.keep(start, asked, result) // a cache that cannot be written only costs time
	}
	return result, err
}

// firstKey is the digest of all that is known before a task runs.
func firstKey(task worker.Task, limit time.Duration) (Key, error) {
	build, err := program()
	sum, _ := codec.Digest([]any{build, limit, task}) // a worker is sent no function, so none bears on the result
	return sum, err
}

// answers remembers what a task was told.
type answers struct {
	read    Reader
	paths   []string
	digests map[string]Key
}

func (a *answers) entry(path string) worker.Entry {
	entry := a.read(path)
	if _, known := a.digests[path]; !known {
		a.paths = append(a.paths, path)
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %t %t\n", path, entry.Exists, entry.IsDir)
	sum.Write(entry.Data)
	a.digests[path] = Key(sum.Sum(nil))
	return entry
}

func (a *answers) digest(path string) Key {
	if _, known := a.digests[path]; !known {
		a.entry(path)
	}
	return a.digests[path]
}
