// Command taintlint says what Kubernetes will do with a repository's pods.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/taintlint/taintlint/lint/cli"
)

func main() {
	// headroom is never touched, and so takes no memory. The collector counts it as live: it spares a small run most of
	// its collections, and a large heap then need not be left to double.
	var headroom []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		headroom = make([]byte, 128<<20)
		debug.SetGCPercent(50)
	}
	code := cli.Main(os.Args)
	runtime.KeepAlive(headroom)
	os.Exit(code)
}
