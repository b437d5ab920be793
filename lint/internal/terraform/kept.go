package terraform

import (
	"sync"

	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// This file lets an edit cost only the roots that read the edited file. The memo keeps what a folder tells other
// folders, and each evaluation.

func (f *files) through(view *source.Tree) *files { return &files{f.shared, tree{view, f.tree.copies}} }

// once is source.Once for work on the files.
func once[T any](f *files, table *sync.Map, key string, work func(*files) T) T {
	return source.Once(f.tree.Tree, table, key, func(view *source.Tree) T { return work(f.through(view)) })
}

// kept is memo.Do for work on the files, which may ask about other roots. arguments holds all else that it reads.
func kept[T any](f *files, arguments any, work func(*files) T) T {
	if f.stacks == nil {
		return work(f)
	}
	key := memo.KeyOf([]any{arguments, f.stacks.dirs})
	return memo.DoAsking(f.request.Memo, f.tree.Tree, key, f.keyOfAnswer, func(view *source.Tree) T {
		view.RestOn(f.stacks.view)
		return work(f.through(view))
	})
}

// question asks for the evaluations of the root in a folder, or else for the states with a key.
type question struct{ dir, stateKey string }

func (f *files) keyOfAnswer(q question) memo.Key {
	if q.dir != "" {
		return memo.KeyOf(f.whole.evaluationsOf(q.dir))
	}
	return memo.KeyOf(f.states()[q.stateKey])
}

func (f *files) askForEvaluations(dir string) []evaluation {
	memo.Told(f.tree.Tree, question{dir: dir}, f.keyOfAnswer(question{dir: dir}))
	return f.whole.evaluationsOf(dir)
}

func (f *files) askForStates(key string) []state {
	memo.Told(f.tree.Tree, question{stateKey: key}, f.keyOfAnswer(question{stateKey: key}))
	return f.states()[key]
}

// evaluateKept is evaluate. The blocks read further files through the caller's view.
func (f *files) evaluateKept(of evaluation, atOnce int) *Root {
	return kept(f, of, func(f *files) *Root { return f.evaluate(of, atOnce).readingThrough(nil) }).readingThrough(f)
}

func (r *Root) readingThrough(f *files) *Root {
	r.byType.Clear()
	for i := range r.Blocks {
		r.Blocks[i].dirs.files = f
	}
	return r
}
