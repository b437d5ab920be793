package workspace

import (
	"context"
	"errors"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/source"
)

// Base is the earlier side of a comparison: a revision, or the merge base with one. The zero Base is none.
type Base struct {
	Rev         string
	IsMergeBase bool
}

// listedBase holds the files of Options.Base, which are listed beside the root's own.
type listedBase struct {
	rev  string
	tree *source.Tree
}

// listBase starts to list it. That gives nothing for a base that fails, and MergeBase or At then says why.
func (r *Root) listBase(ctx context.Context) func() listedBase {
	base, own, earlier := r.Options.Base, r.spec(), r.unlistedAt("").spec()
	listed := sync.OnceValue(func() listedBase {
		rev, err := base.Rev, error(nil)
		if base.IsMergeBase {
			rev, err = own.MergeBase(ctx, rev)
		}
		if err != nil {
			return listedBase{}
		}
		earlier.Rev = rev
		tree, err := source.Open(ctx, earlier)
		if err != nil {
			return listedBase{}
		}
		return listedBase{rev, tree}
	})
	go listed()
	return listed
}

func (r *Root) listedBase() listedBase {
	if r.base == nil {
		return listedBase{}
	}
	return r.base()
}

// BaseRev returns the revision that Options.Base stands for, or "" if there is none.
func (r *Root) BaseRev() string { return r.listedBase().rev }

// MergeBase returns the commit at which the root's files parted from a revision.
func (r *Root) MergeBase(ctx context.Context, rev string) (string, error) {
	if r.BaseRev() != "" && r.Options.Base == (Base{Rev: rev, IsMergeBase: true}) {
		return r.BaseRev(), nil
	}
	return r.Tree.Spec.MergeBase(ctx, rev)
}

// At returns the same paths at another revision, with this root's config. A path that the revision lacks holds nothing,
// and piped manifests belong to no revision. The caller closes it.
func (r *Root) At(ctx context.Context, rev string) (other *Root, err error) {
	other = r.unlistedAt(rev)
	other.Config, other.texts.streams = r.Config, r.texts.streams
	if base := r.listedBase(); base.tree != nil && base.rev == rev {
		other.Tree = base.tree
		other.texts.trees, other.texts.prefixes, other.texts.borrowed = []*source.Tree{other.Tree}, []string{""}, 1
	} else if other.Tree, err = other.OpenTree(ctx, other.spec(), ""); err != nil {
		return nil, errors.Join(err, other.Close())
	}
	return other, nil
}

func (r *Root) unlistedAt(rev string) *Root {
	other := &Root{Scope: r.cloneScope(), Options: r.Options, Warm: r.Warm}
	other.streams = nil
	options := &other.Options
	options.Mode, options.Rev, options.Snapshot, options.Cluster, options.Warm = source.Revision, rev, nil, "", r.Warm
	return other
}

// Adopt closes another root with this one, unless it is closed before.
func (r *Root) Adopt(other *Root) { r.adopted = append(r.adopted, other.texts.close) }

func (r *Root) closeBase() error {
	if tree := r.listedBase().tree; tree != nil {
		return tree.Close()
	}
	return nil
}
