package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render/memo"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Kept is like Once, but takes the result from the memo while the files that work reads stay the same.
func Kept[T any](s *Session, key memo.Key, work func(*Session) T) T {
	return KeptWhile(s, key, func(string) bool { return false }, work)
}

// KeptWhile is Kept for work that also rests on some facts, which it tells RestOn. holds says whether one is still true.
func KeptWhile[T any](s *Session, key memo.Key, holds func(fact string) bool, work func(*Session) T) T {
	replay := func(notes []string) bool { return s.replay(notes, holds) }
	return memo.Do(s.scope, s.Tree, key, replay, func(view *source.Tree) T { return work(s.through(view)) })
}

// RestOn records a fact for KeptWhile.
func (s *Session) RestOn(fact string) { s.note(note{fact: fact}) }

// KeyOf is memo.KeyOf, which it spares where nothing is kept.
func (s *Session) KeyOf(arguments any, parts ...memo.Key) memo.Key {
	if s.scope == nil {
		return memo.Key{}
	}
	return memo.KeyOf(arguments, parts...)
}

// note is what some work has told the session, beside its result: that it rests on a fact, that a chart may read a
// key, or else that a source is wanted, and what the cache held of it.
type note struct {
	fact   string
	read   model.Span
	wanted Ref
	held   held
}

func (s *Session) note(n note) {
	if s.scope != nil {
		data, _, _ := codec.Encode(n) // it holds no interface
		s.Tree.Note(string(data))
	}
}

// current returns a note, or nil if the cache now holds something else of its source.
func (s *Session) current(encoded string) *note {
	return parallel.Once(&s.notes, encoded, func() *note {
		n, err := codec.Decode[note]([]byte(encoded), nil)
		if err != nil || n.wanted != (Ref{}) && n.held != s.lookUp(n.wanted) {
			return nil
		}
		return &n
	})
}

// replay implements memo.Replay.
func (s *Session) replay(encoded []string, holds func(fact string) bool) bool {
	notes := list.Map(encoded, s.current)
	if slices.ContainsFunc(notes, func(n *note) bool { return n == nil || n.fact != "" && !holds(n.fact) }) {
		return false
	}
	for _, n := range notes {
		switch {
		case n.wanted != Ref{}:
			s.mount(n.wanted, n.held)
		case !n.read.IsZero():
			s.read.Store(n.read, true)
		}
	}
	return true
}
