name: CI
on:
  push: {branches: [main]}
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version: 1.26.x}
      - uses: mamba-org/setup-micromamba@v2
      - run: PATH="$(dirname "$MAMBA_EXE"):$PATH" .ci/run
  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with: {paths: examples/shop/mended}
      - id: broken
        uses: ./
        with: {paths: examples/shop/broken, fail-on: never}
      - run: test "$ERRORS" = 2
        env:
          ERRORS: ${{ steps.broken.outputs.errors }}
