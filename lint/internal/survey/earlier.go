package survey

import (
	"context"
	"errors"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/source"
)

// MergeBase returns the commit at which the surveyed files parted from a revision.
func (s *Survey) MergeBase(ctx context.Context, rev string) (string, error) {
	return s.tree.Spec.MergeBase(ctx, rev)
}

// At reads the same paths at another revision, under this survey's config. A path that the revision lacks holds nothing.
func (s *Survey) At(ctx context.Context, rev string) (*Survey, error) {
	scope := *s.Scope
	scope.streams, scope.extra = nil, slices.Clone(scope.extra)
	earlier := &Survey{Scope: &scope, Config: s.Config, KeepManifests: s.KeepManifests, options: s.options, later: s}
	earlier.options.Mode, earlier.options.Rev, earlier.texts.streams = source.Revision, rev, s.texts.streams
	earlier.options.Snapshot = nil
	if err := earlier.take(ctx); err != nil {
		return nil, errors.Join(err, earlier.Close())
	}
	return earlier, nil
}

// addedLater reports whether a path is missing only because this is an earlier revision. A file that git
// does not know, such as a dump of the nodes, holds for all revisions.
func (s *Survey) addedLater(ctx context.Context, name string) bool {
	return s.later != nil && s.later.inRoot(name) && (s.later.options.Mode != source.WorkTree || s.tree.Spec.Tracks(ctx, name))
}
