package rules

import (
	"slices"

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
	// kindsByText holds them by key and value. Those whose value is not known have none.
	kindsByText map[taintText][]int
}

type taintText struct {
	key, value string
	isKnown    bool
}

// kindsFor returns the kinds with a toleration's key, less some whose value it cannot match.
func (x taintIndex) kindsFor(t *model.Toleration) []int {
	comparesValue := t.Operator.Empty() || t.Operator.Is("Equal")
	if !comparesValue || !t.Known() {
		return x.kindsByKey[t.Key.Text]
	}
	same, unknown := taintText{t.Key.Text, t.Value.Text, true}, taintText{key: t.Key.Text}
	return append(slices.Clip(x.kindsByText[same]), x.kindsByText[unknown]...)
}

func newTaintIndex(cluster *model.Cluster) taintIndex {
	index := taintIndex{
		byKey: map[string][]poolTaint{}, kindOf: map[*model.Taint]int{},
		kindsByKey: map[string][]int{}, kindsByText: map[taintText][]int{},
	}
	numbers := map[model.Taint]int{}
	for taint := range taintsOf(cluster) {
		key, content := taint.Key.Text, withoutPositions(*taint.Taint)
		kind, seen := numbers[content]
		if !seen {
			kind = len(index.kinds)
			numbers[content] = kind
			index.kinds = append(index.kinds, nil)
			index.kindsByKey[key] = append(index.kindsByKey[key], kind)
			text := taintText{key: key}
			if taint.Value.Known() {
				text = taintText{key, taint.Value.Text, true}
			}
			index.kindsByText[text] = append(index.kindsByText[text], kind)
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
