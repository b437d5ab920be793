package config

import (
	"regexp"
	"testing"
)

var startsWithALine = regexp.MustCompile(`^config\.yaml:\d+`)

// FuzzParse holds that a config either loads, or is refused with its line.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"", "version: 2", "exclude: ['[']", "- a", "rules: {a: off, b: [c]}", "ignore: [{rule: a, object: Pod/b, reason: c}]",
		"clusters: [{name: a, pools: [b, {repo: c, rev: d}, {name: e, taints: ['f:g']}], releases: [{chart: h}], open: no}]",
		"policies: {reserved-pool: [{pool: a, namespaces: ['*']}]}\npolicyPaths: p\n---\nrules:",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := Parse("config.yaml", data, func(path string) string { return path })
		if err == nil && config == nil || err != nil && !startsWithALine.MatchString(err.Error()) {
			t.Errorf("got %v, %v", config, err)
		}
	})
}
