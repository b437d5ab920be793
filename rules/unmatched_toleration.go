package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

const unmatchedName = "unmatched-toleration"

var unmatchedToleration = rule{
	name: unmatchedName, severity: model.Warning, needsPools: true, workload: checkUnmatchedToleration,
}

func checkUnmatchedToleration(p *workloadPass) {
	var matching map[keySpelling]bool
	for i := range p.workload.Tolerations {
		t := &p.workload.Tolerations[i]
		hasCurrentKey := t.Known() && !t.Key.Empty() && replacementKey(t.Key.Text) == ""
		if !p.whole() || !hasCurrentKey || p.mayMatch(t) || p.alreadyReported(tolerationTopic(i), model.Warning) {
			continue
		}
		if matching == nil {
			matching = p.matchingSpellings()
		}
		if !matching[spellingOf(t).twin()] {
			p.judgeUnmatched(i)
		}
	}
}

// managedKeys are set by Kubernetes and its add-ons, so they are in no pool spec.
// https://github.com/kubernetes/api/blob/v0.37.2/core/v1/well_known_taints.go
var managedKeys = []string{
	corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeMemoryPressure, corev1.TaintNodeDiskPressure,
	corev1.TaintNodePIDPressure, corev1.TaintNodeNetworkUnavailable, corev1.TaintNodeUnschedulable,
	"node.cloudprovider.kubernetes.io/uninitialized", criticalAddonsKey,
}

// misspelledManagedKey returns the managed key of which key is a typo, or "".
func misspelledManagedKey(key string) string {
	if slices.Contains(managedKeys, key) {
		return ""
	}
	for _, managed := range managedKeys {
		if spelling.Typo(managed, key) {
			return managed
		}
	}
	return ""
}

// misspelledDeviceKey returns the key of a device's taint of which key is a typo, or "".
// A pod that requests the device is often given the toleration, so its typo may do no harm.
func (p *workloadPass) misspelledDeviceKey(key string) string {
	for _, device := range deviceKeys {
		// Another first letter makes another device, as in nvidia.com/vgpu.
		start := device[:strings.IndexByte(device, '/')+2]
		if !strings.HasPrefix(key, start) || !spelling.Typo(device, key) {
			continue
		}
		w := p.workload
		alsoRight := slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool {
			return t.Key.Is(device) || t.Key.Empty()
		})
		knowsRequests := !w.UnknownKind && !w.PartialRequests
		requestsNeither := knowsRequests && w.Requests[device] == "" && w.Requests[key] == ""
		if !alsoRight && requestsNeither {
			return device
		}
	}
	return ""
}

func (p *workloadPass) mayMatch(t *model.Toleration) bool {
	matches := func(taint *model.Taint) bool { return placement.Tolerates(t, taint) != placement.No }
	if slices.ContainsFunc(p.scripted[t.Key.Text], matches) || p.matchesIn(t, p.cluster) {
		return true
	}
	if placement.TaintsNodesOutsidePools(p.cluster, t.Key.Text) {
		return true
	}
	// A taint with an unknown key counts only where the workload could go.
	for taint := range p.taintsWhere(maySelect) {
		if matches(taint.Taint) {
			return true
		}
	}
	return false
}

// keySpelling is a toleration's key and value. Charts write some twice, since some clouds allow no slash in a key.
type keySpelling struct {
	slashless, value string
	hasSlash         bool
}

func spellingOf(t *model.Toleration) keySpelling {
	return keySpelling{strings.ReplaceAll(t.Key.Text, "/", "_"), t.Value.Text, strings.Contains(t.Key.Text, "/")}
}

func (s keySpelling) twin() keySpelling {
	s.hasSlash = !s.hasSlash
	return s
}

// matchingSpellings returns the spellings of the workload's tolerations that match a taint.
func (p *workloadPass) matchingSpellings() map[keySpelling]bool {
	matching := map[keySpelling]bool{}
	for i := range p.workload.Tolerations {
		if t := &p.workload.Tolerations[i]; p.matchesIn(t, p.cluster) {
			matching[spellingOf(t)] = true
		}
	}
	return matching
}

// typoAnywhere returns the finding for a toleration that has a typo and matches no taint in any of an untied workload's
// clusters. If it matches one, the taint is the likelier mistake, and unused-pool reports that.
func (p *workloadPass) typoAnywhere(miss nearMiss) *model.Finding {
	t := miss.toleration
	needsNoFallback := !p.untied() || p.off(unmatchedName)
	if needsNoFallback || !miss.isTypo() || p.matchesIn(t, p.workload.Tie.Clusters...) {
		return nil
	}
	finding := &model.Finding{
		Rule: unmatchedName, Severity: model.Warning, Object: p.workload.Object, Subject: t.String(),
		Message: fmt.Sprintf("%s tolerates %s, which matches no taint", p.workload.Title(), t),
	}
	miss.pointAt(finding)
	finding.Cap(slices.Concat(placement.PoolDoubts(miss.taint.pool), p.doubts)...)
	return finding
}

