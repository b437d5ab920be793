package render

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/taintlint/taintlint/lint/internal/cache"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// Session is one piece of work's view of the files, with what all the work of a run shares.
// It may be used from several goroutines.
type Session struct {
	Files
	*Shared
}

// Shared is the same for all the work of a run.
type Shared struct {
	Context  context.Context
	Settings Settings
	// Matters reports whether a document may bear on a finding.
	Matters func(document.Chunk) bool
	// Deploys reports whether a document only deploys others.
	Deploys func(document.Document) bool
	// PoolGroups are the API groups of the objects that define pools.
	PoolGroups []string
	// Named holds the jsonnet files that the user names themselves, and not only by a folder above them.
	Named []string
	// ChecksSchemas notes the values that a chart's schema may refuse, besides those that it is proven to.
	ChecksSchemas bool
	// Progress is told of each finished build or render. It may be nil.
	Progress func()
	// Limit is the CPU time of one build or render. Zero stands for the default.
	Limit time.Duration
	// Cache holds the sources that were fetched.
	Cache remote.Cache
	// Renders holds what earlier tasks gave.
	Renders cache.Store
	// Workers outlast the session. It may be nil for one that runs no task.
	Workers *worker.Pool
	// Memo is nil if nothing is kept.
	Memo *memo.Scope

	// wanted holds whether each Ref that was asked for is found, and read the keys of values that some chart may read.
	wanted, read sync.Map
	// notes holds those that were decoded, since many results share them.
	notes sync.Map
}

// NewSession starts a session, whose results a store keeps unless it is nil.
// settings holds all that bears on them, beside the files and the data in shared.
func NewSession(tree *source.Tree, prefix string, shared *Shared, store *memo.Store, settings any) *Session {
	s := &Session{Files{tree, prefix, &tables{}}, shared}
	if store != nil {
		s.Tree = tree.Traced(source.Basis{})
		own := []any{prefix, s.Settings, s.Named, s.Limit, s.Cache.Mirrors, tree.Remotes()}
		s.Memo = store.Scope(s.Context, tree, append(own, settings))
		s.Memo.Replay = s.Through(tree).replay
	}
	return s
}

// Close trims the cache, and lets go of the files that it has read.
// What is asked of it later is worked out again.
func (s *Session) Close() {
	s.Renders.Trim()
	s.tables.texts.Clear()
	s.tables.parsed.Clear()
	s.tables.others.Clear()
}

// IsNamed reports whether a file is among the Named.
func (s *Session) IsNamed(name string) bool { return slices.Contains(s.Named, name) }

// Through returns the session with another view of its tree.
func (s *Session) Through(view *source.Tree) *Session {
	return &Session{Files{view, s.Prefix, s.tables}, s.Shared}
}

// Once does a piece of work once for each key in a session. Work must read only through the session that it gets, so give
// that the name of the outer one.
func Once[T any](s *Session, key string, work func(*Session) T) T {
	return source.Once(s.Tree, &s.tables.others, key, func(view *source.Tree) T { return work(s.Through(view)) })
}
