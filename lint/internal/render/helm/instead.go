package helm

import (
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/spelling"
)

// maxGuesses limits the renders that look for the key which was meant.
const maxGuesses = 6

// keysInstead returns the keys, nearest by name, at which an ignored value would have an effect.
func (r *rendering) keysInstead(v schedulingValue) []string {
	part := v.key[:len(v.key)-1]
	keys := r.keysFor(v.meant, part)
	if slices.Contains(affinityKinds, v.meant) {
		for _, each := range r.keysFor("affinity", part) {
			keys = append(keys, each.with(v.meant))
		}
	}
	byLikeness := map[int][]schedulingValue{}
	for _, each := range distinctKeys(keys) {
		score := likeness(part, each)
		byLikeness[score] = append(byLikeness[score], schedulingValue{v.Field, each, v.meant})
	}
	guesses := 0
	for _, score := range slices.Backward(slices.Sorted(maps.Keys(byLikeness))) {
		moved := list.Filter(byLikeness[score], func(each schedulingValue) bool {
			return !each.key.equal(v.key) && r.isLoaded(each.key) && r.isOn(each.key)
		})
		if len(moved) == 0 {
			continue
		}
		marked, _ := splitByMark(moved, r.prober.render(changed(moved)))
		if guesses++; len(marked) > 0 || guesses == maxGuesses {
			return list.Map(marked, func(each schedulingValue) string { return each.key.String() })
		}
	}
	return nil
}

// keysFor returns the keys that may set a field, for a part of the chart or any other.
func (r *rendering) keysFor(field string, part key) []key {
	keys := r.chart.declaredKeys(field)
	if len(keys) == 0 {
		keys = r.guessedKeys(field)
	}
	return slices.Concat(keys, keysIn(r.given, nil, field), []key{part.with(field), part.with("pod", field)})
}

// likeness is higher the more a key's path is like that of the part for which a value was written.
func likeness(part, k key) (score int) {
	steps := k[:len(k)-1]
	for depth, written := range part {
		best := 0
		for _, step := range steps {
			best = max(best, stepLikeness(written, step))
		}
		score += (10 + 2*depth) * best // a later step says more
	}
	for _, step := range steps {
		if !slices.ContainsFunc(part, func(written string) bool { return stepLikeness(written, step) > 0 }) {
			score--
		}
	}
	return score
}

var separators = strings.NewReplacer("-", "", "_", "")

func stepLikeness(a, b string) int {
	if a == b {
		return 3
	}
	if spelling.Typo(a, b) {
		return 2
	}
	a, b = separators.Replace(strings.ToLower(a)), separators.Replace(strings.ToLower(b))
	isPart := strings.Contains(a, b) || strings.Contains(b, a)
	if isPart && min(len(a), len(b)) >= len("web") {
		return 1
	}
	return 0
}
