package deploy

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// Reference names objects of a kind for which render.IsReferred holds. An empty Namespace or Name matches any.
type Reference struct{ Kind, Namespace, Name string }

// matching keeps the documents in the namespace, or else those whose namespace is not known.
func (r Reference) matching(docs []document.Document) []document.Document {
	var exact, possible []document.Document
	for _, doc := range docs {
		namespace := doc.Object().Namespace
		if r.Namespace == "" || namespace == r.Namespace {
			exact = append(exact, doc)
		} else if namespace == "" || document.HasHole(namespace+r.Namespace) {
			possible = append(possible, doc)
		}
	}
	if len(exact) > 0 && r.Name != "" {
		return exact
	}
	return append(exact, possible...)
}

// index holds the referred objects of each destination. It changes only between steps.
type index struct {
	finders map[Destination][]render.Finder
	// givenUp holds what no deployer waits for any longer.
	givenUp map[wanted]bool
	// found holds what the finders have given, by their number and what was wanted.
	found sync.Map
}

// wanted is a reference in one destination.
type wanted struct {
	in Destination
	Reference
}

func (x *index) deployed(want wanted) []document.Document {
	finders := x.finders[want.in]
	key := fmt.Sprintf("%d %v %s %s", len(finders), want.in, want.Kind, want.Name)
	return want.matching(parallel.Once(&x.found, key, func() (docs []document.Document) {
		for _, find := range finders {
			docs = append(docs, find(want.Kind, want.Name)...)
		}
		return docs
	}))
}

// Deployed returns the objects that go where the deployer itself goes, whatever deploys them.
// Those of its own source win.
//
// While more may come, the walk drops what the driver does with the answer, and has it follow the deployer again later.
// So a driver must change nothing but its step.
func (s *Step) Deployed(reference Reference) []document.Document {
	s.Tree.MarkVolatile()
	var own []document.Document
	if s.beside != nil {
		own = reference.matching(s.beside(reference.Kind, reference.Name))
	}
	if len(own) > 0 && reference.Name != "" {
		return own
	}
	want := wanted{s.To.Destination, reference}
	found := s.walker.index.deployed(want)
	mayBeMore := len(found) == 0 || reference.Name == ""
	if mayBeMore && !s.walker.index.givenUp[want] {
		s.misses = append(s.misses, want)
	}
	if len(found) == 0 {
		return own
	}
	return found
}

// Written returns the objects as plain files hold them, wherever they are deployed.
func (s *Step) Written(reference Reference) []document.Document {
	return s.walker.written(s.Session, reference)
}

func (w *walker) written(s *render.Session, reference Reference) []document.Document {
	files := w.Referred[reference.Kind]
	search := func(s *render.Session) (docs []document.Document) {
		for _, file := range files {
			if bytes.Contains(s.Text(file), []byte(reference.Name)) {
				docs = append(docs, s.Parse(file).Docs...)
			}
		}
		return render.Among(docs)(reference.Kind, reference.Name)
	}
	key := "written " + reference.Kind + " " + reference.Name
	return reference.matching(render.Once(s, key, func(s *render.Session) []document.Document {
		return render.Kept(s, s.KeyOf([]any{key, files}), search)
	}))
}

// Lookup returns the object that a deployer names: the one that is deployed with it, or else the only one in a file
// that nothing deploys and that belongs to no other cluster.
func (s *Step) Lookup(deployer document.Document, reference Reference) (document.Document, bool) {
	if deployed := s.Deployed(reference); len(deployed) > 0 {
		return deployed[0], true
	}
	isNear := func(doc document.Document) bool { return path.Dir(doc.File()) == path.Dir(deployer.File()) }
	loose := slices.DeleteFunc(slices.Clone(s.Written(reference)), func(doc document.Document) bool {
		if s.edge == nil && isNear(doc) { // nothing deploys the deployer, so its folder is all there is to go by
			return false
		}
		return s.walker.handled(doc.File()) || s.isElsewhere(doc.File())
	})
	near := slices.IndexFunc(loose, isNear)
	switch {
	case near >= 0:
		return loose[near], true
	case len(loose) == 1:
		return loose[0], true
	}
	return document.Document{}, false
}

// IsOnlyForOtherClusters reports whether the repository keeps an object, and only in the folders of other clusters.
// It then does not exist in this one, where an object that is in no file at all may have been made by hand.
func (s *Step) IsOnlyForOtherClusters(reference Reference) bool {
	written := s.Written(reference)
	inOtherCluster := func(doc document.Document) bool { return s.isInOtherCluster(doc.File()) }
	return reference.Name != "" && s.To.IsCluster && len(written) > 0 && list.All(written, inOtherCluster)
}

// isElsewhere reports whether a file, by its shown name, may be meant for another cluster: it lies in the folder of
// one, or outside the folder of this one.
func (s *Step) isElsewhere(file string) bool {
	own := s.To.Name
	if s.To.Kind == Folder && source.Under(file, own) {
		return false
	}
	return s.To.IsCluster || s.isInOtherCluster(file)
}

func (s *Step) isInOtherCluster(file string) bool {
	s.Tree.MarkVolatile()
	own := s.To.Name
	return slices.ContainsFunc(s.walker.Graph.Clusters(), func(other Destination) bool {
		return other.Kind == Folder && source.Under(file, other.Name) && !source.Under(own, other.Name)
	})
}

// PlainDeployers returns the deployers as plain files hold them.
func (s *Step) PlainDeployers() []document.Document {
	s.Tree.MarkVolatile()
	return s.walker.Deployers
}

// FetchedPath is that of the session, but wants nothing while the deployer waits, as its source may yet turn out to be
// another.
func (s *Step) FetchedPath(ref render.Ref, name string) string {
	if len(s.misses) > 0 {
		return ""
	}
	return s.Session.FetchedPath(ref, name)
}
