package cli_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var wantComment = regexp.MustCompile(`# want(-in-file)?: (\w+) ([\w-]+)`)

func TestBasics(t *testing.T) {
	eachCase(t, "basics", func(t *testing.T, dir string) {
		left := findingsIn(t, dir)
		files, err := os.ReadDir(dir)
		must(t, err)
		for _, file := range files {
			for i, line := range strings.Split(readFile(t, dir, file.Name()), "\n") {
				for _, want := range wantComment.FindAllStringSubmatch(line, -1) {
					at := slices.IndexFunc(left, func(f finding) bool {
						return f.File == file.Name() && f.Severity == want[2] && f.Rule == want[3] && (want[1] != "" || f.Line == i+1)
					})
					if at < 0 {
						t.Errorf("%s:%d: missing %s", file.Name(), i+1, want[0])
					} else {
						left = slices.Delete(left, at, at+1)
					}
				}
			}
		}
		for _, f := range failing(left) {
			t.Errorf("unwanted: %+v", f)
		}
	})
}

type pool struct {
	Name     string
	Labels   map[string]string
	Taints   []string
	Complete *bool
}

// describes reports whether got is the pool that p expects. p lists only some of its labels.
func (p pool) describes(got pool) bool {
	labels := maps.Clone(got.Labels)
	maps.Copy(labels, p.Labels)
	return p.Name == got.Name && maps.Equal(labels, got.Labels) && (p.Complete == nil || *p.Complete == *got.Complete) &&
		slices.Equal(slices.Sorted(slices.Values(p.Taints)), slices.Sorted(slices.Values(got.Taints)))
}

func TestPoolFormats(t *testing.T) { eachCase(t, "pools", comparePools) }

func comparePools(t *testing.T, dir string) {
	var expected struct{ Pools []pool }
	must(t, json.Unmarshal([]byte(readFile(t, dir, "expected.json")), &expected))
	must(t, os.Remove(filepath.Join(dir, "expected.json")))
	left := ask[struct{ Pools []pool }](t, dir, "pools").Pools
	for _, want := range expected.Pools {
		if at := slices.IndexFunc(left, want.describes); at >= 0 {
			left = slices.Delete(left, at, at+1)
		} else {
			t.Errorf("missing: %+v", want)
		}
	}
	for _, got := range left {
		t.Errorf("unwanted: %+v", got)
	}
	for _, f := range findingsIn(t, dir) {
		if f.Severity == "error" {
			t.Errorf("an error in a valid spec: %+v", f)
		}
	}
}

// TestExamples holds that each example fails when broken and passes when mended.
func TestExamples(t *testing.T) {
	for name, rules := range map[string][]string{
		"shop":                   {"catch-all-toleration", "equal-without-value", "invalid-effect", "unschedulable-pod"},
		"staging-off-production": {"reserved-pool"},
		"gpu-only":               {"gpu-pool-without-gpu", "required-taint"},
		"blue-green":             {"required-pool", "reserved-pool"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, f := range failing(findingsIn(t, copyOf(t, project, "examples", name, "broken"))) {
				got = append(got, f.Rule)
			}
			if slices.Sort(got); !slices.Equal(got, rules) {
				t.Errorf("broken: got %v, want %v", got, rules)
			}
			if mended := run(t, copyOf(t, project, "examples", name, "mended"), "taintlint"); mended.code != 0 {
				t.Errorf("mended: %+v", mended)
			}
		})
	}
}
