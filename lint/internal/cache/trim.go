package cache

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	maxAge  = 14 * 24 * time.Hour
	maxSize = 1 << 30
	// interval is the least time between two trims, and between two marks on one entry.
	interval = time.Hour
	// trimmed names the file whose time is that of the last trim.
	trimmed = "trimmed"
)

func markUsed(name string, info fs.FileInfo) {
	if time.Since(info.ModTime()) > interval {
		_ = os.Chtimes(name, time.Time{}, time.Now()) // at worst it is trimmed early
	}
}

var entryName = regexp.MustCompile(`^([0-9a-f]{40}|partial-\d+)$`)

// IsOwn reports whether a store has written a file. Its folder may hold the user's files too, and one of those may be
// named after a commit, so the file must also start with the length of a record.
func IsOwn(path string) bool {
	info, err := os.Lstat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return false
	case info.Name() == trimmed:
		return info.Size() == 0
	case !entryName.MatchString(info.Name()):
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var length uint32
	return binary.Read(file, binary.BigEndian, &length) == nil && length > 0 && int64(length) < info.Size()
}

// Trim removes the entries that were long unused, and the least recently used beyond the size limit.
// It does nothing unless this store has added one. Call it once no task runs.
func (s *Store) Trim() {
	if !s.grown {
		return
	}
	marker := filepath.Join(s.Dir, trimmed)
	last, err := os.Lstat(marker)
	isUsers := err == nil && !IsOwn(marker)
	if !isUsers {
		isRecent := err == nil && time.Since(last.ModTime()).Abs() < interval
		if isRecent || s.write(marker, nil) != nil {
			return
		}
	}
	listed, _ := os.ReadDir(s.Dir) // what is not listed stays
	var entries []fs.FileInfo
	for _, each := range listed {
		if info, err := each.Info(); err == nil && IsOwn(filepath.Join(s.Dir, each.Name())) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, entry := range entries {
		size += entry.Size()
		if size > maxSize || time.Since(entry.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(s.Dir, entry.Name())) // another run may have been first
		}
	}
}
