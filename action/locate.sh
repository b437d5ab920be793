#!/usr/bin/env bash
# Sets the output "key" to the cache key of this source, unless a taintlint is on PATH.
set -euo pipefail

if ! command -v taintlint >/dev/null; then
  cd "$GITHUB_ACTION_PATH"
  sum=$(find go.mod go.sum main.go lint rules policies -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
  echo "key=taintlint-$RUNNER_OS-$RUNNER_ARCH-$sum" >>"$GITHUB_OUTPUT"
fi
