package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/taintlint/taintlint/lint/list"
)

// listObjects lists git's index or a commit.
func (t *Tree) listObjects(ctx context.Context) error {
	// A record is "mode id stage\tname" from ls-files, and "mode type id\tname" from ls-tree.
	args, idField := []string{"ls-files", "-z", "--stage"}, 1
	if t.Spec.Mode == Revision {
		if t.Spec.Rev == noCommit {
			return nil
		}
		commit, err := t.Spec.commit(ctx, t.Spec.Rev)
		if err != nil {
			return err
		}
		t.Spec.Rev = commit
		args, idField = []string{"ls-tree", "-z", "-r", commit}, 2
	}
	listing, err := t.Spec.git(ctx, args...)
	if err != nil {
		return err
	}
	blobs, err := startBlobReader(ctx, t.Spec)
	if err != nil {
		return err
	}
	t.content = blobs
	links := map[string]entry{}
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		file := entry{blob: fields[idField]}
		switch {
		case t.Spec.Mode == Staged && fields[2] != "0":
			return fmt.Errorf("%s has a merge conflict, so there is no staged version to read", name)
		case fields[0] == "160000": // a submodule
			t.Submodules = append(t.Submodules, name)
			t.pins[name] = file.blob
			continue
		case fields[0] == "120000": // a symbolic link
			links[name] = file
			continue
		}
		t.add(name, file)
	}
	for name, link := range blobs.withTargets(links) {
		t.add(name, link)
	}
	return nil
}

// Pinned returns the checked-out submodule that holds a name, and the commit that the tree records for it.
// Both may be "".
func (t *Tree) Pinned(name string) (submodule, commit string) {
	for submodule, commit := range t.pins {
		if Under(name, submodule) && RepositoryOf(t.onDisk(submodule)) == t.onDisk(submodule) {
			return submodule, commit
		}
	}
	return "", ""
}

var errPartialClone = errors.New("this clone lacks the files of that revision; " +
	"if it is a partial one, fetch them with: git fetch --refetch --no-filter")

// Fail gives the error that Err returns from now on.
func (t *Tree) Fail(err error) {
	t.answers.hasChanged.Store(true)
	t.answers.failure.Store(&err)
}

// Err returns an error if a file could not be read as it is listed, in which case no result can be trusted.
func (t *Tree) Err() error {
	if failure := t.answers.failure.Load(); failure != nil {
		return *failure
	}
	if blobs, fromGit := t.content.(*blobReader); fromGit && blobs.failed.Load() {
		return errPartialClone
	}
	for _, inner := range t.openedSubmodules() {
		if err := inner.Err(); err != nil {
			return err
		}
	}
	return nil
}

// blobReader reads all blobs through one "git cat-file --batch".
type blobReader struct {
	mutex    sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	failed   atomic.Bool
}

func startBlobReader(ctx context.Context, spec Spec) (*blobReader, error) {
	process := spec.command(ctx, "cat-file", "--batch")
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	reader := &blobReader{process: process, requests: requests, replies: bufio.NewReaderSize(replies, 64<<10)}
	return reader, process.Start()
}

func (b *blobReader) read(_ string, file entry, _ []byte) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.ask(file)
	return b.next()
}

// withTargets fills in where the links lead. It asks for all at once, since git takes longer to wake than to answer.
func (b *blobReader) withTargets(links map[string]entry) map[string]entry {
	names := slices.Collect(maps.Keys(links))
	go b.ask(list.Map(names, func(name string) entry { return links[name] })...)
	for _, name := range names {
		target, err := b.next()
		links[name] = entry{blob: links[name].blob, link: string(target), special: err != nil}
	}
	return links
}

func (b *blobReader) ask(files ...entry) {
	ids := list.Map(files, func(file entry) string { return file.blob + "\n" })
	_, _ = io.WriteString(b.requests, strings.Join(ids, "")) // if git has ended, next says so
}

func (b *blobReader) next() (data []byte, err error) {
	defer func() {
		if err != nil && !errors.Is(err, ErrTooLarge) {
			b.failed.Store(true)
		}
	}()
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return nil, errors.New("its content is not in this clone")
	}
	if size > MaxFileSize {
		if _, err := b.replies.Discard(size + 1); err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
		return nil, ErrTooLarge
	}
	data = make([]byte, size+1) // a newline follows each blob
	_, err = io.ReadFull(b.replies, data)
	return data[:size], err
}

func (b *blobReader) Close() error {
	err := errors.Join(b.requests.Close(), b.process.Wait())
	if b.failed.Load() { // Tree.Err reports this failure
		return nil
	}
	return err
}
