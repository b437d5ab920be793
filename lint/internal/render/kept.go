package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Kept is like Once, but takes the result from the memo while the files that work reads stay the same.
func Kept[T any](s *Session, key memo.Key, work func(*Session) T) T {
	return memo.Do(s.Memo, s.Tree, key, func(view *source.Tree) T { return work(s.Through(view)) })
}

// KeyOf is memo.KeyOf, which it spares where nothing is kept.
func (s *Session) KeyOf(arguments any, parts ...memo.Key) memo.Key {
	if s.Memo == nil {
		return memo.Key{}
	}
	return memo.KeyOf(arguments, parts...)
}

// note is what some work has told the session, beside its result: that a chart may read a key, or else that a source
// is wanted, and what the cache held of it.
type note struct {
	read   model.Span
	wanted Ref
	held   held
}

func (s *Session) note(n note) {
	if s.Memo != nil {
		data, _, _ := codec.Encode(n) // it holds no interface
		s.Tree.Note(string(data))
	}
}

// current returns a note, or nil if the cache now holds something else of its source.
func (s *Session) current(encoded string) *note {
	return parallel.Once(&s.notes, encoded, func() *note {
		n, err := codec.Decode[note]([]byte(encoded), nil)
		if err != nil || n.read.IsZero() && n.held != s.lookUp(n.wanted) {
			return nil
		}
		return &n
	})
}

// replay implements memo.Scope.Replay.
func (s *Session) replay(encoded []string) bool {
	notes := list.Map(encoded, s.current)
	if slices.Contains(notes, nil) {
		return false
	}
	for _, n := range notes {
		if n.read.IsZero() {
			s.mount(n.wanted, n.held)
		} else {
			s.read.Store(n.read, true)
		}
	}
	return true
}
