package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const poolsToFixAgainst = `apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
  - {name: spot, labels: {pool: spot}, taints: ["spot=true:NoSchedule", "short-lived:NoExecute"]}
  - {name: control, taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]}
`

// mistake is a pod's selector and toleration, and the toleration as its fix leaves it. That is nil where the fix adds text.
type mistake struct {
	rule, pool     string
	broken, mended pairs
	unsafe         bool
}

var mistakes = []mistake{
	{"invalid-effect", "gpu", toleration("key", "dedicated", "value", "gpu", "effect", "NoSchedul"), toleration("key", "dedicated", "value", "gpu", "effect", "NoSchedule"), false},
	{"invalid-effect", "", toleration("effect", "NO_EXECUTE", "key", "short-lived"), toleration("effect", "NoExecute", "key", "short-lived"), false},
	{"invalid-operator", "gpu", toleration("key", "dedicated", "operator", "exists"), toleration("key", "dedicated", "operator", "Exists"), false},
	{"invalid-operator", "gpu", toleration("key", "dedicated", "operator", "Equals", "value", "gpu", "effect", "noschedule"),
		toleration("key", "dedicated", "operator", "Equal", "value", "gpu", "effect", "NoSchedule"), false},
	{"invalid-toleration", "", toleration("key", "spot", "value", "raw true"), toleration("key", "spot", "value", `raw "true"`), false},
	{"unschedulable-pod", "gpu", toleration("key", "dedicated", "value", "gpus"), toleration("key", "dedicated", "value", "gpu"), true},
	{"equal-without-value", "", toleration("key", "spot", "operator", "Equal"), toleration("key", "spot", "operator", "Exists"), true},
	{"equal-without-value", "gpu", toleration("key", "dedicated", "effect", "NoSchedule"), nil, true},
	{"deprecated-taint-key", "", toleration("key", "node-role.kubernetes.io/master", "operator", "Exists"),
		toleration("key", "node-role.kubernetes.io/control-plane", "operator", "Exists"), true},
	{"unschedulable-pod", "spot", nil, nil, true},
	{"unschedulable-pod", "spot", toleration("key", "dedicated", "operator", "Exists"), nil, true},
}

func (m mistake) pod(name string, tolerated pairs) tree {
	var spec []pair
	if tolerated != nil {
		spec = append(spec, pair{"tolerations", items{tolerated}})
	}
	if m.pool != "" {
		spec = append(spec, pair{"nodeSelector", pairs{{"pool", word(m.pool)}}})
	}
	return podWith(name, spec...)
}

// onlyAdds reports whether every byte of before is in after, in order.
func onlyAdds(before, after string) bool {
	for i := 0; i < len(after) && before != ""; i++ {
		if after[i] == before[0] {
			before = before[1:]
		}
	}
	return before == ""
}

func TestFixMendsAnyStyleOfFile(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		dir, styles, unsafe := t.TempDir(), make([]habits, len(mistakes)), rapid.Bool().Draw(r, "unsafe")
		name := func(i int) string { return fmt.Sprintf("pod-%d.yaml", i) }
		writeFile(t, dir, "pools.yaml", poolsToFixAgainst)
		for i, m := range mistakes {
			styles[i] = anyHabits.Draw(r, name(i))
			writeFile(t, dir, name(i), styles[i].save(m.pod(name(i), m.broken)))
			must(t, os.Chmod(filepath.Join(dir, name(i)), 0o751))
		}
		command := map[bool][]string{false: {"--fix"}, true: {"--fix", "--unsafe-fixes"}}[unsafe]
		before, after := findingsIn(t, dir), failing(findingsIn(t, dir, command...))
		fixed := make([]string, len(mistakes))
		for i, m := range mistakes {
			fixed[i] = readFile(t, dir, name(i))
			original, mends := styles[i].save(m.pod(name(i), m.broken)), unsafe || !m.unsafe
			info, err := os.Stat(filepath.Join(dir, name(i)))
			must(t, err)
			switch _, err := yaml.Parse(fixed[i]); {
			case !slices.ContainsFunc(before, func(f finding) bool { return f.File == name(i) && f.Rule == m.rule }):
				r.Fatalf("no %s in %q: %v", m.rule, original, before)
			case err != nil:
				r.Fatalf("%q does not parse: %v", fixed[i], err)
			case mends == slices.ContainsFunc(after, func(f finding) bool { return f.File == name(i) }):
				r.Fatalf("%q became %q, and draws %v", original, fixed[i], after)
			case !mends && fixed[i] != original, mends && m.mended == nil && !onlyAdds(original, fixed[i]),
				mends && m.mended != nil && fixed[i] != styles[i].save(m.pod(name(i), m.mended)):
				r.Fatalf("%q became %q", original, fixed[i])
			case info.Mode() != 0o751:
				r.Fatalf("the mode became %s", info.Mode())
			}
		}
		run(t, dir, "taintlint", command...)
		for i := range mistakes {
			if again := readFile(t, dir, name(i)); again != fixed[i] {
				r.Fatalf("a second run made %q of %q", again, fixed[i])
			}
		}
	})
}
