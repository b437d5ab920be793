// Command taintlint says what Kubernetes will do with a repository's pods.
package main

import (
	"os"

	"github.com/taintlint/taintlint/lint/cli"
	_ "github.com/taintlint/taintlint/lint/heap"
)

func main() { os.Exit(cli.Main(os.Args)) }
