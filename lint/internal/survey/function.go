package survey

import (
	"context"
	"errors"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/internal/load"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// OfResourceList reads a KRM function's input, and of the files on disk only those that it or options.Pools name.
// It returns the function's failOn too.
func OfResourceList(ctx context.Context, list *krm.ResourceList, options Options) (s *Survey, failOn string, err error) {
	scope, err := newScope(Options{})
	if err != nil {
		return nil, "", err
	}
	s = &Survey{Scope: &Scope{Root: scope.dir, dir: scope.dir, everything: true}, options: options}
	if s.Config, failOn, err = config.ParseFunction(list.Config, s.locateFrom(s.Root)); err != nil {
		return nil, "", err
	}
	if err := s.configured(ctx); err != nil {
		return nil, "", err
	}
	if s.tree, err = s.texts.open(ctx, source.Spec{Dir: s.Root, OnlyNamed: true}, ""); err == nil {
		err = s.settle(ctx, load.Request{KeepManifests: s.KeepManifests, Wants: func(file string) bool { return !s.excludes(file) }}.Documents(list.Items))
	}
	if err != nil {
		return nil, "", errors.Join(err, s.Close())
	}
	return s, failOn, nil
}
