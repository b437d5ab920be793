package deploy

import (
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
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

// Deployed returns the objects that go where the deployer itself goes, whatever deploys them.
// Those of its own source win.
//
// While more may come, the walk drops what the driver does with the answer, and has it follow the deployer again later.
// So a driver must change nothing but its step.
func (s *Step) Deployed(reference Reference) []document.Document {
	found := s.ask(question{about: aboutDeployed, Reference: reference})
	if found.yes {
		s.misses = append(s.misses, wanted{s.To.Destination, reference})
	}
	return found.docs
}

// Written returns the objects as plain files hold them, wherever they are deployed.
func (s *Step) Written(reference Reference) []document.Document {
	return s.ask(question{about: aboutWritten, Reference: reference}).docs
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
		return s.ask(question{about: aboutHandled, file: doc.File()}).yes || s.isElsewhere(doc.File())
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
	return s.ask(question{about: aboutOtherCluster, file: file}).yes
}

// Bootstrappers returns those of PlainDeployers that declare a root of the graph.
func (s *Step) Bootstrappers() []document.Document { return s.walker.bootstrappers }

// PlainDeployers returns the deployers as plain files hold them. The memo keeps no step that asks for them.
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
