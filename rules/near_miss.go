package rules

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// nearMiss is a toleration that was probably meant for a taint, and does not match it.
type nearMiss struct {
	toleration *model.Toleration
	index      int
	taint      poolTaint
	// differences is never empty.
	differences []difference
	// distance is lower for a likelier slip.
	distance int
	// unsure is set when the toleration may as well be meant for another taint.
	unsure bool
	// rivals are the values of the other taints that it misses by as much.
	rivals []string
}

// What each difference adds to the distance of a miss.
const (
	slipInValue  = 1
	slipInKey    = 2
	otherEffect  = 2
	otherValue   = 3
	otherPrefix  = 5
	farthestMiss = 5
)

// difference is a field of a toleration, and the taint's field that it should equal.
type difference struct {
	field       string
	have, wants model.Value
}

// compare reports whether a toleration nearly matches a taint.
func compare(toleration *model.Toleration, taint poolTaint) (nearMiss, bool) {
	miss := nearMiss{toleration: toleration, taint: taint}
	if !toleration.Known() || toleration.Key.Empty() || !taint.Known() {
		return miss, false
	}
	differs := func(field string, have, wants model.Value, distance int) {
		miss.differences = append(miss.differences, difference{field, have, wants})
		miss.distance += distance
	}
	distance, isNear := keyDistance(toleration.Key.Text, taint.Key.Text)
	if !isNear {
		return miss, false
	}
	if distance > 0 {
		differs("key", toleration.Key, taint.Key, distance)
	}
	comparesValue := toleration.Operator.Empty() || toleration.Operator.Is("Equal")
	if comparesValue && toleration.Value.Text != taint.Value.Text {
		distance := otherValue
		if spelling.Typo(toleration.Value.Text, taint.Value.Text) {
			distance = slipInValue
		}
		differs("value", toleration.Value, taint.Value, distance)
	}
	if effect := taint.Effect; !toleration.Effect.Empty() && toleration.Effect.Text != taint.KubernetesEffect() {
		effect.Text = taint.KubernetesEffect()
		differs("effect", toleration.Effect, effect, otherEffect)
	}
	return miss, len(miss.differences) > 0 && miss.distance <= farthestMiss
}

func keyDistance(ours, theirs string) (distance int, isNear bool) {
	switch {
	case ours == theirs:
		return 0, true
	case replacementKey(ours) == theirs || spelling.Typo(ours, theirs):
		return slipInKey, true
	}
	return otherPrefix, sameNameElsewhere(ours, theirs)
}

// isSlip reports a miss by a typo, an old key or the effect, which no other pool is likely to explain.
func (m nearMiss) isSlip() bool { return m.distance <= slipInKey }

// isTypo reports a miss that one slip of the hand explains.
func (m nearMiss) isTypo() bool { return len(m.differences) == 1 && m.differences[0].isTypo() }

func (d difference) isTypo() bool { return spelling.Typo(d.have.Text, d.wants.Text) }

// sameNameElsewhere reports keys that differ only in their prefix, or in having one.
func sameNameElsewhere(a, b string) bool {
	return a[strings.IndexByte(a, '/')+1:] == b[strings.IndexByte(b, '/')+1:]
}

// nearestMiss returns the closest pair of a taint and a toleration for which eligible holds.
func (p *workloadPass) nearestMiss(taints []poolTaint, eligible func(index int) bool) (nearMiss, bool) {
	var indexes []int
	for index := range p.workload.Tolerations {
		// A remote chart's toleration is no slip of the user's.
		if eligible(index) && !isRemote(p.workload.Tolerations[index].Span) {
			indexes = append(indexes, index)
		}
	}
	return p.nearestMissOf(taints, indexes...)
}

// nearestMissOf returns the closest pair of a taint and one of these tolerations.
func (p *workloadPass) nearestMissOf(taints []poolTaint, indexes ...int) (best nearMiss, found bool) {
	for _, index := range indexes {
		for _, taint := range taints {
			switch miss, near := compare(&p.workload.Tolerations[index], taint); {
			case !near:
			case !found || miss.distance < best.distance:
				best, best.index, found = miss, index, true
			case miss.distance == best.distance && index == best.index && taint.String() != best.taint.String():
				best.unsure, best.rivals = true, append(best.rivals, taint.Value.Text)
			}
		}
	}
	// Overlays share a base's tolerations, and another may need this one as it is.
	if found && len(p.workload.Entries)+len(p.workload.Tie.Candidates) > 1 {
		best.unsure = best.unsure || p.matchesIn(best.toleration, p.inventory.Clusters...)
	}
	return best, found
}

// idle reports whether a toleration matches no taint of the pools that the workload selects.
func (p *workloadPass) idle(index int) bool {
	toleration := &p.workload.Tolerations[index]
	if len(p.taintsWithKey(toleration.Key.Text)) == 0 {
		return true
	}
	for taint := range p.taintsWhere(maySelect) {
		if taint.Key.Text == toleration.Key.Text && placement.Tolerates(toleration, taint.Taint) != placement.No {
			return false
		}
	}
	return true
}

// pointAt moves a finding to the differing field, and says what to write there.
func (m nearMiss) pointAt(finding *model.Finding) {
	first := m.differences[0]
	finding.Span, finding.Label = first.have.Or(m.toleration.Key).Span, "tolerates "+m.toleration.String()
	var edits []string
	finding.Fix = unsafeFix()
	for _, each := range m.differences {
		finding.Fix.Edits = append(finding.Fix.Edits, setField(m.toleration, each.field, each.have, each.wants.Text))
		switch {
		case each.wants.Empty():
			edits = append(edits, "remove the "+each.field)
		case !each.have.Set():
			edits = append(edits, fmt.Sprintf("add %s: %q", each.field, each.wants.Text))
		default:
			edits = append(edits, fmt.Sprintf("change the %s to %q", each.field, each.wants.Text))
		}
	}
	finding.Help = joinWords(edits, "and")
	values := list.Distinct(append([]string{m.taint.Value.Text}, m.rivals...))
	if m.distance == otherValue && first.field == "value" && len(values) > 1 {
		finding.Help = "remove it if its pool is gone, or use a value that a taint has: " + someOf(values)
	}
	// The API server would refuse seconds with another effect.
	wouldBeRefused := m.toleration.Seconds.Set() && m.taint.KubernetesEffect() != model.NoExecute
	if m.unsure || wouldBeRefused {
		finding.Fix = model.Fix{}
	}
	// The pool's side comes first, at the field that differs.
	theirs := m.taint.related()
	others := finding.Related
	finding.Related = []model.Related{theirs}
	if !first.wants.Span.IsZero() {
		finding.Related[0].Span = first.wants.Span
	}
	for _, other := range others {
		if other != theirs {
			finding.Related = append(finding.Related, other)
		}
	}
}
