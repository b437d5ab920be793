package reader

import (
	"context"

	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/jsonnet"
	"github.com/taintlint/taintlint/lint/list"
)

// inSession returns the request with a session, which the caller closes.
func (r Request) inSession(ctx context.Context) Request {
	// Only jsonnet asks what is named.
	named := list.Filter(r.Tree.Files("."), func(name string) bool { return jsonnet.IsSource(name) && r.spellsOut(name) })
	shared := &render.Shared{
		Context: ctx, Workers: r.Workers, Settings: r.Settings, Limit: r.RenderLimit,
		Progress: r.Progress, ChecksSchemas: r.Trial,
		Matters: r.only(Request{}).matters, Deploys: drivers.Reads, Named: named, PoolGroups: pools.APIGroups(),
		Cache: remote.Cache{Dir: remote.DefaultCache().Dir, Mirrors: r.Settings.Mirrors},
	}
	if r.Memo != nil {
		shared.Renders.Dir = shared.Cache.Renders()
	}
	r = r.through(render.NewSession(r.Tree, r.Prefix, shared, r.Memo, []any{r.KeepManifests, r.Trial, r.Shapes.Copy()}))
	r.usual = r.part(Request{PriorState: r.PriorState})
	return r
}

// only adds what the session's settings hold to a part of the request. Work whose result is kept gets no more than
// that, so that it cannot depend on a field which is missing from its key.
func (r Request) only(part Request) Request {
	part.Prefix, part.RenderLimit = r.Prefix, r.RenderLimit
	part.KeepManifests, part.Trial, part.Shapes = r.KeepManifests, r.Trial, r.Shapes
	return part
}

func (r Request) through(session *render.Session) Request {
	r.session, r.Tree = session, session.Tree
	return r
}

// part is what some kept work gets of a request, with its key.
type part struct {
	request Request
	key     memo.Key
}

func (r Request) part(fields Request) *part { return &part{r.only(fields), r.session.KeyOf(fields)} }

// kept is render.Kept for work on a part of the request. arguments holds all else that it reads.
func kept[T any](s *render.Session, p *part, arguments any, work func(Request) T) T {
	return render.Kept(s, s.KeyOf(arguments, p.key), func(s *render.Session) T { return work(p.request.through(s)) })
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
