package cli_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestHabitsChangeNoFinding(t *testing.T) {
	t.Parallel()
	pool := func(name string, taints ...tree) tree {
		return pairs{{"name", word(name)}, {"labels", pairs{{"pool", word(name)}}}, {"taints", items(taints)}}
	}
	files := map[string]tree{
		".taintlint.yaml": pairs{{"rules", pairs{{"toleration-without-selector", word("warning")}}}},
		"mes nœuds/été.yaml": pairs{
			{"apiVersion", word("eksctl.io/v1alpha5")}, {"kind", word("ClusterConfig")}, {"metadata", pairs{{"name", word("prod")}}},
			{"managedNodeGroups", items{
				pairs{{"name", word("general")}},
				pool("gpu", toleration("key", "dedicated", "value", "gpu", "effect", "NoSchedule")),
				pool("spot", toleration("key", "spot", "value", "cheap", "effect", "NoExecute")),
			}},
		},
		"values.yaml": pairs{{"web", pairs{{"tolerations", items{toleration("operator", "exists")}}}}},
		"roams.yaml":  podWith("roams", pair{"tolerations", items{toleration("key", "dedicated", "operator", "Exists")}}),
	}
	for i, m := range mistakes {
		files[fmt.Sprintf("my apps/pod %d.yaml", i)] = m.pod(fmt.Sprint("pod-", i), m.broken)
	}
	told := func(habitsOf func(name string) habits) (texts []string) {
		dir := t.TempDir()
		for _, name := range slices.Sorted(maps.Keys(files)) {
			writeFile(t, dir, name, habitsOf(name).save(files[name]))
		}
		for _, f := range findingsIn(t, dir) {
			texts = append(texts, fmt.Sprintln(f.File, f.Severity, f.Rule, f.Message))
		}
		return slices.Sorted(slices.Values(texts))
	}
	clean := told(func(string) habits { return habits{FlowFrom: 99, Indent: 2, FinalNewline: true} })
	if len(clean) < len(mistakes)+2 {
		t.Fatalf("the clean files draw only %v", clean)
	}
	rapid.Check(t, func(r *rapid.T) {
		if got := told(func(name string) habits { return anyHabits.Draw(r, name) }); !slices.Equal(got, clean) {
			r.Fatalf("got\n%v\nwant\n%v", got, clean)
		}
	})
}

func TestOutputIsTheSameFromRunToRun(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, "testdata")
	for _, command := range []string{"check --verbose", "check --format sarif", "pools --format json", "matrix --format html"} {
		first := run(t, dir, "sh", "-c", "GOMAXPROCS=1 taintlint "+command)
		if second := run(t, dir, "sh", "-c", "GOMAXPROCS=8 taintlint "+command); first != second || first.code > 1 || len(first.stdout) < 1000 {
			t.Errorf("%s: exit %d and %d, %d and %d bytes: %s", command, first.code, second.code, len(first.stdout), len(second.stdout), second.stderr)
		}
	}
}
