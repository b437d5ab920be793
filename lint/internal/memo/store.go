package memo

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/cache"
	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

const (
	// maxIdle is how many commits an entry outlasts unused.
	maxIdle = 20
	// sweepInterval is how many commits lie between two sweeps, after each of which the log is written anew.
	sweepInterval = 8
	// recordSize is how many entries share a record of the log.
	recordSize = 256
)

// Store holds the results for one root. They are one log of the cache, since a run needs nearly all of them.
// It may be used from several goroutines. A nil Store keeps nothing.
type Store struct {
	folder cache.Store
	name   string
	// load reads the log, which is done once.
	load func()

	mutex sync.Mutex
	// entries holds those with one name, the oldest first.
	entries map[cache.Name][]*entry
	// commits counts those that added any.
	commits int
	// pending holds the results that are new, or have new answers.
	pending map[*result]bool
	// unsaved holds the entries that the log lacks. Adding those is enough if it canGrow.
	unsaved []*entry
	canGrow bool
}

// entry is a sealed record, and the questions whose answers open it.
type entry struct {
	name      cache.Name
	questions []source.Question
	sealed    []byte
	// lastUsed is a count of commits.
	lastUsed int
}

// Open starts to read the store for a root from a folder of the cache. With no folder, it keeps results only in memory.
func Open(dir, root string) *Store {
	s := &Store{folder: cache.Store{Dir: dir}, name: root, pending: map[*result]bool{}}
	s.load = sync.OnceFunc(func() {
		var records [][]byte
		records, s.canGrow = s.folder.ReadLog(s.name)
		s.entries = make(map[cache.Name][]*entry, len(records)*recordSize)
		for _, record := range records {
			entries, _ := codec.Decode[[]*entry](record, nil) // this build has encoded it
			s.insert(entries)
		}
	})
	go s.load()
	return s
}

func (s *Store) insert(entries []*entry) {
	for _, each := range entries {
		s.entries[each.name] = append(s.entries[each.name], each)
		s.commits = max(s.commits, each.lastUsed)
	}
}

// IsEmpty reports whether no earlier work can be found.
func (s *Store) IsEmpty() bool {
	if s == nil {
		return true
	}
	s.load()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.entries) == 0
}

// secretOf returns the key that opens a record.
func secretOf(key Key, tree *source.Tree, questions []source.Question) Key {
	text := append(make([]byte, 0, 2<<10), key[:]...)
	for _, question := range questions {
		text = append(append(text, tree.Answer(question)...), 0)
	}
	return sha256.Sum256(text)
}

// find returns the result for a key that holds for a tree, or nil.
func (scope *Scope) find(key Key, tree *source.Tree, holds func(fact string) bool) *result {
	s := scope.store
	s.load()
	s.mutex.Lock()
	entries := s.entries[key.Name()]
	s.mutex.Unlock()
	for _, each := range slices.Backward(entries) {
		data, err := secretOf(key, tree, each.questions).Open(each.sealed)
		if err != nil {
			continue
		}
		kept, err := codec.Decode[record](data, nil)
		if err != nil || holds != nil && !list.All(kept.Facts, holds) {
			continue
		}
		if len(kept.Notes) > 0 && !scope.Replay(kept.Notes) {
			continue
		}
		s.mutex.Lock()
		each.lastUsed = s.commits
		s.mutex.Unlock()
		view := tree.Traced(source.Basis{Questions: each.questions, Notes: kept.Notes, Facts: kept.Facts})
		return &result{scope: scope, key: key, view: view, record: kept}
	}
	return nil
}

func (s *Store) add(r *result) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pending[r] = true
}

// Commit lets other trees find the results so far. Call it while their trees are open, and no work runs.
func (s *Store) Commit() {
	if s == nil {
		return
	}
	s.load()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entries := parallel.Map(slices.Collect(maps.Keys(s.pending)), func(r *result) *entry { return r.seal(s.commits + 1) })
	clear(s.pending)
	if entries = slices.DeleteFunc(entries, func(each *entry) bool { return each == nil }); len(entries) == 0 {
		return
	}
	s.insert(entries)
	s.unsaved = append(s.unsaved, entries...)
	if s.commits%sweepInterval == 0 {
		s.sweep()
	}
}

// sweep drops the entries that were long unused.
func (s *Store) sweep() {
	isIdle := func(each *entry) bool { return s.commits-each.lastUsed > maxIdle }
	for name, entries := range s.entries {
		if s.entries[name] = slices.DeleteFunc(entries, isIdle); len(s.entries[name]) == 0 {
			delete(s.entries, name)
		}
	}
	s.unsaved, s.canGrow = slices.DeleteFunc(s.unsaved, isIdle), false
}

// seal returns nil for a result that may not hold again.
func (r *result) seal(commit int) *entry {
	basis, found := r.view.Basis()
	if !found {
		return nil
	}
	r.Notes, r.Facts = basis.Notes, basis.Facts
	data, _, _ := codec.Encode(r.record) // it holds no interface
	sealed := secretOf(r.key, r.view, basis.Questions).Seal(data)
	return &entry{name: r.key.Name(), questions: basis.Questions, sealed: sealed, lastUsed: commit}
}

// Save writes what was committed to the cache.
func (s *Store) Save() {
	if s == nil || len(s.unsaved) == 0 {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.canGrow {
		s.folder.AppendToLog(s.name, asRecords(s.unsaved))
	} else {
		s.folder.WriteLog(s.name, asRecords(slices.Concat(slices.Collect(maps.Values(s.entries))...)))
	}
	s.folder.Trim()
	s.unsaved, s.canGrow = nil, true
}

func asRecords(entries []*entry) [][]byte {
	return parallel.Map(slices.Collect(slices.Chunk(entries, recordSize)), func(part []*entry) []byte {
		record, _, _ := codec.Encode(part) // it holds no interface
		return record
	})
}
