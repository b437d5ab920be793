package judge

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/survey"
)

// readPolicies returns the Rego of the config's policyPaths and of the given paths, by file name.
func readPolicies(s *survey.Survey, paths []string) (map[string]string, error) {
	modules := map[string]string{}
	for _, path := range s.Config.PolicyPaths {
		if err := readRego(s.Scope, s.OnDisk(path.Text), modules); err != nil {
			return nil, config.Errorf(path.Span, "%v", err)
		}
	}
	for _, path := range paths {
		if err := readRego(s.Scope, s.Abs(path), modules); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

func readRego(scope *survey.Scope, root string, into map[string]string) error {
	found := false
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := scope.Display(scope.Relative(path))
		if err == nil && (entry.Type().IsRegular() || path == root) && strings.HasSuffix(path, ".rego") {
			var text []byte
			text, err = os.ReadFile(path)
			into[name], found = strings.TrimPrefix(string(text), "\uFEFF"), true
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, source.WithoutPath(err))
		}
		return nil
	})
	if err == nil && !found {
		return fmt.Errorf("%s holds no .rego file", scope.Display(scope.Relative(root)))
	}
	return err
}
