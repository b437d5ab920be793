package parallel

import "sync"

// Once does some work once for each key of a cache, however many goroutines ask for it.
func Once[T any](cache *sync.Map, key string, work func() T) T {
	once, _ := cache.LoadOrStore(key, sync.OnceValue(work))
	get, _ := once.(func() T)
	return get()
}
