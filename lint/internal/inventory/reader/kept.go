package reader

import (
	"context"

	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/jsonnet"
	"github.com/taintlint/taintlint/lint/list"
)

// inSession returns the request with a session, which the caller closes.
func (r Request) inSession(ctx context.Context) Request {
	shared := &render.Shared{
		Context: ctx, Settings: r.Settings, Limit: r.RenderLimit, Progress: r.Progress, ChecksSchemas: r.Trial,
		Matters: r.matters, Deploys: drivers.Reads, IsNamed: r.spellsOut, PoolGroups: pools.APIGroups(),
		Cache: remote.Cache{Dir: remote.DefaultCache().Dir, Mirrors: r.Settings.Mirrors},
	}
	store := r.Memo
	if store != nil {
		shared.Renders.Dir = shared.Cache.Renders()
	}
	if r.Trial { // its objects are too large to keep
		store = nil
	}
	// These are all that the functions above, and Request.extract, read of the request. Only jsonnet asks what is named.
	named := list.Filter(r.Tree.Files("."), func(name string) bool { return jsonnet.IsSource(name) && r.spellsOut(name) })
	return r.through(render.NewSession(r.Tree, r.Prefix, shared, store, []any{r.KeepManifests, r.Shapes.Copy(), named}))
}

func (r Request) through(session *render.Session) Request {
	r.session, r.Tree = session, session.Tree
	return r
}

// kept is render.Kept for work on a request. arguments holds all that it reads of that, beside the session's settings.
func kept[T any](r Request, arguments any, work func(Request) T) T {
	return render.Kept(r.session, r.session.KeyOf(arguments), func(s *render.Session) T { return work(r.through(s)) })
}

// noticingShapes adds the shapes that it finds to what read gives, since a result from the memo has met none.
func (r Request) noticingShapes(read func(Request) *Contents) *Contents {
	r.Shapes = r.Shapes.Copy()
	contents := read(r)
	for i, shape := range r.Shapes {
		if shape.Found() {
			contents.foundShapes = append(contents.foundShapes, i)
		}
	}
	return contents
}

func (r Request) markShapes(contents *Contents) *Contents {
	for _, i := range contents.foundShapes {
		r.Shapes[i].MarkFound()
	}
	return contents
}