// waitsForAgent reports a start-up taint that a toleration names or misspells, and so is probably meant to
// let its agent past.
func waitsForAgent(taint poolTaint, t *model.Toleration) bool {
	lifetime := platform.LifetimeOf(taint.Key.Text)
	named := taint.Key.Is(t.Key.Text) || spelling.Typo(taint.Key.Text, t.Key.Text)
	mayBeStartUp := lifetime == platform.StartUp || lifetime == platform.Lasting
	return named && mayBeStartUp
}

// matchesIn reports whether a toleration may match a taint in any of the clusters.
func (c *Checker) matchesIn(t *model.Toleration, clusters ...*model.Cluster) bool {
	for _, cluster := range clusters {
		index := c.pooled[cluster]
		for _, kind := range index.kindsFor(t) {
			if placement.Tolerates(t, index.kinds[kind][0].Taint) != placement.No {
				return true
			}
		}
	}
	return false
}

// isUnmet reports whether a toleration nearly matches a taint, and may be meant for it.
func (p *workloadPass) isUnmet(t *model.Toleration, taint poolTaint) bool {
	_, near := compare(t, taint)
	isPassing := taint.Transient && !waitsForAgent(taint, t)
	return near && !isPassing && !p.tolerates(taint.Taint)
}

// unmetTaints returns the first unmet taint of each kind on the pools that the workload selects, in their order.
func (p *workloadPass) unmetTaints(t *model.Toleration) (unmet []poolTaint) {
	index, seen := p.pooled[p.cluster], map[int]bool{}
	isUnmet := func(kind []poolTaint) bool { return p.isUnmet(t, kind[0]) }
	hasFewerKinds := len(index.kinds) < len(p.row().Candidates())
	if hasFewerKinds && !slices.ContainsFunc(index.kinds, isUnmet) {
		return nil
	}
	for taint := range p.taintsWhere(maySelect) {
		kind := index.kindOf[taint.Taint]
		if !seen[kind] && p.isUnmet(t, taint) {
			unmet = append(unmet, taint)
		}
		seen[kind] = true
	}
	return unmet
}

// unmetElsewhere is unmetTaints for the other pools.
func (p *workloadPass) unmetElsewhere(t *model.Toleration) (unmet []poolTaint) {
	isElsewhere := func(taint poolTaint) bool { return !maySelect(p.row().On(taint.index)) }
	index := p.pooled[p.cluster]
	for key, kinds := range index.kindsByKey {
		if _, isNear := keyDistance(t.Key.Text, key); !isNear {
			continue
		}
		for _, kind := range kinds {
			taints := index.kinds[kind]
			if !p.isUnmet(t, taints[0]) {
				continue
			}
			if at := slices.IndexFunc(taints, isElsewhere); at >= 0 {
				unmet = append(unmet, taints[at])
			}
		}
	}
	slices.SortFunc(unmet, poolTaint.compare)
	return unmet
}

// toleratesAnotherValue holds for one of a list of pools. An entry there that is like no value is left over from a pool
// that is gone, and was not meant for whichever pool the list lacks.
func (p *workloadPass) toleratesAnotherValue(t *model.Toleration) bool {
	return slices.ContainsFunc(p.workload.Tolerations, func(other model.Toleration) bool {
		return other.Key.Is(t.Key.Text) && p.matchesIn(&other, p.cluster)
	})
}

func (p *workloadPass) judgeUnmatched(index int) {
	t := &p.workload.Tolerations[index]
	finding := model.Finding{
		Message: fmt.Sprintf("%s tolerates %s, which matches no taint", p.workload.Title(), t),
		Span:    t.Anchor(), Subject: t.String(), Lack: true,
	}
	miss, near := p.nearestMissOf(p.unmetTaints(t), index)
	if !near {
		// A pool that is in no file explains a toleration better than one that the workload does not select.
		// Only its spelling is taken from such a pool.
		miss, near = p.nearestMissOf(p.unmetElsewhere(t), index)
		near = near && miss.isTypo()
		if near && !p.cluster.Closed() {
			finding.Doubts = append(finding.Doubts, mayHaveMorePools(p.cluster, model.Note))
		}
	}
	near = near && (miss.isTypo() || !p.toleratesAnotherValue(t))
	meant := cmp.Or(misspelledManagedKey(t.Key.Text), p.misspelledDeviceKey(t.Key.Text))
	switch {
	case near:
		miss.pointAt(&finding)
		finding.Fallback = p.typoAnywhere(miss)
		finding.Doubts = append(finding.Doubts, placement.PoolDoubts(miss.taint.pool)...)
	case meant != "":
		finding.Label, finding.Help = "nearly a well-known key", fmt.Sprintf("change the key to %q", meant)
	case len(p.cluster.Pools) == 0 || isSystemKey(t.Key.Text) || platform.LifetimeOf(t.Key.Text) != platform.Lasting:
		return
	default:
		finding.Help = "remove it, unless the taint is set somewhere that is not in these files"
		finding.Doubts = append(finding.Doubts, model.Doubt{
			Kind: doubtTaintedElsewhere, Why: "a command or a controller may set the taint", Allows: model.Note,
		})
	}
	p.reportOn(tolerationTopic(index), finding)
}
