package workspace

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// AsCommitted is At with nothing that a later change can have written: the config and the variable files are
// the revision's own, unless they lie outside the repository.
func (s *Workspace) AsCommitted(ctx context.Context, rev string) (*Workspace, error) {
	return s.readEarlier(ctx, rev, func(earlier *Root) *config.Config {
		cameLater := func(name string) bool { return s.inRepository(name) && !earlier.tree.IsFile(name) }
		earlier.options.VarFiles = slices.DeleteFunc(slices.Clone(s.options.VarFiles), func(path string) bool {
			return cameLater(s.Relative(s.Abs(path)))
		})
		if s.options.Config != "" && !s.inRepository(s.Config.File) {
			return s.Config
		}
		own := cmp.Or(s.committedConfig(earlier), &config.Config{})
		for i, each := range own.Clusters {
			own.Clusters[i].VarFiles = slices.DeleteFunc(slices.Clone(each.VarFiles), func(file model.Value) bool {
				return cameLater(file.Text)
			})
		}
		return own
	})
}

func (s *Workspace) inRepository(name string) bool {
	within, err := filepath.Rel(source.RepositoryOf(s.Top), s.OnDisk(name))
	return err == nil && filepath.IsLocal(within)
}

// committedConfig returns the config that an earlier revision has, or nil if it has none that parses.
func (s *Workspace) committedConfig(earlier *Root) *config.Config {
	name := cmp.Or(s.Config.File, config.FileName)
	data, readErr := earlier.tree.ReadFile(name)
	old, err := config.Parse(name, data, s.locateFrom(filepath.Dir(s.OnDisk(name))))
	if errors.Join(readErr, err) != nil {
		return nil // the change may be the one that mends it
	}
	old, _ = earlier.expand(old)
	return old
}
