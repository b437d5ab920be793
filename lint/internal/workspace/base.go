package workspace

import (
	"context"
	"errors"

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

// listBase gives nothing for a base that fails. MergeBase or At then says why.
func (r *Root) listBase(ctx context.Context) listedBase {
	rev, err := r.Options.Base.Rev, error(nil)
	if rev != "" && r.Options.Base.IsMergeBase {
		rev, err = r.spec().MergeBase(ctx, rev)
	}
	if rev == "" || err != nil {
		return listedBase{}
	}
	tree, err := source.Open(ctx, r.unlistedAt(rev).spec())
	if err != nil {
		return listedBase{}
	}
	return listedBase{rev, tree}
}

// BaseRev returns the revision that Options.Base stands for, or "" if there is none.
func (r *Root) BaseRev() string { return r.base.rev }

// MergeBase returns the commit at which the root's files parted from a revision.
func (r *Root) MergeBase(ctx context.Context, rev string) (string, error) {
	if r.base.rev != "" && r.Options.Base == (Base{Rev: rev, IsMergeBase: true}) {
		return r.base.rev, nil
	}
	return r.Tree.Spec.MergeBase(ctx, rev)
}

// At returns the same paths at another revision, with this root's config. A path that the revision lacks holds nothing,
// and piped manifests belong to no revision. The caller closes it.
func (r *Root) At(ctx context.Context, rev string) (other *Root, err error) {
	other = r.unlistedAt(rev)
	other.Config, other.texts.streams = r.Config, r.texts.streams
	if r.base.tree != nil && r.base.rev == rev {
		other.Tree = r.base.tree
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
