package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

const stdinName = "<stdin>"

// Scope is the root that supplies a run's context, and the paths that select what is reported.
type Scope struct {
	// Top is the root's absolute path.
	Top string

	dir        string
	configFile string
	// paths and extra are relative to the root. extra holds what is reported though it is not searched for workloads.
	paths, extra []string
	streams      []string
	// onlyNamed is set when the root is just a folder that the paths happen to be in.
	onlyNamed bool
	// everything is set when no paths narrow what is reported.
	everything bool
}

func newScope(options Options) (*Scope, error) {
	dir, err := filepath.Abs(cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	s := &Scope{dir: realPath(dir)}
	paths := options.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var absolute []string
	for _, path := range paths {
		switch name := streamName(path); {
		case name == "":
			absolute = append(absolute, s.Abs(path))
		case !slices.Contains(s.streams, name):
			s.streams = append(s.streams, name)
		}
	}
	s.findRoot(absolute)
	// A plan is checked in its own folder, and harms pods in any.
	isInPlansFolder := len(options.Plans) > 0 && slices.Equal(paths, []string{"."})
	if options.Everything || isInPlansFolder {
		absolute = []string{s.Top}
	}
	if options.Config != "" {
		s.configFile = s.Abs(options.Config)
	}
	for _, path := range absolute {
		s.paths = append(s.paths, s.Relative(path))
	}
	return s, nil
}

func (s *Scope) cloneScope() *Scope {
	other := *s
	other.extra = slices.Clone(s.extra)
	return &other
}

// streamName returns the name under which standard input or a shell's <(...) is reported, or "" for a plain path.
func streamName(path string) string {
	if path == "-" || path == "/dev/stdin" {
		return stdinName
	}
	if strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") {
		return "<" + path + ">"
	}
	return ""
}

// IsStream reports whether a name of the run is that of standard input or a pipe.
func IsStream(name string) bool { return strings.HasPrefix(name, "<") && strings.HasSuffix(name, ">") }

// Abs resolves a path that the user gave. Links are followed, but for one to a file, which keeps its name.
func (s *Scope) Abs(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.dir, path)
	}
	if isDir(path) {
		return realPath(path)
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func dangles(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err) && exists(path)
}

func (s *Scope) findRoot(paths []string) {
	start := s.dir
	for i, path := range paths {
		if i == 0 {
			start = path
		}
		holdsPath := func(dir string) bool { return isDir(dir) && inside(path, dir) }
		for !holdsPath(start) && filepath.Dir(start) != start {
			start = filepath.Dir(start)
		}
	}
	repository := source.RepositoryOf(start)
	for dir := start; ; dir = filepath.Dir(dir) {
		if file := filepath.Join(dir, config.FileName); exists(file) {
			s.Top, s.configFile = dir, file
			return
		}
		if dir == repository || dir == filepath.Dir(dir) {
			break
		}
	}
	switch {
	case repository != "":
		s.Top = repository
	case inside(start, s.dir) && filepath.Dir(s.dir) != s.dir:
		s.Top = s.dir
	default:
		s.Top, s.onlyNamed = start, true
	}
}

func inside(path, dir string) bool { return source.Under(Rel(dir, path), ".") }

// Rel returns a path from a base, with forward slashes.
func Rel(base, path string) string {
	if result, err := filepath.Rel(base, path); err == nil {
		path = result
	}
	return filepath.ToSlash(path)
}

// Relative returns the name within the run of an absolute path.
func (s *Scope) Relative(path string) string { return Rel(s.Top, path) }

// OnDisk is the inverse of Relative.
func (s *Scope) OnDisk(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Top, filepath.FromSlash(name))
}

// Display returns a file's name as the user sees it: relative to the current folder.
func (s *Scope) Display(name string) string {
	if IsStream(name) || name == "" || s.dir == s.Top {
		return name
	}
	return Rel(s.dir, s.OnDisk(name))
}

// InRepository returns a file's name as a code host knows it: relative to the top of the git repository, if there is one.
func (s *Scope) InRepository(name string) string {
	if top := source.RepositoryOf(s.Top); top != "" && !IsStream(name) {
		return Rel(top, s.OnDisk(name))
	}
	return s.Display(name)
}

// Paths returns the paths that the user gave, but for streams.
func (s *Scope) Paths() []string { return s.paths }

// Streams returns the names of the pipes among the paths.
func (s *Scope) Streams() []string { return s.streams }

// HasConfig reports whether there is a config file.
func (s *Scope) HasConfig() bool { return s.configFile != "" }

// IsOnlyNamed reports whether the root is just a folder that the paths happen to be in.
func (s *Scope) IsOnlyNamed() bool { return s.onlyNamed }

// NameOf returns the name within the run of a path or a stream that the user gave.
func (s *Scope) NameOf(path string) string { return cmp.Or(streamName(path), s.Relative(s.Abs(path))) }

// Exists reports whether a name of the run is on disk.
func (s *Scope) Exists(name string) bool { return exists(s.OnDisk(name)) }

// IsFolder reports whether a name of the run is that of a folder on disk.
func (s *Scope) IsFolder(name string) bool { return isDir(s.OnDisk(name)) }

// AlsoSelect reports the findings under a path, though it is not searched for workloads.
func (s *Scope) AlsoSelect(name string) { s.extra = append(s.extra, name) }

// SelectAll widens the report to all that was read, so that a run in the folder of the pools still sees the workloads.
func (s *Scope) SelectAll() { s.everything = true }

// Selects reports whether findings in a file are reported.
func (s *Scope) Selects(name string) bool { return s.UnderPaths(name) || isUnderAny(name, s.extra) }

// UnderPaths reports whether a file is under the paths that the user gave.
func (s *Scope) UnderPaths(name string) bool {
	return s.everything || slices.Contains(s.streams, name) || isUnderAny(name, s.paths)
}

func isUnderAny(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return source.Under(name, path) })
}

// Shows reports whether a finding is reported: it is in a selected file, or rests on one under the paths.
func (s *Scope) Shows(f model.Finding) bool {
	hasObjectThere := !f.Object.Span.IsZero() && s.UnderPaths(f.Object.Span.File)
	isThere := func(r model.Related) bool { return s.UnderPaths(r.Span.File) }
	return s.Selects(f.Span.File) || hasObjectThere || slices.ContainsFunc(f.Related, isThere)
}

func (s *Root) checkPaths() error {
	for _, name := range s.paths {
		switch {
		case s.Options.Mode == source.WorkTree && dangles(s.OnDisk(name)):
			return fmt.Errorf("%s: a link to nothing", s.Display(name))
		case s.Tree.Lists(name):
		case s.Options.Mode == source.Revision:
			return fmt.Errorf("%s: no such file or folder in %s", s.Display(name), s.Options.Rev)
		case !exists(s.OnDisk(name)):
			return fmt.Errorf("%s: no such file or folder", s.Display(name))
		case s.Options.Mode != source.WorkTree:
			return fmt.Errorf("%s: git does not track it", s.Display(name))
		}
	}
	return nil
}
