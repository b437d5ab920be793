// Package heap sets up the memory of a process that allocates much and ends soon. The command imports it for that effect.
// It depends on little, so that it takes effect before the libraries start up.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// floor is how large the heap gets before it is collected. Most runs end below it.
	floor = 256 << 20
	// growth is by how many percent a larger heap may grow between two collections. It is Go's default.
	growth = 100
	// leastGoal is the heap that the runtime allows for each hundred percent of GOGC, however little is in use.
	// https://go.dev/doc/gc-guide#GOGC
	leastGoal = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pace()
	}
}

// pace sets when the next collection starts, and has itself called again after it.
func pace() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	inUse := int(max(live[0].Value.Uint64(), leastGoal)) //nolint:gosec // it is a size in memory
	debug.SetGCPercent(max(growth, floor/(inUse/100)-100))
	runtime.AddCleanup(new(*int), func(struct{}) { pace() }, struct{}{})
}
