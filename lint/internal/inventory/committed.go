package inventory

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// AsCommitted is At with nothing that a later change can have written: the config and the variable files are
// the revision's own, unless they lie outside the repository.
func (r *Result) AsCommitted(ctx context.Context, rev string) (*Result, error) {
	l := r.asLater()
	return l.readEarlier(ctx, rev, func(earlier *workspace.Root) *config.Config {
		cameLater := func(name string) bool { return l.inRepository(name) && !earlier.Tree.IsFile(name) }
		earlier.Options.VarFiles = slices.DeleteFunc(slices.Clone(r.Options.VarFiles), func(path string) bool {
			return cameLater(r.Relative(r.Abs(path)))
		})
		if r.Options.Config != "" && !l.inRepository(r.Config.File) {
			return r.Config
		}
		own := cmp.Or(l.committedConfig(earlier), &config.Config{})
		for i, each := range own.Clusters {
			own.Clusters[i].VarFiles = slices.DeleteFunc(slices.Clone(each.VarFiles), func(file model.Value) bool {
				return cameLater(file.Text)
			})
		}
		return own
	})
}

func (l later) inRepository(name string) bool {
	within, err := filepath.Rel(source.RepositoryOf(l.Top), l.OnDisk(name))
	return err == nil && filepath.IsLocal(within)
}

// committedConfig returns the config that an earlier revision has, or nil if it has none that parses.
func (l later) committedConfig(earlier *workspace.Root) *config.Config {
	name := cmp.Or(l.Config.File, config.FileName)
	data, readErr := earlier.Tree.ReadFile(name)
	old, err := config.Parse(name, data, l.LocateFrom(filepath.Dir(l.OnDisk(name))))
	if errors.Join(readErr, err) != nil {
		return nil // the change may be the one that mends it
	}
	old, _ = earlier.Expand(old)
	return old
}
