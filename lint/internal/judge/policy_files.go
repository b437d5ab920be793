package judge

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// regoFiles holds Rego by file name.
type regoFiles map[string]string

// readPolicies returns the Rego under the config's paths and those of the command line.
func readPolicies(s *workspace.Root, configured []model.Value, paths []string) (regoFiles, error) {
	modules := regoFiles{}
	for _, path := range configured {
		if err := modules.read(s, path.Text, s.FilesUnder(path.Text)); err != nil {
			return nil, config.Errorf(path.Span, "%v", err)
		}
	}
	for _, path := range paths {
		if err := modules.read(s, s.Relative(s.Abs(path)), nil); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

// read takes the workspace's own files if it has any at the path, so that policies are of the same revision
// as the config.
func (r regoFiles) read(s *workspace.Root, path string, files []string) (err error) {
	readFile := s.ReadFile
	if len(files) == 0 {
		readFile = func(name string) ([]byte, error) { return s.ReadPath(s.OnDisk(name)) }
		root := s.OnDisk(path)
		err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.Type().IsRegular() || file == root {
				files = append(files, s.Relative(file))
			}
			return nil
		})
	}
	found := false
	for _, name := range files {
		if err == nil && strings.HasSuffix(name, ".rego") {
			var text []byte
			text, err = readFile(name)
			r[s.Display(name)], found = string(document.Decode(text)), true
		}
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", s.Display(path), source.WithoutPath(err))
	case !found:
		return fmt.Errorf("%s holds no .rego file", s.Display(path))
	}
	return nil
}
