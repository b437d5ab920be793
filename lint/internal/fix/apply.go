package fix

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// compatible returns the changes to make in each file, and the fixes that they are of. If two fixes overlap
// or are adjacent, the second is left for another pass.
func compatible(planned map[int][]Change) (byFile map[string][]Change, made []int) {
	byFile, taken := map[string][]Change{}, map[model.Span]bool{}
	lineOf := func(c Change) model.Span { return model.Span{File: c.Span.File, Line: c.Span.Line} }
	for _, i := range slices.Sorted(maps.Keys(planned)) {
		clashes := func(c Change) bool {
			return taken[lineOf(c)] && slices.ContainsFunc(byFile[c.Span.File], func(other Change) bool {
				end, otherEnd := c.Span.Column+c.Span.Width, other.Span.Column+other.Span.Width
				overlaps := other.Span.Column <= end && c.Span.Column <= otherEnd
				return other.Span.Line == c.Span.Line && overlaps
			})
		}
		if slices.ContainsFunc(planned[i], clashes) {
			continue
		}
		for _, change := range planned[i] {
			byFile[change.Span.File] = append(byFile[change.Span.File], change)
			taken[lineOf(change)] = true
		}
		made = append(made, i)
	}
	return byFile, made
}

func splice(text []byte, changes []Change) []byte {
	lines := slices.Collect(document.Lines(text))
	slices.SortStableFunc(changes, func(a, b Change) int { return a.Span.Compare(b.Span) })
	var result []byte
	for i, line := range lines {
		for column := 1; len(changes) > 0 && changes[0].Span.Line == i+1; changes = changes[1:] {
			at := changes[0].Span
			start := skip(line, 0, at.Column-column)
			result = append(append(result, line[:start]...), changes[0].Text...)
			line = line[skip(line, start, at.Width):]
			column = at.Column + at.Width
		}
		result = append(result, line...)
	}
	return result
}

// skip advances a byte offset by a number of characters. An invalid UTF-8 byte counts as one, as it does in columns.
func skip(line []byte, offset, characters int) int {
	for range characters {
		_, size := utf8.DecodeRune(line[offset:])
		offset += size
	}
	return offset
}

// IsReadOnly reports whether a file is protected from writing. Write would replace it all the same, by a rename.
func IsReadOnly(path string) bool {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o222 == 0 {
		return true // root could open it
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return errors.Is(err, fs.ErrPermission)
}

var errChanged = errors.New("it has changed since it was read, and is left as it is")

// Write replaces a file atomically and keeps its mode, if it still holds the old bytes.
func Write(path string, old, fixed []byte) (err error) {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".taintlint-*")
	if err != nil {
		return err
	}
	defer func() {
		if leftOver := os.Remove(temporary.Name()); !errors.Is(leftOver, fs.ErrNotExist) {
			err = errors.Join(err, leftOver)
		}
	}()
	keepOwner(temporary, info)
	_, err = temporary.Write(fixed)
	if err = errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if now, err := os.ReadFile(path); err != nil {
		return err
	} else if !bytes.Equal(now, old) {
		return errChanged
	}
	return os.Rename(temporary.Name(), path)
}
