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
	if options.Everything {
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

func isStream(name string) bool { return strings.HasPrefix(name, "<") && strings.HasSuffix(name, ">") }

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
		for (!isDir(start) || !inside(path, start)) && filepath.Dir(start) != start {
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

func inside(path, dir string) bool { return source.Under(relative(dir, path), ".") }

func relative(base, path string) string {
	if result, err := filepath.Rel(base, path); err == nil {
		path = result
	}
	return filepath.ToSlash(path)
}

// Relative returns the name within the run of an absolute path.
func (s *Scope) Relative(path string) string { return relative(s.Top, path) }

// OnDisk is the inverse of Relative.
func (s *Scope) OnDisk(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Top, filepath.FromSlash(name))
}

// Display returns a file's name as the user sees it: relative to the current folder.
func (s *Scope) Display(name string) string {
	if isStream(name) || name == "" || s.dir == s.Top {
		return name
	}
	return relative(s.dir, s.OnDisk(name))
}

// InRepository returns a file's name as a code host knows it: relative to the top of the git repository, if there is one.
func (s *Scope) InRepository(name string) string {
	if top := source.RepositoryOf(s.Top); top != "" && !isStream(name) {
		return relative(top, s.OnDisk(name))
	}
	return s.Display(name)
}

// SelectAll widens the report to all that was read, so that a run in the folder of the pools still sees the workloads.
func (s *Scope) SelectAll() { s.everything = true }

// Selects reports whether findings in a file are reported.
func (s *Scope) Selects(name string) bool {
	return s.underPaths(name) || slices.ContainsFunc(s.extra, func(path string) bool { return source.Under(name, path) })
}

func (s *Scope) underPaths(name string) bool {
	return s.everything || slices.Contains(s.streams, name) || slices.ContainsFunc(s.paths, func(path string) bool { return source.Under(name, path) })
}

// Shows reports whether a finding is reported: it is in a selected file, or rests on one under the paths.
func (s *Scope) Shows(f model.Finding) bool {
	return s.Selects(f.Span.File) || s.underPaths(f.Object.Span.File) && !f.Object.Span.IsZero() ||
		slices.ContainsFunc(f.Related, func(r model.Related) bool { return s.underPaths(r.Span.File) })
}

func (s *Root) checkPaths(tree *source.Tree) error {
	for _, name := range s.paths {
		switch {
		case s.later != nil:
		case s.options.Mode == source.WorkTree && dangles(s.OnDisk(name)):
			return fmt.Errorf("%s: a link to nothing", s.Display(name))
		case tree.Lists(name):
		case s.options.Mode == source.Revision:
			return fmt.Errorf("%s: no such file or folder in %s", s.Display(name), s.options.Rev)
		case !exists(s.OnDisk(name)):
			return fmt.Errorf("%s: no such file or folder", s.Display(name))
		case s.options.Mode != source.WorkTree:
			return fmt.Errorf("%s: git does not track it", s.Display(name))
		}
	}
	return nil
}
