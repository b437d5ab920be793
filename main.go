// Command taintlint says what Kubernetes will do with a repository's pods.
package main

import (
	"os"
	"runtime/debug"

	"github.com/taintlint/taintlint/lint/cli"
)

// headroom is never touched, and so takes no memory. The collector counts it as live: it spares a small run most of its
// collections, and a large heap then need not be left to double.
var headroom []byte

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		headroom = make([]byte, 128<<20)
		debug.SetGCPercent(50)
	}
	os.Exit(cli.Main(os.Args))
}
