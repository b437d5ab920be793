package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// readConfig prefers the version of the config that belongs to the files being read.
func (s *Root) readConfig() (*config.Config, error) {
	var data []byte
	var err error
	readsOnlyTracked := s.Options.Mode == source.Tracked || s.Options.Mode == source.Staged
	switch {
	case s.Options.Config == "" && s.Tree != nil && s.Tree.IsFile(config.FileName):
		s.configFile = s.OnDisk(config.FileName)
		data, err = s.Tree.ReadFile(config.FileName)
	case s.configFile == "", s.Options.Config == "" && readsOnlyTracked:
		return &config.Config{}, nil // an untracked file must not change the verdict on a commit
	default:
		data, err = s.ReadPath(s.configFile)
	}
	name := s.Display(s.Relative(s.configFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	parsed, err := config.Parse(name, data, s.LocateFrom(filepath.Dir(s.configFile)))
	if err == nil {
		parsed.Rename(s.Relative(s.configFile))
	}
	return parsed, err
}

// LocateFrom returns the function that names, within the run, a path written in a file in dir.
func (s *Scope) LocateFrom(dir string) func(string) string {
	return func(written string) string {
		if !filepath.IsAbs(written) {
			written = filepath.Join(dir, filepath.FromSlash(written))
		}
		return s.Relative(written)
	}
}

// ReadPath reads a file that may be in no tree, by its absolute path.
func (s *Root) ReadPath(path string) ([]byte, error) {
	if text, found := s.Options.Unsaved[realPath(path)]; found {
		return text, nil
	}
	return readFile(path)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, source.WithoutPath(err)
	}
	defer file.Close()
	return source.ReadAll(file, 0)
}
