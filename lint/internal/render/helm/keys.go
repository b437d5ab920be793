package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// key is a path in a release's values.
type key []string

// String writes the key as --set takes it.
func (k key) String() string {
	return strings.Join(list.Map(k, func(step string) string { return strings.ReplaceAll(step, ".", `\.`) }), ".")
}

func (k key) with(steps ...string) key { return slices.Concat(k, steps) }

func (k key) last() string { return k[len(k)-1] }

func (k key) equal(other key) bool { return slices.Equal(k, other) }

// isUnder reports whether the key is that of a part, or lies within it.
func (k key) isUnder(part key) bool { return len(k) >= len(part) && part.equal(k[:len(part)]) }

// sets reports whether the key's name says that it holds a scheduling field of a pod.
func (k key) sets(field string) bool { return len(k) > 0 && sets(k.last(), field) }

func sets(name, field string) bool {
	if field == "tolerations" {
		return workloads.HoldsTolerations(name)
	}
	endsInField := strings.HasSuffix(name, strings.ToUpper(field[:1])+field[1:])
	isPrefixed := endsInField && !strings.Contains(strings.ToLower(name), "pod")
	return name == field || isPrefixed
}

// walkKeys visits each entry of some values, and goes below it if visit returns true.
func walkKeys(node *document.Node, above key, visit func(key, document.Field) bool) {
	for _, field := range node.Entries() {
		if here := above.with(field.Key.Text); visit(here, field) {
			walkKeys(field.Value, here, visit)
		}
	}
}

func keysIn(values *document.Node, above key, field string) (keys []key) {
	walkKeys(values, above, func(here key, _ document.Field) bool {
		if here.sets(field) {
			keys = append(keys, here)
		}
		return !isSchedulingKey(here.last())
	})
	return keys
}

// guessedKeys returns the field's key in each map that looks like the settings of a pod, for a chart that declares
// none.
func (rv releaseValues) guessedKeys(field string) []key {
	keys := []key{{field}}
	for _, each := range rv.dependencies {
		keys = append(keys, each.keys.with(field))
	}
	walkKeys(rv.values, nil, func(here key, entry document.Field) bool {
		if entry.Value.Field("accessModes") != nil { // a claim has resources too
			return false
		}
		isOfPod := func(name string) bool { return entry.Value.Field(name) != nil }
		podKeys := []string{
			"image", "resources", "replicas", "replicaCount", "nodeSelector", "affinity", "tolerations",
			"podAnnotations", "containers",
		}
		if slices.ContainsFunc(podKeys, isOfPod) {
			keys = append(keys, here.with(field))
		}
		return !isSchedulingKey(here.last())
	})
	return distinctKeys(keys)
}

func distinctKeys(keys []key) []key {
	slices.SortFunc(keys, slices.Compare)
	return slices.CompactFunc(keys, slices.Equal)
}

// prefixOf returns the keys of the subcharts that lead to an output.
func prefixOf(output string) (prefix key) {
	for steps := strings.Split(output, "/"); len(steps) > 2 && steps[0] == "charts"; steps = steps[2:] {
		prefix = append(prefix, steps[1])
	}
	return prefix
}

// narrowest prefers a key that is not global, and then a deeper one.
func narrowest(keys []key) key {
	depth := func(k key) int {
		if k[0] == "global" {
			return 0
		}
		return len(k)
	}
	return slices.MinFunc(keys, func(a, b key) int {
		return cmp.Or(cmp.Compare(depth(b), depth(a)), cmp.Compare(len(a.last()), len(b.last())), slices.Compare(a, b))
	})
}

// settingAt says where a key is, or would go, in the values that the user wrote.
func settingAt(k key, own *document.Node, where string) model.Setting {
	setting := model.Setting{Key: k.String(), Where: where}
	if where == "" && len(k) == 1 {
		setting.Where = "at the top of the values"
	}
	for i, step := range k {
		field := own.Field(step)
		if field == nil || field.Key.Span.IsZero() || source.IsRemote(field.Key.Span.File) {
			break
		}
		setting.At, setting.Written, own = field.Key.Span, i == len(k)-1, field.Value
	}
	return setting
}
