package policies

import (
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// maxMemory bounds what one evaluation, or one run of tests, holds.
const maxMemory = 512 << 20

var errMemory = errors.New("ran past the limit of 512 MiB of memory")

type stopKey struct{}

// limitMemory returns a context that ends with the cause errMemory once the heap in use has grown by maxMemory.
// Go counts no memory by goroutine, so it watches the process, which holds little more while policies run.
// Built-ins that are too quick for that, or that do not heed the context, are guarded in builtins.go.
func limitMemory(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	// Nearly every evaluation is over before the watch starts.
	watch := time.AfterFunc(watchInterval, func() { watchMemory(ctx, stop) })
	return context.WithValue(ctx, stopKey{}, stop), func(cause error) {
		watch.Stop()
		stop(cause)
	}
}

const watchInterval = 5 * time.Millisecond

func watchMemory(ctx context.Context, stop context.CancelCauseFunc) {
	const withGarbage, inUse = "/memory/classes/heap/objects:bytes", "/gc/heap/live:bytes"
	limit := heapBytes(withGarbage) + maxMemory
	// The watch does not wait for a collection, during which a growing buffer may double several times.
	var collecting atomic.Bool
	collect := func() {
		defer collecting.Store(false)
		runtime.GC()
		if heapBytes(inUse) > limit {
			stop(errMemory)
		}
	}
	for ; ctx.Err() == nil; time.Sleep(watchInterval) {
		switch size := heapBytes(withGarbage); {
		case size > 2*limit:
			stop(errMemory)
		case size > limit+maxMemory/4 && collecting.CompareAndSwap(false, true):
			go collect()
		}
	}
}

func heapBytes(metric string) uint64 {
	samples := []metrics.Sample{{Name: metric}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
