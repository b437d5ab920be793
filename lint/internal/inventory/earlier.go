package inventory

import (
	"cmp"
	"context"
	"errors"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
)

// At reads the same paths at another revision, under today's config with the pools that it had then.
// Terraform's plans give their prior state, and for the revision "" nothing else differs.
// That also settles what today's files have removed from a running cluster. The caller closes it.
func (r *Result) At(ctx context.Context, rev string) (earlier *Result, err error) {
	switch today := r.asLater(); {
	case r.ahead != nil && r.BaseRev() == rev:
		earlier, r.ahead = r.ahead, nil
	case rev == "":
		r.Memo.Commit()
		earlier, err = read(ctx, r.Again(), Request{KeepManifests: r.request.KeepManifests, isEarlier: true})
	default:
		r.Memo.Commit()
		earlier, err = today.readEarlier(ctx, rev, today.configAt)
	}
	if err == nil {
		r.forgetRemoved(earlier)
	}
	return earlier, err
}

// later is the later side of a comparison, as the earlier one needs it. It may still be being read.
type later struct {
	*workspace.Root
	keepsManifests bool
	// result waits until it is read.
	result func() *Result
}

func (r *Result) asLater() later {
	return later{r.Root, r.request.KeepManifests, func() *Result { return r }}
}

// readEarlier takes a path that the revision lacks to hold nothing.
func (l later) readEarlier(
	ctx context.Context, rev string, configOf func(*workspace.Root) *config.Config,
) (*Result, error) {
	root, err := l.At(ctx, rev)
	if err != nil {
		return nil, err
	}
	root.Config = configOf(root)
	request := Request{KeepManifests: l.keepsManifests, narrowing: reader.Never, isEarlier: true}
	if mayStandAlone(l.Root) && l.result().standsAlone {
		request.narrowing = reader.Always
	}
	// A file that git does not know, such as a dump of the nodes, holds for all revisions.
	request.cameLater = func(name string) bool {
		isMissing := !root.Tree.Lists(name) && inRoot(l.Root, name) && !config.IsGlob(name)
		return isMissing && (l.Options.Mode != source.WorkTree || root.Tree.Spec.Tracks(ctx, name))
	}
	earlier, err := read(ctx, root, request)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return earlier, nil
}

// readWithBase reads a root and its base side by side. With an empty memo it leaves the base to At, which then finds
// nearly all of it there. So it does with a base that fails, and At says why.
func readWithBase(ctx context.Context, root *workspace.Root, request Request) (today *Result, err error) {
	isRead := make(chan struct{})
	copied := later{root.Again(), request.KeepManifests, func() *Result {
		<-isRead
		return cmp.Or(today, &Result{})
	}}
	var ahead *Result
	parallel.Do(func() {
		defer close(isRead)
		today, err = read(ctx, root, request)
	}, func() {
		if !root.Memo.IsEmpty() && copied.BaseRev() != "" {
			ahead, _ = copied.readEarlier(ctx, copied.BaseRev(), copied.configAt)
		}
	})
	if ahead != nil {
		root.Adopt(ahead.Root)
	}
	if err == nil {
		today.ahead = ahead
	}
	return today, err
}
