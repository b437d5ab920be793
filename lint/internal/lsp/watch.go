package lsp

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"

	"github.com/taintlint/taintlint/lint/internal/source"
)

// unwatched are folders that are large or busy, and that tools fill.
var unwatched = []string{".git", ".terraform", "node_modules"}

// watch follows the disk. Some editors do not, and some report only their own writes.
// Outside Linux a watch costs a handle for each file or locks its folder, so an editor's offer is relied on there.
func (s *session) watch(ctx context.Context) {
	if s.editorWatches {
		go func() { warn(ctx, s.askToWatch(ctx)) }()
	}
	if !s.editorWatches || runtime.GOOS == "linux" {
		warn(ctx, watchTree(ctx, s.root.Top, s.inbox.changedOnDisk))
	}
}

func warn(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "taintlint: changes on disk may be missed:", err)
	}
}

func (s *session) askToWatch(ctx context.Context) error {
	options, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
	})
	if err != nil {
		return err
	}
	return s.client.RegisterCapability(ctx, &protocol.RegistrationParams{
		Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options},
		},
	})
}

// watchTree reports each path under top that changes, until ctx ends.
func watchTree(ctx context.Context, top string, changed func(path string)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	go func() {
		defer watcher.Close()
		for {
			select {
			case event := <-watcher.Events:
				if event.Has(fsnotify.Rename) {
					removeFolders(watcher, event.Name)
				}
				if event.Has(fsnotify.Create) {
					warn(ctx, addFolders(watcher, event.Name))
				}
				if event.Op != fsnotify.Chmod {
					changed(event.Name)
				}
			case <-watcher.Errors: // events were lost
				changed(top)
			case <-ctx.Done():
				return
			}
		}
	}()
	return addFolders(watcher, top)
}

func addFolders(watcher *fsnotify.Watcher, top string) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil:
			return fs.SkipDir
		case !entry.IsDir():
			return nil
		case slices.Contains(unwatched, entry.Name()):
			return fs.SkipDir
		}
		if err := watcher.Add(path); !os.IsNotExist(err) && !os.IsPermission(err) {
			return err
		}
		return nil
	})
}

// removeFolders ends the watches under a folder that has moved, which would go on reporting its old name.
func removeFolders(watcher *fsnotify.Watcher, top string) {
	for _, path := range watcher.WatchList() {
		if source.Under(filepath.ToSlash(path), filepath.ToSlash(top)) {
			_ = watcher.Remove(path) // it may have ended by itself
		}
	}
}
