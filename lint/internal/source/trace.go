package source

import (
	"maps"
	"slices"
	"sync"
)

// Trace is what some work has asked of a tree that has a Memory.
type Trace struct {
	// Names are those that were read or looked for.
	Names []string
	// listed is set if the files of a folder were asked for.
	listed bool
	at     int
}

// tracer collects a Trace. A nil tracer ignores all.
type tracer struct {
	mutex  sync.Mutex
	names  map[string]bool
	listed bool
}

func (t *tracer) asked(name string) {
	if t != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.names[name] = true
	}
}

func (t *tracer) askedForListing() {
	if t != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.listed = true
	}
}

// Trace runs work on a view of the tree, and returns what it asked of that.
func (t *Tree) Trace(work func(*Tree)) Trace {
	view := *t
	view.tracer = &tracer{names: map[string]bool{}}
	work(&view)
	return Trace{Names: slices.Collect(maps.Keys(view.tracer.names)), listed: view.tracer.listed, at: t.Spec.Memory.now}
}

// Unchanged reports whether the tree would give the answers that an earlier one with the same Memory gave.
func (t *Tree) Unchanged(since Trace) bool {
	m := t.Spec.Memory
	isListingStale := since.listed && since.at < m.listedAt
	if since.at < m.resetAt || isListingStale {
		return false
	}
	return !slices.ContainsFunc(since.Names, func(name string) bool { return since.at < m.changedAt[name] })
}
