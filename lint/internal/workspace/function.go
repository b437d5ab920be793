package workspace

import (
	"context"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// OpenFunction returns the root of a KRM function: its input, and of the files on disk only those that it or
// options.Pools name. It returns the function's failOn too.
func OpenFunction(ctx context.Context, list *krm.ResourceList, options Options) (r *Root, failOn string, err error) {
	scope, err := newScope(Options{})
	if err != nil {
		return nil, "", err
	}
	r = &Root{Scope: &Scope{Top: scope.dir, dir: scope.dir, everything: true}, Options: options, Items: list}
	if r.Config, failOn, err = config.ParseFunction(list.Config, r.LocateFrom(r.Top)); err != nil {
		return nil, "", err
	}
	r.Tree, err = r.OpenTree(ctx, source.Spec{Dir: r.Top, OnlyNamed: true}, "")
	if err == nil {
		r.Config, r.Unmatched = r.Expand(r.Config)
	}
	return r, failOn, err
}
