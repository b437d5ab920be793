package source

import (
	"crypto/sha1" //nolint:gosec // it is git's
	"encoding/hex"
	"errors"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Question is one thing that can be asked of a tree. Work that gets the same answers gives the same result.
type Question struct {
	about topic
	name  string
}

type topic uint8

const (
	// presence asks whether a name is a file, a link, a folder or nothing, and content also for the bytes of a file.
	content topic = iota
	presence
	// children asks for the names in a folder, listing for all below it, and wholeListing for those in submodules too.
	children
	listing
	wholeListing
	// namesakes asks for the files that have a base name.
	namesakes
	// ignored asks for the files under a folder that git ignores, and unlisted for the bytes of one of those.
	ignored
	unlisted
)

// answers holds what a tree has answered.
type answers struct {
	mutex sync.RWMutex
	known map[Question]string
	// hasChanged is set once a file has given two contents.
	hasChanged atomic.Bool
	failure    atomic.Pointer[error]
}

// first returns the answer that a question was given first, which may be this one.
func (a *answers) first(question Question, answer string) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if earlier, found := a.known[question]; found {
		return earlier
	}
	a.known[question] = answer
	return answer
}

// Answer returns a short text that differs if what a question asks about differs.
func (t *Tree) Answer(question Question) string {
	t.answers.mutex.RLock()
	answer, found := t.answers.known[question]
	t.answers.mutex.RUnlock()
	if found {
		return answer
	}
	return t.answers.first(question, (&Tree{state: t.state}).answer(question))
}

// spares holds buffers that fit most files.
var spares = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func (t *Tree) contentOf(name string) string {
	switch file, found := t.entry(name); {
	case !found || file.link != "":
		return t.answer(Question{presence, name})
	case file.blob != "":
		return file.blob
	}
	spare := spares.Get().(*[64 << 10]byte)
	defer spares.Put(spare)
	return contentID(t.holder(name).read(name, spare[:]))
}

func (t *Tree) answer(question Question) string {
	name := question.name
	switch question.about {
	case content:
		return t.contentOf(name)
	case presence:
		link, _ := t.firstLink(name)
		file, _ := t.entry(link)
		return t.kindOf(name) + "\x00" + file.link
	case children:
		return t.digestOf(t.childrenOf(name))
	case listing:
		return t.digestOf(t.Files(name))
	case wholeListing:
		return t.digestOf(t.FilesWithSubmodules(name))
	case namesakes:
		return t.digestOf(t.FilesNamed(name))
	case ignored:
		return t.digestOf(t.Ignored(name))
	default:
		return contentID(t.ReadUnlisted(name))
	}
}

// answered records the content that work has got, which may not be what was there when the question was last asked.
func (t *Tree) answered(question Question, data []byte, err error) {
	if t.trace == nil || IsRemote(question.name) {
		return
	}
	t.trace.ask(question.about, question.name)
	file, found := t.entry(question.name)
	if !found && question.about == content {
		return
	}
	id := file.blob
	if id == "" || question.about == unlisted {
		id = contentID(data, err)
	}
	lacksBlob := id == file.blob && err != nil && !errors.Is(err, ErrTooLarge)
	if t.answers.first(question, id) != id || lacksBlob {
		t.answers.hasChanged.Store(true)
	}
}

// contentID is git's id of a file, so that a revision shares results with the work tree, and need not be read.
func contentID(data []byte, err error) string {
	if err != nil {
		return err.Error()
	}
	sum := sha1.New() //nolint:gosec // it is git's
	sum.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil))
}

func (t *Tree) kindOf(name string) string {
	switch file, found := t.entry(name); {
	case file.special:
		return "special"
	case found:
		return "file"
	case t.isDir(name):
		return "folder"
	case t.submodules[name] != nil:
		return "folder of a missing submodule"
	}
	return ""
}

func (t *Tree) childrenOf(dir string) (names []string) {
	start := len(dir) + 1
	if dir == "." {
		start = 0
	}
	for _, name := range t.Files(dir) {
		if end := strings.IndexByte(name[start:], '/'); end >= 0 {
			name = name[:start+end]
		}
		if len(names) == 0 || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	return names
}

func (t *Tree) digestOf(names []string) string {
	var text []byte
	for _, name := range names {
		file, isFile := t.entry(name)
		text = strconv.AppendBool(append(append(text, name...), 0), isFile)
		text = append(append(text, file.link...), 0)
	}
	return Digest(text)
}

// harmless returns a question that may be stored. A name that leads to nothing may be any text of a file, such as a
// password, so the question is then about the nearest folder, unless the name is plainly that of a manifest.
func (t *Tree) harmless(question Question) Question {
	name := question.name
	switch _, isListed := t.entries[name]; {
	case isListed, question.about == namesakes, question.about == unlisted, IsRemote(name):
		return question
	case path.IsAbs(name) || !Under(name, "."):
		return Question{presence, "."}
	case t.Answer(Question{presence, name})[0] != 0:
		return question
	}
	dir := path.Dir(name)
	isManifest := path.Ext(name) == ".yaml" || path.Ext(name) == ".yml"
	for !strings.HasPrefix(t.Answer(Question{presence, dir}), "folder") {
		dir, isManifest = path.Dir(dir), false
	}
	if isManifest {
		return question
	}
	return Question{children, dir}
}
