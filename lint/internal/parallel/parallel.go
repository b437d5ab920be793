// Package parallel spreads work over all cores.
package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, in parallel, until the context ends. A panic in work is raised again in the caller.
func Each(ctx context.Context, count int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	var fault atomic.Pointer[string]
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if problem := recover(); problem != nil {
					fault.Store(new(fmt.Sprintf("%v\n%s", problem, debug.Stack())))
				}
			}()
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if fault.Load() != nil {
		panic(*fault.Load())
	}
}

// Guard turns a panic in do, or in the work that it spreads, into an error for the user.
func Guard(do func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%w; please report it: %v", ErrPanic, problem)
		}
	}()
	return do()
}

// ErrPanic is wrapped by the error of a panic.
var ErrPanic = errors.New("this is a fault in taintlint")

// Once returns the result of work, which runs only once for each key of the cache, however many goroutines ask.
func Once[K comparable, T any](cache *sync.Map, key K, work func() T) T {
	once, found := cache.Load(key)
	if !found {
		once, _ = cache.LoadOrStore(key, sync.OnceValue(work))
	}
	get, _ := once.(func() T)
	return get()
}

// Do runs some pieces of work side by side, and starts them in their order.
func Do(works ...func()) { Each(context.Background(), len(works), func(i int) { works[i]() }) }

// Map converts each item, in parallel.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	Each(context.Background(), len(items), func(i int) { converted[i] = convert(items[i]) })
	return converted
}
