package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/uri"
)

// settleTime gathers the changes that a checkout or a save makes on disk into one check.
const settleTime = 50 * time.Millisecond

// buffer is one version of a file that is open in the editor.
type buffer struct {
	uri     uri.URI
	version int32
	text    []byte
}

// inbox holds what has happened since the last check began. It is all that the session shares with other goroutines.
type inbox struct {
	// due holds a token while a check is needed.
	due chan struct{}

	mutex   sync.Mutex
	buffers map[string]*buffer
	// isSettling is set while a change on disk waits for others.
	isSettling bool
	cancel     context.CancelFunc
}

func newInbox() *inbox {
	i := &inbox{
		due:     make(chan struct{}, 1),
		buffers: map[string]*buffer{},
		cancel:  func() {},
	}
	i.wake()
	return i
}

func (i *inbox) wake() {
	select {
	case i.due <- struct{}{}:
	default:
	}
}

// edit takes a file's new text, or nil when it is closed, and cancels the check that this makes stale.
func (i *inbox) edit(path string, edited *buffer) {
	if path == "" {
		return
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.buffers[path] = edited
	if edited == nil {
		delete(i.buffers, path)
	}
	i.cancel()
	i.wake()
}

// changedOnDisk cancels nothing, or else a log that keeps growing would let no check end.
func (i *inbox) changedOnDisk(path string) {
	if path == "" || strings.Contains(filepath.ToSlash(path)+"/", "/.git/") {
		return
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if !i.isSettling {
		time.AfterFunc(settleTime, i.wake)
	}
	i.isSettling = true
}

func (i *inbox) opened(path string) *buffer {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.buffers[path]
}

// cancelOnEdit lets the next edit end other work than a check.
func (i *inbox) cancelOnEdit(cancel context.CancelFunc) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.cancel = cancel
}

// take returns the open files. The next edit calls cancel.
func (i *inbox) take(cancel context.CancelFunc) map[string]*buffer {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	select {
	case <-i.due:
	default:
	}
	i.cancel, i.isSettling = cancel, false
	return maps.Clone(i.buffers)
}
