package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

// blameSelector points at the entry that rules out the most pools, and reports whether it looks like a typo.
func (p *workloadPass) blameSelector(finding *model.Finding) bool {
	pod, perPool := placement.Admit(p.workload, p.cluster), make([][]placement.Reason, len(p.cluster.Pools))
	for i := range perPool {
		perPool[i] = p.blockedOn(pod, i).reasons
	}
	counts := map[model.Span]int{}
	var culprit placement.Reason
	for _, reason := range slices.Concat(perPool...) {
		if reason.Taint == nil && reason.Volume == nil && !reason.PodSpan.IsZero() {
			counts[reason.PodSpan]++
			if counts[reason.PodSpan] > counts[culprit.PodSpan] {
				culprit = reason
			}
		}
	}
	finding.Related = p.otherObstacles(perPool, culprit)
	finding.Help = "select a pool that can have nodes"
	if culprit.PodSpan.IsZero() {
		return false
	}
	finding.Span, finding.Label = culprit.PodSpan, culprit.String()
	entry := culprit.Requirement
	if entry == nil {
		finding.Help = cmp.Or(culprit.Help, finding.Help)
		return false
	}
	if counts[culprit.PodSpan] < len(p.cluster.Pools) {
		finding.Label = "no usable pool has " + placement.Describe(entry) + " and all else that it selects"
		finding.Help = "remove a selector entry, or add a pool that meets them all"
		return false
	}
	finding.Label = "no pool has " + placement.Describe(entry)
	key := platform.CurrentKey(entry.Key.Text)
	selectsPlatform := key == "kubernetes.io/os" || key == "kubernetes.io/arch"
	if p.workload.PerNode && selectsPlatform {
		finding.Doubts = append(finding.Doubts, mayBeIntended("charts ship one DaemonSet for each platform"))
	}
	if meant, misspelled := misspelledValue(*entry); misspelled {
		p.suggestLabel(finding, entry)
		finding.Help = fmt.Sprintf("change the value to %q", meant)
		return true
	}
	if doubt := p.poolNames.DoubtOfAbsence(p.workload, p.cluster); doubt != nil && p.merelyLacks(entry) {
		doubt.Why = "no pool has a label like " + entry.Key.Text + ", but " + doubt.Why
		finding.Doubts = append(finding.Doubts, *doubt)
	}
	return p.suggestLabel(finding, entry)
}

// merelyLacks reports whether nothing but its absence speaks against the key of an entry.
func (p *workloadPass) merelyLacks(entry *model.Requirement) bool {
	somePoolHas := p.anyLabel(entry.Key.Text, func(model.Label) bool { return true })
	return !somePoolHas && !platform.SetAtRunTime(entry.Key.Text) && len(p.keysNear(entry)) == 0
}

// keysNear returns the pools' keys of which an entry's is a typo, or which it asks for under another prefix.
func (p *workloadPass) keysNear(entry *model.Requirement) []string {
	var keys []string
	typos := map[string]bool{} // pools share most of their keys
	for _, pool := range p.cluster.Pools {
		for key, label := range pool.Labels {
			if label.State != model.LabelListed {
				continue
			}
			if _, compared := typos[key]; !compared {
				typos[key] = spelling.Typo(key, entry.Key.Text)
			}
			has := func(value model.Value) bool { return slices.Contains(label.Values, value.Text) }
			wouldMatch := len(entry.Values) == 0 || slices.ContainsFunc(entry.Values, has)
			hasOtherPrefix := wouldMatch && sameNameElsewhere(key, entry.Key.Text)
			if typos[key] || hasOtherPrefix {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// otherObstacles lists what keeps the workload from the pools that the culprit does not explain.
func (p *workloadPass) otherObstacles(perPool [][]placement.Reason, culprit placement.Reason) []model.Related {
	var related []model.Related
	for i, reasons := range perPool {
		isCulprit := func(r placement.Reason) bool { return r.PodSpan == culprit.PodSpan && !r.PodSpan.IsZero() }
		if !slices.ContainsFunc(reasons, isCulprit) {
			pool := p.cluster.Pools[i]
			at := reasons[0].PoolSpan
			if at.IsZero() {
				at = pool.Span
			}
			related = append(related, model.Related{Span: at, Message: pool.Title() + ": " + reasons[0].String()})
		}
	}
	return related
}

// suggestLabel says what the pools have instead, and reports whether the entry is a typo of that.
func (p *workloadPass) suggestLabel(finding *model.Finding, entry *model.Requirement) bool {
	var values []string
	keys := p.keysNear(entry)
	for _, pool := range p.cluster.Pools {
		if label := placement.LabelOf(pool, entry.Key.Text); len(label.Patterns) > 0 {
			finding.Related = append(finding.Related, model.Related{
				Span: label.Span, Message: pool.Title() + " has a value of the form " + someOf(label.Patterns),
			})
		}
		if label := placement.LabelOf(pool, entry.Key.Text); label.State == model.LabelListed {
			values = append(values, label.Values...)
			finding.Related = append(finding.Related, model.Related{
				Span:    label.Span,
				Message: fmt.Sprintf("%s has %s=%s", pool.Title(), entry.Key.Text, joinWords(label.Values, "or")),
			})
		}
	}
	finding.Help = "select a label that a pool has, or add this one to a pool"
	switch {
	case len(values) == 0 && len(keys) > 0:
		finding.Help = fmt.Sprintf("change the key to %q", slices.Min(keys))
		return spelling.Typo(slices.Min(keys), entry.Key.Text)
	case len(values) == 0 || !entry.Operator.Is("In"):
		return false
	}
	nearest, found := spelling.Nearest(entry.Values[0].Text, values)
	if found && p.misspellsValue(entry, nearest) {
		finding.Help = fmt.Sprintf("change the value to %q", nearest)
		return true
	}
	if found {
		values = slices.Insert(values, 0, nearest)
	}
	finding.Help = "select a value that a pool has: " + someOf(values)
	return false
}

// misspellsValue reports whether an entry's value is a typo of a known one. Machines have like names, so where there
// may be more of them, only the word that a hostname starts with counts.
func (p *workloadPass) misspellsValue(entry *model.Requirement, known string) bool {
	written := entry.Values[0].Text
	if entry.Key.Is(corev1.LabelHostname) && !p.cluster.Closed() {
		return spelling.Typo(firstWord.FindString(known), firstWord.FindString(written))
	}
	return spelling.Typo(known, written)
}

var firstWord = regexp.MustCompile(`^\pL*`)
