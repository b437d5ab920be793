package reader

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/cache"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
)

// rememberedWalk is the last walk. If it must be done again, most of its renders need not be.
type rememberedWalk struct {
	renders cache.Recent

	// contents is nil if there is no walk to use again.
	contents *Contents
	result   deploy.Result
	inputs   walkInputs
	trace    source.Trace
	wanted   []render.Want
	fetched  []remote.Entry
}

// walkInputs are what a walk gets from the stages before it. Those give the same pointers while their files stay the same.
type walkInputs struct {
	config         int
	keepManifests  bool
	parentDefaults string
	deployers      []*document.Node
	referred       map[string][]string
	roots          []*terraform.Root
}

func (r Request) walkInputs(files listing, plain []*Contents, roots []*terraform.Root) walkInputs {
	inputs := walkInputs{
		config: r.Memory.configs, keepManifests: r.KeepManifests, parentDefaults: r.parentDefaultsKey, referred: referredIn(files, plain), roots: roots,
	}
	for _, part := range plain {
		for _, doc := range part.deployers {
			inputs.deployers = append(inputs.deployers, doc.Root)
		}
	}
	return inputs
}

func (a walkInputs) equal(b walkInputs) bool {
	return a.config == b.config && a.keepManifests == b.keepManifests && a.parentDefaults == b.parentDefaults &&
		slices.Equal(a.deployers, b.deployers) && slices.Equal(a.roots, b.roots) && maps.EqualFunc(a.referred, b.referred, slices.Equal)
}

// walkOnce is walk, which it spares if nothing that the last one read has changed.
func (r Request) walkOnce(ctx context.Context, files listing, plain []*Contents, roots []*terraform.Root, into *Contents) (deploy.Result, error) {
	if !r.remembers() {
		return r.walk(ctx, files, plain, roots, into)
	}
	last := &r.Memory.walk
	inputs := r.walkInputs(files, plain, roots)
	if !last.holds(r, inputs) {
		if err := last.redo(ctx, r, files, plain, inputs); err != nil {
			return deploy.Result{}, err
		}
	}
	if r.Wanted != nil {
		r.Wanted(last.wanted)
	}
	into.Add(last.contents.withOwnDeclarations())
	result := last.result
	result.Used = maps.Clone(result.Used)
	return result, nil
}

func (w *rememberedWalk) holds(r Request, inputs walkInputs) bool {
	return w.contents != nil && w.inputs.equal(inputs) && r.Tree.Unchanged(w.trace) &&
		!slices.ContainsFunc(w.trace.Names, r.Shapes.Cover) && reflect.DeepEqual(w.fetched, r.lookUp(w.wanted))
}

func (w *rememberedWalk) redo(ctx context.Context, r Request, files listing, plain []*Contents, inputs walkInputs) (err error) {
	w.contents, w.inputs = nil, inputs
	contents := &Contents{}
	r.recent, r.Wanted = &w.renders, func(wanted []render.Want) { w.wanted = wanted }
	w.trace = r.Tree.Trace(func(view *source.Tree) {
		r.Tree = view
		view.Files(".") // the marked files come from the listing
		w.result, err = r.walk(ctx, files, plain, inputs.roots, contents)
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	w.renders.Sweep()
	w.contents, w.fetched = contents, r.lookUp(w.wanted)
	for i, each := range w.wanted {
		if !each.Found { // it may have been fetched since the walk asked
			w.fetched[i] = remote.Entry{}
		}
	}
	return nil
}

// lookUp returns what the cache holds of each source, since "taintlint fetch" may run at any time.
func (r Request) lookUp(wanted []render.Want) []remote.Entry {
	entries := make([]remote.Entry, len(wanted))
	for i, each := range wanted {
		if entry, found := r.fetchedSources().Lookup(each.Ref); found {
			entries[i] = entry
		}
	}
	return entries
}
