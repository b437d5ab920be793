// Package source lists and reads a repository's files: from the work tree, git's index or a revision.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// MaxFileSize is the largest file that is read.
const MaxFileSize = 64 << 20

// Errors of Tree.ReadFile.
var (
	ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileSize>>20)
	ErrOutside  = errors.New("a link that leaves the repository")
	ErrLinkLoop = errors.New("a link that loops")
	ErrSpecial  = errors.New("not a regular file")
)

// Mode says which version of the files to read.
type Mode uint8

// The modes.
const (
	// WorkTree is every file on disk that is not ignored.
	WorkTree Mode = iota
	// Tracked is the files that git tracks, as they are on disk.
	Tracked
	// Staged is git's index.
	Staged
	// Revision is the commit Spec.Rev.
	Revision
)

// ModeOf returns the mode that the flags --rev, --staged and --tracked choose.
func ModeOf(rev string, staged, tracked bool) (Mode, error) {
	switch {
	case rev != "" && staged, rev != "" && tracked, staged && tracked:
		return WorkTree, errors.New("use only one of --rev, --staged and --tracked")
	case rev != "":
		return Revision, nil
	case staged:
		return Staged, nil
	case tracked:
		return Tracked, nil
	}
	return WorkTree, nil
}

// Spec says which files to open.
type Spec struct {
	Dir  string
	Mode Mode
	Rev  string
	// Named holds paths under Dir that the user asked for. They are read even if git ignores them.
	Named []string
	// OnlyNamed leaves out all other files of a folder without git.
	OnlyNamed bool
	// Foreign marks a repository other than the one being checked, so that a git hook's GIT_INDEX_FILE is not applied
	// to it.
	Foreign bool
	// Snapshot, if set, keeps what is read.
	Snapshot *Snapshot
	// Unsaved is for the modes that read from disk.
	Unsaved Unsaved

	// gitDir, if set, holds the objects of a submodule that has no work tree.
	gitDir string
}

type entry struct {
	// link is the target of a symbolic link.
	link string
	// blob is git's id of the content, when it is not read from disk.
	blob    string
	special bool
}

// Tree is a set of files with slash-separated names relative to its folder. It may be read from several goroutines.
type Tree struct {
	*state
	trace *trace
}

// state is what all views of a tree share.
type state struct {
	Spec Spec
	// Submodules are the nested repositories, whose files are not listed. A path may lead into one all the same.
	Submodules []string
	// Unlisted are the folders that could not be opened.
	Unlisted []string
	// Sparse are the tracked files that a sparse checkout leaves out.
	Sparse []string
	// Remotes remembers the answer of Spec.Remotes.
	Remotes func() []string

	// pins holds the commit of each submodule, where the tree is not read from disk.
	pins       map[string]string
	submodules map[string]*submodule
	names      []string
	entries    map[string]entry
	content    contentReader
	mounted    sync.Map
	// changes is set on a mounted folder whose name does not tell its contents.
	changes bool
	// ignored remembers the answers of Ignored.
	ignored func(dir string) []string
	answers answers
}

type contentReader interface {
	// read may put the bytes into spare, if they fit.
	read(name string, file entry, spare []byte) ([]byte, error)
	Close() error
}

func newTree(content contentReader) *Tree {
	return &Tree{state: &state{entries: map[string]entry{}, pins: map[string]string{}, content: content}}
}

// Open lists the files of a Spec.
func Open(ctx context.Context, spec Spec) (*Tree, error) {
	tree := newTree(nil)
	tree.Spec, tree.Remotes = spec, sync.OnceValue(func() []string { return spec.Remotes(ctx) })
	go tree.Remotes() // beside the listing
	tree.ignored = tree.ignoredOnce(ctx)
	if err := tree.list(ctx); err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	tree.answers.known = make(map[Question]string, len(tree.names))
	tree.prepareSubmodules(ctx)
	return tree, nil
}

func (t *Tree) list(ctx context.Context) (err error) {
	if t.Spec.Mode == Staged || t.Spec.Mode == Revision {
		err = t.listObjects(ctx)
	} else {
		err = t.listDisk(ctx)
	}
	if err == nil {
		t.listUnsaved(ctx)
		t.dropCaches()
		slices.Sort(t.names)
	}
	return err
}

// Close releases the tree's handles and processes.
func (t *Tree) Close() error {
	if t.content == nil {
		return nil
	}
	err := t.content.Close()
	for _, inner := range t.openedSubmodules() {
		err = errors.Join(err, inner.Close())
	}
	return err
}

