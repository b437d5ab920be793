package deploy

import (
	"iter"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// candidate is something that is a root of the graph unless another deploys it. One of its last three fields is set.
type candidate struct {
	render.Candidate
	to Target

	declared Deployer
	deployer *document.Document
	engine   *render.Engine
}

func (c *candidate) covers(file string) bool {
	return slices.ContainsFunc(c.Covers, func(dir string) bool { return source.Under(file, dir) })
}

// candidatesByRank returns all that may be a root, the earliest rank first.
func (w *walker) candidatesByRank() (ranks [render.Reusable + 1][]*candidate) {
	add := func(c *candidate) { ranks[c.Rank] = append(ranks[c.Rank], c) }
	asRoot := func(doc document.Document) Root { return w.Drivers[w.Drivers.indexOf(doc)].AsRoot(w.Session, doc) }
	for i, root := range parallel.Map(w.Deployers, asRoot) {
		doc := w.Deployers[i]
		if root.Rank == render.Declared || root.Bootstrap != nil {
			w.bootstrappers = append(w.bootstrappers, doc)
		}
		described := render.Candidate{
			File: w.Session.InTree(doc.File()), Rank: root.Rank, Covers: root.Covers, Lists: root.Lists,
			HasOpenPath: root.HasOpenPath,
		}
		add(&candidate{Candidate: described, to: root.To, deployer: &w.Deployers[i]})
		if root.Bootstrap != nil {
			add(&candidate{Candidate: render.Candidate{Rank: render.Declared}, declared: root.Bootstrap})
		}
	}
	for _, declared := range w.Declared {
		add(&candidate{Candidate: render.Candidate{Rank: render.Declared}, declared: declared})
	}
	for i, engine := range w.Engines {
		var dirs []string
		for _, name := range w.Marked {
			if engine.Marks(name) {
				dirs = append(dirs, engine.SourceOf(name))
			}
		}
		for _, described := range engine.Describe(w.Session, dirs) {
			// A file needs the settings of the deployer that names its folder, so it waits for that one.
			covers := func(c *candidate) bool { return c.covers(described.File) }
			isOpaqueFile := engine.ByFile && described.Rank == render.Opaque
			if isOpaqueFile && slices.ContainsFunc(ranks[render.Ordinary], covers) {
				described.Rank = render.Ordinary
			}
			to := Target{Destination: InFolder(w.Session.Shown(engine.SourceOf(described.File)))}
			add(&candidate{Candidate: described, to: to, engine: &w.Engines[i]})
		}
	}
	return ranks
}

// claims tells, by path, which candidates list a file, apply it as a patch, or cover a folder.
type claims struct{ listedBy, patchOf, coveredBy map[string][]*candidate }

func claimsOf(pending []*candidate) claims {
	all := claims{map[string][]*candidate{}, map[string][]*candidate{}, map[string][]*candidate{}}
	for _, c := range pending {
		for _, file := range c.Lists {
			all.listedBy[file] = append(all.listedBy[file], c)
		}
		for _, file := range c.Patches {
			all.patchOf[file] = append(all.patchOf[file], c)
		}
		for _, dir := range c.Covers {
			all.coveredBy[dir] = append(all.coveredBy[dir], c)
		}
	}
	return all
}

// above yields the candidates that may deploy another.
func (all claims) above(c *candidate) iter.Seq[*candidate] {
	return func(yield func(*candidate) bool) {
		// A patch that deploys its own kustomization is how that is bootstrapped.
		patched := list.Without(all.patchOf[c.File], func(other *candidate) bool { return c.covers(other.File) })
		for _, other := range append(patched, all.listedBy[c.File]...) {
			if !yield(other) {
				return
			}
		}
		for dir := c.File; dir != "." && dir != ""; {
			dir = path.Dir(dir)
			for _, other := range all.coveredBy[dir] {
				if other.File != c.File && !yield(other) {
					return
				}
			}
		}
	}
}

func (all claims) isFree(c *candidate) bool {
	for range all.above(c) {
		return false
	}
	return true
}

// leadingToOpenPaths returns the candidates that have an open path, or that may deploy one which has.
func (all claims) leadingToOpenPaths(pending []*candidate) map[*candidate]bool {
	leads := map[*candidate]bool{}
	next := list.Filter(pending, func(c *candidate) bool { return c.HasOpenPath })
	for ; len(next) > 0; next = next[1:] {
		if c := next[0]; !leads[c] {
			leads[c], next = true, slices.AppendSeq(next, all.above(c))
		}
	}
	return leads
}

// nextRoots drops the candidates that have been reached, and splits the rest into those that no other may deploy, and
// those that must wait. An open path may lead to any source, so those wait for what leads to one. In a cycle, what is
// sure to be deployed by another waits, or else all but the first.
func (w *walker) nextRoots(pending []*candidate) (roots, waiting []*candidate) {
	pending = slices.DeleteFunc(pending, w.reached)
	claims := claimsOf(pending)
	leadsToOpenPath := claims.leadingToOpenPaths(pending)
	opensPath := slices.ContainsFunc(pending, func(c *candidate) bool { return leadsToOpenPath[c] && claims.isFree(c) })
	mayBeBehindIt := func(c *candidate) bool { return opensPath && c.engine != nil && !leadsToOpenPath[c] }
	for _, isRoot := range []func(*candidate) bool{
		func(c *candidate) bool { return claims.isFree(c) && !mayBeBehindIt(c) },
		func(c *candidate) bool { return claims.listedBy[c.File] == nil && len(c.Lists) > 0 },
		func(c *candidate) bool { return c == pending[0] },
	} {
		if roots = list.Filter(pending, isRoot); len(roots) > 0 {
			return roots, list.Without(pending, isRoot)
		}
	}
	return nil, nil
}

// reached reports whether a render has taken in the candidate. A deployer in a build that failed is still followed.
func (w *walker) reached(c *candidate) bool {
	file := w.Session.Shown(c.File)
	if c.deployer != nil {
		return w.Used[file]
	}
	return c.engine != nil && w.handled(file)
}

// start gives the edges of a root. unresolved is for render.Seen.
func (w walk[T]) start(c *candidate, unresolved []string) []done[T] {
	s, at := w.Session, site{To: c.to}
	switch {
	case c.declared != nil:
		return w.step(at, s.KeyOf(c.declared, w.bootstrapKey), c.declared.Follow)
	case c.deployer != nil:
		at.beside = w.searchOf(func(kind, name string) []document.Document {
			if !slices.Contains(w.Referred[kind], c.File) {
				return nil
			}
			return render.Among(s.Parse(c.File).Docs)(kind, name)
		})
		return []done[T]{w.follow(at, w.deployerOf(render.Object{Document: *c.deployer}))}
	}
	seen, dir := render.Seen{Unresolved: unresolved}, path.Dir(c.File)
	seen.Handled = list.Filter(s.Tree.Files(dir), func(file string) bool {
		return w.handled(s.Shown(file)) && path.Dir(file) == dir
	})
	return w.step(at, s.KeyOf([]any{c.File, seen}), func(s *Step) {
		for _, job := range c.engine.Alone(s.Step, c.engine.SourceOf(c.File), seen) {
			s.Deploy(job, c.to)
		}
	})
}
