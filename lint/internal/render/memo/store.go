package memo

import (
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render/cache"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// maxIdle is how many commits an entry outlasts unused.
const maxIdle = 8

// Store holds the results for one root. They are one file of the cache, since a run needs nearly all of them.
// It may be used from several goroutines. A nil Store keeps nothing.
type Store struct {
	folder cache.Store
	name   string
	// load reads the file, which is done once.
	load func()

	mutex sync.Mutex
	// entries holds those with one name, the newest first.
	entries map[string][]*entry
	// pending holds the results that are new, or have new answers.
	pending    map[*result]bool
	hasChanged bool
}

// entry is a sealed record, and the questions whose answers open it.
type entry struct {
	name      string
	questions []source.Question
	sealed    []byte
	// idle counts the commits since it was last used.
	idle int
}

// Open starts to read the store for a root from a folder of the cache. With no folder, it keeps results only in memory.
func Open(dir, root string) *Store {
	s := &Store{folder: cache.Store{Dir: dir}, name: root, entries: map[string][]*entry{}, pending: map[*result]bool{}}
	s.load = sync.OnceFunc(func() {
		all, _ := codec.Decode[[]*entry](s.folder.Read(s.name), nil) // a damaged file only costs time
		for _, each := range all {
			s.entries[each.name] = append(s.entries[each.name], each)
		}
	})
	go s.load()
	return s
}

// secretOf returns the key that opens a record.
func secretOf(key Key, tree *source.Tree, questions []source.Question) Key {
	sum := sha256.New()
	sum.Write(key[:])
	for _, question := range questions {
		_, _ = io.WriteString(sum, tree.Answer(question)+"\x00") // a hash takes all
	}
	return Key(sum.Sum(nil))
}

// find returns the result for a key that holds for a tree, or nil.
func (scope *Scope) find(key Key, tree *source.Tree) *result {
	s := scope.store
	s.load()
	s.mutex.Lock()
	entries := s.entries[key.Name()]
	s.mutex.Unlock()
	for _, each := range entries {
		data, err := secretOf(key, tree, each.questions).Open(each.sealed)
		if err != nil {
			continue
		}
		kept, err := codec.Decode[record](data, nil)
		if err != nil || len(kept.Notes) > 0 && !scope.Replay(kept.Notes) {
			continue
		}
		s.mutex.Lock()
		each.idle = 0
		s.mutex.Unlock()
		view := tree.Traced(source.Basis{Questions: each.questions, Notes: kept.Notes})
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
	results := slices.Collect(maps.Keys(s.pending))
	entries := make([]*entry, len(results))
	parallel.Each(context.Background(), len(results), func(i int) { entries[i] = results[i].seal() })
	clear(s.pending)
	if entries = slices.DeleteFunc(entries, func(each *entry) bool { return each == nil }); len(entries) == 0 {
		return
	}
	for name, earlier := range s.entries {
		s.entries[name] = slices.DeleteFunc(slices.Clone(earlier), func(each *entry) bool {
			each.idle++
			return each.idle > maxIdle
		})
		if len(s.entries[name]) == 0 {
			delete(s.entries, name)
		}
	}
	for _, each := range entries {
		s.entries[each.name] = append([]*entry{each}, s.entries[each.name]...)
	}
	s.hasChanged = true
}

// seal returns nil for a result that may not hold again.
func (r *result) seal() *entry {
	basis, found := r.view.Basis()
	if !found {
		return nil
	}
	r.Notes = basis.Notes
	data, _, _ := codec.Encode(r.record) // it holds no interface
	sealed := secretOf(r.key, r.view, basis.Questions).Seal(data)
	return &entry{name: r.key.Name(), questions: basis.Questions, sealed: sealed}
}

// Save writes what was committed to the cache.
func (s *Store) Save() {
	if s == nil || !s.hasChanged {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	data, _, _ := codec.Encode(slices.Concat(slices.Collect(maps.Values(s.entries))...)) // it holds no interface
	s.folder.Write(s.name, data)
	s.folder.Trim()
	s.hasChanged = false
}
