// Package memo keeps the results of reading and rendering, so that a run costs what has changed. One store serves a
// later run, both sides of a comparison, and the editor.
//
// Do runs a piece of work on a view of the tree, which records what it is asked. The result is kept under the digest of
// the work's arguments, and holds for any tree that gives the same answers. It is encrypted with the digest of both, which
// is never stored, so a result that no longer holds cannot even be opened.
//
// DoAsking is for work that also asks other work, as a deployer asks for a ConfigMap. It rests on the answers alone, and
// not on the many files behind them.
//
// A function in a result cannot be stored. What stands in for it does the work again when it is first called. If it takes
// only strings, its answers are kept with the result.
package memo

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/cache"
	"github.com/taintlint/taintlint/lint/internal/codec"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// Key is the digest of some arguments. Work with the zero Key is not kept.
type Key = cache.Key

// KeyOf returns the zero Key for arguments that hold a function, or for a part that is the zero Key.
func KeyOf[T any](arguments T, parts ...Key) Key {
	sum, isPlain := codec.Digest(arguments)
	key := Key(sum)
	for _, part := range parts {
		key = key.After(part)
	}
	if !isPlain || slices.Contains(parts, Key{}) {
		return Key{}
	}
	return key
}

// Scope is the part of a store for work with the same settings. A nil Scope keeps nothing.
type Scope struct {
	// Replay reports whether the notes of a result still hold, and then does what its work did beside giving the result.
	// It may be nil if the work makes no notes.
	Replay func(notes []string) bool

	store       *Store
	key         Key
	interrupted func() error
}

// Scope returns the scope for some settings. It is nil for a nil Store.
func (s *Store) Scope(ctx context.Context, tree *source.Tree, settings any) *Scope {
	if s == nil {
		return nil
	}
	return &Scope{store: s, key: KeyOf([]any{settings, tree.Submodules, tree.PathInRepository()}), interrupted: ctx.Err}
}

// Do returns what work gives. Work may depend only on the scope's settings, on the arguments in the key, and on the view.
// The caller may change the result.
func Do[T any](scope *Scope, tree *source.Tree, key Key, work func(view *source.Tree) T) T {
	return do(scope, tree, key, nil, work)
}

// fact is a question to other work, with the key of its answer.
type fact[Question any] struct {
	question Question
	answer   Key
}

// DoAsking is Do for work that also asks something of other work, and says so with Told. answer returns the key of what
// it would be told now.
func DoAsking[Question, T any](
	scope *Scope, tree *source.Tree, key Key, answer func(Question) Key, work func(view *source.Tree) T,
) T {
	holds := func(encoded string) bool {
		was, err := codec.Decode[fact[Question]]([]byte(encoded), nil)
		return err == nil && was.answer == answer(was.question)
	}
	return do(scope, tree, key, holds, work)
}

// Told records an answer that the work of a view has got.
func Told[Question any](view *source.Tree, question Question, answer Key) {
	data, _, _ := codec.Encode(fact[Question]{question, answer}) // it holds no interface
	view.NoteFact(string(data))
}

// do takes no holds for work that gives its own answers.
func do[T any](scope *Scope, tree *source.Tree, key Key, holds func(string) bool, work func(*source.Tree) T) T {
	if scope == nil {
		return work(tree)
	}
	if key = KeyOf(reflect.TypeFor[T]().String(), scope.key, key); key == (Key{}) {
		view := tree.Traced(source.Basis{})
		tree.RestOn(view)
		return work(view)
	}
	if kept := scope.find(key, tree, holds); kept != nil {
		kept.functions = sync.OnceValue(func() []reflect.Value {
			_, functions, _ := codec.Encode(work(kept.view)) // if it fails this time, it gives none
			return functions
		})
		if value, err := codec.Decode[T](kept.Value, kept.standIn); err == nil {
			tree.RestOn(kept.view)
			return value
		}
	}
	fresh := &result{scope: scope, key: key, view: tree.Traced(source.Basis{})}
	tree.RestOn(fresh.view)
	return keep(fresh, work(fresh.view))
}

// keep returns the value, with stand-ins for the functions whose answers are to be kept.
func keep[T any](r *result, value T) T {
	if r.view.IsVolatile() || r.scope.interrupted() != nil {
		return value
	}
	data, functions, err := codec.Encode(value)
	if err != nil {
		return value
	}
	r.Value, r.functions = data, func() []reflect.Value { return functions }
	r.scope.store.add(r)
	if slices.ContainsFunc(functions, func(f reflect.Value) bool { return takesStrings(f.Type()) }) {
		value, _ = codec.Decode[T](data, r.standIn) // it was just encoded
	}
	return value
}

// record is what is stored of a result.
type record struct {
	Value []byte
	// Notes and Facts are those of its basis.
	Notes, Facts []string
	// Answers holds what its functions gave, by their numbers and arguments.
	Answers map[string][]byte
}

// result is a record in use.
type result struct {
	scope *Scope
	key   Key
	view  *source.Tree
	// functions returns the real ones, which may cost the whole work.
	functions func() []reflect.Value

	// mutex guards the Answers.
	mutex sync.Mutex
	record
}

func takesStrings(function reflect.Type) bool {
	isOther := func(in reflect.Type) bool { return in.Kind() != reflect.String }
	return function.NumOut() == 1 && !slices.ContainsFunc(slices.Collect(function.Ins()), isOther)
}

var errChanged = errors.New("its files changed while they were read; run it again")

// standIn implements codec.Function.
func (r *result) standIn(number int, t reflect.Type) reflect.Value {
	call := func(arguments []reflect.Value) (out []reflect.Value) {
		if functions := r.functions(); number < len(functions) && functions[number].Type() == t {
			return functions[number].Call(arguments)
		}
		r.view.Fail(errChanged)
		for each := range t.Outs() {
			out = append(out, reflect.Zero(each))
		}
		return out
	}
	if !takesStrings(t) {
		return reflect.MakeFunc(t, call)
	}
	return reflect.MakeFunc(t, func(arguments []reflect.Value) []reflect.Value {
		question := strconv.Itoa(number)
		for _, each := range arguments {
			question += "\x00" + each.String()
		}
		if answer, err := codec.DecodeValue(r.answer(question), t.Out(0), nil); err == nil {
			return []reflect.Value{answer}
		}
		out := call(arguments)
		r.keepAnswer(question, out[0])
		return out
	})
}

func (r *result) answer(question string) []byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.Answers[question]
}

func (r *result) keepAnswer(question string, answer reflect.Value) {
	data, functions, err := codec.EncodeValue(answer)
	if err != nil || len(functions) > 0 || r.scope.interrupted() != nil {
		return
	}
	r.scope.store.add(r)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.Answers == nil {
		r.Answers = map[string][]byte{}
	}
	r.Answers[question] = data
}