// downloaded reports whether a folder's name is one that tools use for their own data.
func downloaded(name string) bool {
	return name == ".git" || name == ".terraform" || name == ".terragrunt-cache"
}

func inDownloaded(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if downloaded(part) {
			return true
		}
	}
	return false
}

func (t *Tree) add(name string, file entry) {
	if inDownloaded(name) && !slices.ContainsFunc(t.Spec.Named, func(named string) bool {
		return Under(name, named) && named != "." && !inDownloaded(name[len(named):])
	}) {
		return
	}
	if _, listed := t.entries[name]; !listed {
		t.names = append(t.names, name)
	}
	t.entries[name] = file
}

// Files returns the sorted names of all files and links under a folder, which is "." for the whole tree.
func (t *Tree) Files(dir string) []string {
	t.trace.ask(listing, dir)
	return t.files(dir)
}

// FilesNamed returns the files with a base name, which must not be taken from any file's text.
func (t *Tree) FilesNamed(base string) (names []string) {
	t.trace.ask(namesakes, base)
	for _, name := range t.names {
		if strings.HasSuffix(name, base) && path.Base(name) == base {
			names = append(names, name)
		}
	}
	return names
}

func (t *Tree) files(dir string) []string {
	if dir == "." {
		return t.names
	}
	if names := t.holder(dir).listedUnder(dir); len(names) > 0 {
		return names
	}
	return t.listedUnder(dir) // a named folder that its submodule ignores
}

func (t *Tree) listedUnder(dir string) []string {
	start, _ := slices.BinarySearch(t.names, dir+"/")
	end, _ := slices.BinarySearch(t.names, dir+"0") // "0" follows "/"
	return t.names[start:end]
}

// IsFile reports whether a name leads to a file.
func (t *Tree) IsFile(name string) bool {
	target, err := t.Resolve(name)
	_, found := t.entry(target)
	return err == nil && found
}

func (t *Tree) entry(name string) (entry, bool) {
	file, found := t.holder(name).entries[name]
	return file, found
}

// IsDir reports whether a name leads to a folder with files in it.
func (t *Tree) IsDir(name string) bool {
	target, err := t.Resolve(name)
	return err == nil && t.isDir(target)
}

func (t *Tree) isDir(name string) bool {
	if file, isFile := t.entries[name]; isFile && file.link == "" {
		return false
	}
	return name == "." || len(t.files(name)) > 0 || len(t.filesWithSubmodules(name)) > 0
}

// Resolve follows the links in a name, and never leaves the tree.
func (t *Tree) Resolve(name string) (string, error) {
	name = path.Clean(name)
	mount := MountOf(name)
	for range 40 {
		t.trace.ask(presence, name)
		if path.IsAbs(name) || !Under(name, ".") || MountOf(name) != mount {
			return "", ErrOutside
		}
		link, rest := t.firstLink(name)
		if link == "" {
			return name, nil
		}
		file, _ := t.entry(link)
		if path.IsAbs(file.link) {
			return "", ErrOutside
		}
		name = path.Join(path.Dir(link), file.link, rest)
	}
	return "", ErrLinkLoop
}

func (t *Tree) firstLink(name string) (link, rest string) {
	if file, found := t.entry(name); found && file.link == "" {
		return "", ""
	}
	for end := range len(name) + 1 {
		endsStep := end == len(name) || name[end] == '/'
		if !endsStep {
			continue
		}
		if file, _ := t.entry(name[:end]); file.link != "" {
			return name[:end], name[end:]
		}
	}
	return "", ""
}

// ReadFile returns a file's bytes.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	target, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	data, err := t.holder(target).read(target, nil)
	t.answered(Question{content, target}, data, err)
	return data, err
}

func (t *Tree) read(target string, spare []byte) ([]byte, error) {
	file, found := t.entries[target]
	text, isUnsaved := t.unsaved(target)
	switch {
	case !found:
		return nil, fs.ErrNotExist
	case isUnsaved:
		return text, nil
	case file.special:
		return nil, ErrSpecial
	case t.Spec.Snapshot != nil:
		return t.Spec.Snapshot.read(target, func() ([]byte, error) { return t.content.read(target, file, nil) })
	}
	return t.content.read(target, file, spare)
}

// Under reports whether a name is dir or lies below it.
func Under(name, dir string) bool {
	if dir == "." {
		return name != ".." && !strings.HasPrefix(name, "../")
	}
	rest, found := strings.CutPrefix(name, dir)
	endsStep := rest == "" || rest[0] == '/'
	return found && endsStep
}
