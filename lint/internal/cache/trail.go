package cache

import (
	"bufio"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// The first byte of a record says what the rest is.
const (
	pathRecord byte = iota
	resultRecord
)

// place is how far a trail was followed.
type place struct {
	key    Key
	passed map[string]bool
	// result is nil unless the trail was followed to its end.
	result *worker.Result
}

func (s *Store) follow(start Key, asked *answers) place {
	at := place{key: start, passed: map[string]bool{}}
	for {
		before := at.key
		at.advance(s.file(at.key), asked)
		if at.result != nil || at.key == before {
			return at
		}
	}
}

// advance follows one entry for as long as its records open. Damage ends it as a changed answer does.
func (at *place) advance(name string, asked *answers) {
	file, info, err := openEntry(name)
	if err != nil {
		return
	}
	defer file.Close()
	for records := bufio.NewReader(file); ; {
		record, err := at.key.next(records, info.Size())
		if err != nil {
			return
		}
		if record[0] == resultRecord {
			at.result, _ = codec.Decode[*worker.Result](record[1:], nil) // a damaged one is nil
			return
		}
		path := string(record[1:])
		at.key, at.passed[path] = at.key.After(asked.digest(path)), true
	}
}

// keep writes the part of a trail that no entry has yet.
func (s *Store) keep(start Key, asked *answers, result worker.Result) error {
	encoded, _, _ := codec.Encode(&result) // it holds no interface
	last := append([]byte{resultRecord}, encoded...)
	s.writing.Lock()
	defer s.writing.Unlock()
	at := s.follow(start, asked)
	if at.result != nil {
		return nil
	}
	var entry []byte
	next := at.key
	for _, path := range asked.paths {
		if !at.passed[path] {
			entry = next.append(entry, append([]byte{pathRecord}, path...))
			next = next.After(asked.digest(path))
		}
	}
	s.grown = true
	return s.write(s.file(at.key), next.append(entry, last))
}

func openEntry(name string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	markUsed(name, info)
	file, err := os.Open(name)
	return file, info, err
}

func (s *Store) file(k Key) string { return filepath.Join(s.Dir, fmt.Sprintf("%x", k.Name())) }

// write replaces a file at once, so that another run sees all of it or none. Only its owner may read it.
func (s *Store) write(name string, data []byte) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.Dir, "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
