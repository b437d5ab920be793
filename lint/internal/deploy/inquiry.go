package deploy

import (
	"bytes"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// question is what a step may ask about the rest of the walk.
type question struct {
	about topic
	Reference
	// file is a shown name.
	file string
}

type topic uint8

const (
	aboutDeployed topic = iota
	aboutWritten
	aboutHandled
	aboutOtherCluster
)

// answer holds some objects, or else a yes or no. Of deployed objects, yes says that more may come.
type answer struct {
	objects
	yes bool
}

// objects are some that a reference names, with their key.
type objects struct {
	docs []document.Document
	key  memo.Key
}

// inquiry answers the questions of one step. It keeps to its answers, since the memo may do the step again when the
// walk has gone on.
type inquiry struct {
	walker *walker
	at     site
	given  map[question]answer
}

// ask also makes the step's outcome rest on the answer.
func (s *Step) ask(q question) answer {
	a := s.inquiry.answer(q)
	memo.Told(s.Tree, q, s.inquiry.keyOf(q))
	return a
}

func (in *inquiry) keyOf(q question) memo.Key {
	a := in.answer(q)
	if a.yes {
		return a.key.After(yes)
	}
	return a.key
}

var yes = memo.KeyOf(true)

func (in *inquiry) answer(q question) answer {
	a, isGiven := in.given[q]
	if isGiven {
		return a
	}
	switch q.about {
	case aboutDeployed:
		a = in.deployed(q.Reference)
	case aboutWritten:
		a.objects = in.walker.written(q.Reference)
	case aboutHandled:
		a.yes = in.walker.handled(q.file)
	case aboutOtherCluster:
		a.yes = slices.ContainsFunc(in.walker.Graph.Clusters(), func(other Destination) bool {
			return other.Kind == Folder && source.Under(q.file, other.Name) && !source.Under(in.at.To.Name, other.Name)
		})
	}
	if in.given == nil {
		in.given = map[question]answer{}
	}
	in.given[q] = a
	return a
}

func (in *inquiry) deployed(reference Reference) answer {
	var own objects
	if in.at.beside != nil {
		own = in.at.beside(reference)
	}
	if len(own.docs) > 0 && reference.Name != "" {
		return answer{objects: own}
	}
	want := wanted{in.at.To.Destination, reference}
	found := in.walker.deployed(want)
	mayBeMore := len(found.docs) == 0 || reference.Name == ""
	if len(found.docs) == 0 {
		found = own
	}
	return answer{found, mayBeMore && !in.walker.index.givenUp[want]}
}

// index holds the referred objects of each destination. It changes only between steps.
type index struct {
	finders map[Destination][]render.Finder
	// givenUp holds what no deployer waits for any longer.
	givenUp map[wanted]bool
	// searches holds one for each destination and number of its finders.
	searches sync.Map
}

// wanted is a reference in one destination.
type wanted struct {
	in Destination
	Reference
}

// search finds the objects that a reference names.
type search func(Reference) objects

// searchOf returns a search that asks a finder each thing once. A nil finder has nothing.
func (w *walker) searchOf(find render.Finder) search {
	if find == nil {
		return func(Reference) objects { return objects{} }
	}
	var inAnyNamespace, matching sync.Map
	return func(r Reference) objects {
		return parallel.Once(&matching, r, func() objects {
			docs := r.matching(parallel.Once(&inAnyNamespace, [2]string{r.Kind, r.Name}, func() []document.Document {
				return find(r.Kind, r.Name)
			}))
			if len(docs) == 0 {
				return objects{}
			}
			return objects{docs, w.Session.KeyOf(docs)}
		})
	}
}

func (w *walker) deployed(want wanted) objects {
	type stage struct {
		in      Destination
		finders int
	}
	finders := w.index.finders[want.in]
	return parallel.Once(&w.index.searches, stage{want.in, len(finders)}, func() search {
		return w.searchOf(func(kind, name string) []document.Document {
			return list.FlatMap(finders, func(find render.Finder) []document.Document { return find(kind, name) })
		})
	})(want.Reference)
}

// findWritten is the render.Finder of the plain files.
func (w *walker) findWritten(kind, name string) []document.Document {
	files := w.Referred[kind]
	return render.Kept(w.Session, w.Session.KeyOf([]any{kind, name, files}), func(s *render.Session) []document.Document {
		var docs []document.Document
		for _, file := range files {
			if bytes.Contains(s.Text(file), []byte(name)) {
				docs = append(docs, s.Parse(file).Docs...)
			}
		}
		return render.Among(docs)(kind, name)
	})
}
