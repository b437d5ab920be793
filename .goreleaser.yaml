version: 2
project_name: taintlint
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/taintlint/taintlint/lint/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - files: [README.md, docs, rules/*.md, schema, examples/snapshot]
    format_overrides:
      - {goos: windows, formats: [zip]}
