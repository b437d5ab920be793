package rules

import (
	"github.com/taintlint/taintlint/lint/model"
)

// taintIndex holds the taints of one cluster.
// Many nodes carry the same few, so most questions are asked once for each kind.
type taintIndex struct {
	byKey map[string][]poolTaint
	// kinds holds the taints that differ only in where they are written.
	kinds      [][]poolTaint
	kindOf     map[*model.Taint]int
	kindsByKey map[string][]int
}

func newTaintIndex(cluster *model.Cluster) taintIndex {
	index := taintIndex{byKey: map[string][]poolTaint{}, kindOf: map[*model.Taint]int{}, kindsByKey: map[string][]int{}}
	numbers := map[model.Taint]int{}
	for taint := range taintsOf(cluster) {
		key, content := taint.Key.Text, withoutPositions(*taint.Taint)
		kind, seen := numbers[content]
		if !seen {
			kind = len(index.kinds)
			numbers[content] = kind
			index.kinds = append(index.kinds, nil)
			index.kindsByKey[key] = append(index.kindsByKey[key], kind)
		}
		index.byKey[key] = append(index.byKey[key], taint)
		index.kinds[kind] = append(index.kinds[kind], taint)
		index.kindOf[taint.Taint] = kind
	}
	return index
}

func withoutPositions(taint model.Taint) model.Taint {
	var none model.Span
	taint.Span, taint.Key.Span, taint.Value.Span, taint.Effect.Span = none, none, none, none
	return taint
}
