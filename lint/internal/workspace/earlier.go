package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// MergeBase returns the commit at which the workspace's files parted from a revision.
func (s *Workspace) MergeBase(ctx context.Context, rev string) (string, error) {
	return s.tree.Spec.MergeBase(ctx, rev)
}

// At reads the same paths at another revision, under this workspace's config with the pools that it had then.
// A path that the revision lacks holds nothing.
func (s *Workspace) At(ctx context.Context, rev string) (*Workspace, error) {
	return s.readEarlier(ctx, rev, s.configAt)
}

func (s *Workspace) readEarlier(ctx context.Context, rev string, configOf func(*Root) *config.Config) (*Workspace, error) {
	scope := *s.Scope
	scope.streams, scope.extra = nil, slices.Clone(scope.extra)
	root := &Root{Scope: &scope, Config: s.Config, options: s.options, texts: texts{streams: s.texts.streams}, later: s}
	root.options.Memory = nil
	root.options.Mode, root.options.Rev, root.options.Snapshot = source.Revision, rev, nil
	if err := root.listFiles(ctx); err != nil {
		return nil, errors.Join(err, root.Close())
	}
	root.Config = configOf(root)
	earlier, err := root.Read(ctx, s.keepManifests)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return earlier, nil
}

// InRevision reports whether a file is the root's own, or in a submodule that it pins.
func (s *Workspace) InRevision(name string) bool {
	submodule, _ := s.tree.Pinned(name)
	return s.tree.IsFile(name) || submodule != ""
}

// addedLater reports whether a path is missing only because this is an earlier revision. A file that git
// does not know, such as a dump of the nodes, holds for all revisions.
func (s *Workspace) addedLater(ctx context.Context, name string) bool {
	return s.later != nil && s.later.inRoot(name) && (s.later.options.Mode != source.WorkTree || s.tree.Spec.Tracks(ctx, name))
}
