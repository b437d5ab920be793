package workspace

import (
	"context"
	"errors"
	"maps"

	"github.com/taintlint/taintlint/lint/internal/source"
)

// With reads the same work tree again, for a trial, as if some files had other bytes. The caller closes it.
func (s *Workspace) With(ctx context.Context, files map[string][]byte) (*Workspace, error) {
	unsaved := source.Unsaved{}
	maps.Copy(unsaved, s.options.Unsaved)
	for name, text := range files {
		unsaved[s.OnDisk(name)] = text
	}
	// Only the options that say what to read are passed on, so that a trial leaves nothing behind for a later run.
	from := s.options
	root, err := Open(ctx, Options{
		Dir: from.Dir, Paths: from.Paths, Pools: from.Pools, VarFiles: from.VarFiles, Config: from.Config,
		Everything: from.Everything, NoCache: from.NoCache, Unsaved: unsaved, Trial: true,
	})
	if err != nil {
		return nil, err
	}
	changed, err := root.Read(ctx, s.keepManifests)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return changed, nil
}
