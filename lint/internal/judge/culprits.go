package judge

import (
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// suspects holds the numbers of some fixes by what each touches.
type suspects struct {
	// objects have no line, since fixes move lines. taints are by the line at which findings point.
	objects map[deployed][]int
	taints  map[position][]int
	folders map[string][]int
}

// Culprits returns a harm for each of some fixes, of those among an outcome's findings, that alone touches what is
// harmed: the object, or a taint in its way. Failing both, it is the one fix in the nearest folder that has any.
func (o Outcome) Culprits(harms []model.Harm, findings []model.Finding, fixes []int) map[int]model.Harm {
	s, culprits := o.suspects(findings, fixes), map[int]model.Harm{}
	for _, harm := range slices.Backward(harms) {
		near := slices.Clip(s.objects[deployedAs(harm.Object, nil)])
		for _, place := range harm.Related {
			near = append(near, s.taints[lineOf(place.Span)]...)
		}
		for folder := harm.File; len(near) == 0 && folder != path.Dir(folder); {
			folder = path.Dir(folder)
			near = s.folders[folder]
		}
		if len(near) > 0 && list.All(near, func(fix int) bool { return fix == near[0] }) {
			culprits[near[0]] = harm
		}
	}
	return culprits
}

func (o Outcome) suspects(findings []model.Finding, fixes []int) suspects {
	s, edited := suspects{map[deployed][]int{}, map[position][]int{}, map[string][]int{}}, map[position][]int{}
	for _, fix := range fixes {
		object := deployedAs(findings[fix].Object, nil)
		s.objects[object] = append(s.objects[object], fix)
		for _, edit := range findings[fix].Fix.Edits {
			at, folder := positionOf(edit.At.Span), path.Dir(edit.At.Span.File)
			edited[at], s.folders[folder] = append(edited[at], fix), append(s.folders[folder], fix)
		}
	}
	for _, written := range o[0].TaintLists {
		for _, taint := range written.Taints {
			line := lineOf(taint.Anchor())
			for _, field := range []model.Value{taint.Key, taint.Value, taint.Effect} {
				s.taints[line] = append(s.taints[line], edited[positionOf(field.Span)]...)
			}
		}
	}
	return s
}

func lineOf(span model.Span) position { return position{file: span.File, line: span.Line} }
