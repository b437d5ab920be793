package source

import (
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/list"
)

// trace is what some work has rested on. The work may go on adding to it after it has returned, through a function in
// its result. A nil trace records nothing.
type trace struct {
	mutex sync.Mutex
	Basis
	// parts are the traces of the shared work whose results it took.
	parts []*trace
	// isVolatile is set if the work rests on more than it can record.
	isVolatile bool
}

// Basis is all that some work rests on, beside its arguments.
type Basis struct {
	Questions []Question
	// Notes tell of what is outside the tree, in the words of whoever made them.
	Notes []string
	// Facts are what it was told by other work.
	Facts []string
}

func (t *trace) change(edit func()) {
	if t != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		edit()
	}
}

func (t *trace) ask(about topic, name string) {
	question := Question{about, name}
	t.change(func() {
		if last := len(t.Questions) - 1; last < 0 || t.Questions[last] != question {
			t.Questions = append(t.Questions, question)
		}
	})
}

// Traced returns a view of the tree that records what it is asked, starting from a basis.
func (t *Tree) Traced(start Basis) *Tree {
	own := Basis{slices.Clip(start.Questions), slices.Clip(start.Notes), slices.Clip(start.Facts)}
	return &Tree{t.state, &trace{Basis: own}}
}

// Note adds a note to the view's basis.
func (t *Tree) Note(note string) {
	t.trace.change(func() { t.trace.Notes = append(t.trace.Notes, note) })
}

// NoteFact adds a fact to the view's basis.
func (t *Tree) NoteFact(fact string) {
	t.trace.change(func() { t.trace.Facts = append(t.trace.Facts, fact) })
}

// MarkVolatile says that the view's work rests on something that cannot be asked again, so that it has no basis.
func (t *Tree) MarkVolatile() { t.trace.change(func() { t.trace.isVolatile = true }) }

// IsVolatile reports whether MarkVolatile was called on this very view.
func (t *Tree) IsVolatile() (is bool) {
	t.trace.change(func() { is = t.trace.isVolatile })
	return is
}

// RestOn adds all that another view is asked, now or later, to this one's basis.
func (t *Tree) RestOn(other *Tree) {
	t.trace.change(func() { t.trace.parts = append(t.trace.parts, other.trace) })
}

// Basis returns what the view has been asked so far. It fails if the work is volatile, or a file has changed under it.
func (t *Tree) Basis() (all Basis, found bool) {
	met, asked := map[*trace]bool{}, map[Question]bool{}
	for pending := []*trace{t.trace}; len(pending) > 0; pending = pending[1:] {
		each := pending[0]
		if met[each] {
			continue
		}
		met[each] = true
		var own Basis
		isVolatile := true
		each.change(func() { own, isVolatile, pending = each.Basis, each.isVolatile, append(pending, each.parts...) })
		if isVolatile {
			return Basis{}, false
		}
		for _, question := range own.Questions {
			if question = t.harmless(question); !asked[question] && !IsRemote(question.name) {
				asked[question], all.Questions = true, append(all.Questions, question)
			}
		}
		all.Notes, all.Facts = append(all.Notes, own.Notes...), append(all.Facts, own.Facts...)
	}
	all.Notes, all.Facts = list.Distinct(all.Notes), list.Distinct(all.Facts)
	isImplied := func(q Question) bool { return q.about == presence && asked[Question{content, q.name}] }
	all.Questions = slices.DeleteFunc(all.Questions, isImplied)
	return all, !t.answers.hasChanged.Load()
}

// Once returns the result of work, which runs only once for each key of a table, however many goroutines ask. Work must
// read only through the view that it gets, so that all who ask rest on what it has read.
func Once[T any](t *Tree, table *sync.Map, key string, work func(view *Tree) T) T {
	type shared struct {
		view   *Tree
		result func() T
	}
	stored := parallel.Once(table, key, func() shared {
		view := t
		if t.trace != nil {
			view = t.Traced(Basis{})
		}
		return shared{view, sync.OnceValue(func() T { return work(view) })}
	})
	t.RestOn(stored.view)
	return stored.result()
}
