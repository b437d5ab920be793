package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
)

// texts finds a file again after it was read, to show its lines.
type texts struct {
	trees    []*source.Tree
	prefixes []string
	// borrowed counts the first trees, which another root closes.
	borrowed int
	streams  map[string][]byte
	lines    map[string][][]byte
	unsaved  source.Unsaved
	// varFiles are the tfvars files that the user names.
	varFiles     []string
	confidential *confidential.Files
}

// OpenTree opens files for the run, whose names in it start with a prefix. They are closed with the root.
func (s *Root) OpenTree(ctx context.Context, spec source.Spec, prefix string) (*source.Tree, error) {
	t := &s.texts
	if spec.Mode == source.WorkTree || spec.Mode == source.Tracked {
		spec.Unsaved = t.unsaved
	}
	tree, err := source.Open(ctx, spec)
	if err == nil {
		t.trees, t.prefixes = append(t.trees, tree), append(t.prefixes, prefix)
	}
	return tree, err
}

func (t *texts) close() error {
	var err error
	for _, tree := range t.trees[t.borrowed:] {
		err = errors.Join(err, tree.Close())
	}
	t.trees, t.borrowed = nil, 0
	return err
}

// ReadStream returns the text of standard input or a pipe, as often as it is asked.
func (s *Root) ReadStream(name string) ([]byte, error) {
	data, seen := s.texts.streams[name]
	var err error
	switch {
	case seen:
	case name != stdinName:
		data, err = readFile(strings.Trim(name, "<>"))
	case s.Options.Stdin != nil:
		data, err = source.ReadAll(s.Options.Stdin, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.texts.keep(name, data)
	return data, nil
}

// ReadInput returns a stream, or a file as it is on disk, whatever revision is read.
func (s *Root) ReadInput(name string) ([]byte, error) {
	if _, seen := s.texts.streams[name]; seen || IsStream(name) {
		return s.ReadStream(name)
	}
	data, err := s.ReadPath(s.OnDisk(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Display(name), err)
	}
	s.texts.keep(name, data)
	return data, nil
}

// keep remembers a text that is in no tree.
func (t *texts) keep(name string, data []byte) {
	if t.streams == nil {
		t.streams = map[string][]byte{}
	}
	t.streams[name] = data
}

// VarFile returns a tfvars file that the user names. It is read from disk if git ignores it, as it often does.
func (s *Root) VarFile(name string) (terraform.VarFile, error) {
	data, err := s.ReadFile(name)
	if err != nil {
		if data, err = s.ReadPath(s.OnDisk(name)); err != nil {
			return terraform.VarFile{}, fmt.Errorf("%s: %w", s.Display(name), err)
		}
		s.texts.keep(name, data)
	}
	s.texts.varFiles = append(s.texts.varFiles, name)
	return terraform.VarFile{Name: name, Data: document.Decode(data)}, nil
}

// FilesUnder returns the root's files at or under a path.
func (s *Root) FilesUnder(path string) []string {
	switch {
	case s.Tree == nil:
		return nil
	case s.Tree.IsFile(path):
		return []string{path}
	}
	return s.Tree.Files(path)
}

// Editable returns a file's bytes if a fix may change it: it is the root's own, and under the paths.
// SOPS refuses a file of its own that something else has edited.
func (s *Root) Editable(name string) ([]byte, bool) {
	if s.Tree == nil || !s.Selects(name) || !s.Tree.Lists(name) {
		return nil, false
	}
	data, err := s.Tree.ReadFile(name)
	if err != nil || (document.Chunk{Text: data}).HasCiphertext() {
		return nil, false
	}
	return data, true
}

// Target returns the file that a name of the root leads to.
func (s *Root) Target(name string) string {
	target, _ := s.Tree.Resolve(name) // only names that were read are asked about
	return target
}

// HasPipes reports whether the options name standard input or a pipe, which only one root can be the first to read.
func (s *Root) HasPipes() bool {
	isPipe := func(path string) bool { return streamName(path) != "" }
	return slices.ContainsFunc(slices.Concat(s.Options.Paths, s.Options.Pools, s.Options.Plans), isPipe)
}

// ReadFile returns the bytes of a file of the run.
func (s *Root) ReadFile(name string) ([]byte, error) {
	if data, found := s.texts.streams[name]; found {
		return data, nil
	}
	for i, tree := range slices.Backward(s.texts.trees) {
		prefix := s.texts.prefixes[i]
		if prefix != "" {
			prefix = strings.TrimPrefix(prefix+"/", "./")
		}
		if within, found := strings.CutPrefix(name, prefix); found && tree.IsFile(within) {
			return tree.ReadFile(within)
		}
	}
	return nil, fs.ErrNotExist
}

// Confidential tells which text of the run's files no output may show. Ask only once all is read.
func (s *Root) Confidential() *confidential.Files {
	if s.texts.confidential == nil {
		s.texts.confidential = confidential.New(s.texts.names, s.ReadFile, s.texts.varFiles)
	}
	return s.texts.confidential
}

func (t *texts) names() (names []string) {
	for i, tree := range t.trees {
		for _, name := range tree.FilesWithSubmodules(".") {
			names = append(names, path.Join(t.prefixes[i], name))
		}
	}
	return names
}

// Line returns a line of a file of the run, unless it is Terraform's state. Whoever prints it must ask Confidential.
func (s *Root) Line(name string, number int) (string, bool) {
	lines, seen := s.texts.lines[name]
	if !seen {
		if data, err := s.ReadFile(name); err == nil {
			if text := document.Decode(data); !terraform.IsState(text) {
				lines = bytes.Split(text, []byte("\n"))
			}
		}
		if s.texts.lines == nil || len(s.texts.lines) > 64 {
			s.texts.lines = map[string][][]byte{}
		}
		s.texts.lines[name] = lines
	}
	if number < 1 || number > len(lines) {
		return "", false
	}
	return string(bytes.TrimRight(lines[number-1], "\r")), true
}
