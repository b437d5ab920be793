#!/usr/bin/env bash
# Sets the output "key" to the cache key of this source, unless a taintlint is on PATH.
set -euo pipefail

if ! command -v taintlint >/dev/null; then
  cd "$GITHUB_ACTION_PATH"
  # git takes the paths on its input from the top of the repository, and the action may lie in a folder of one.
  sum=$(find go.mod go.sum main.go lint rules policies -type f -print0 | LC_ALL=C sort -z |
    xargs -0 git hash-object -- | git hash-object --stdin)
  echo "key=taintlint-$RUNNER_OS-$RUNNER_ARCH-$sum" >>"$GITHUB_OUTPUT"
fi
