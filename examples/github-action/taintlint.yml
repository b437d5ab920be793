name: taintlint
on: pull_request
permissions:
  contents: read
jobs:
  taintlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: taintlint/taintlint@main # the repository that holds your copy
        with:
          base: ${{ github.event.pull_request.base.sha }}
