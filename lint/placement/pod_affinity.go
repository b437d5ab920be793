package placement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// podAffinityFilter tests whether a pod that the required affinity asks for can be in a domain of the pool.
// What cannot be told changes no verdict. See satisfyPodAffinity in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/scheduler/framework/plugins/interpodaffinity/filtering.go
var podAffinityFilter = filter{
	judge: (*Pod).judgePodAffinity, key: podAffinityKey, poolKey: partnersPoolKey, selects: true,
}

// partnerFilters say where a partner may be. They leave out its size, which is in no key, and its own partners.
var partnerFilters = []filter{hasNodesFilter, nameFilter, selectorFilter, taintFilter, volumeFilter}

func partnersOf(w *model.Workload) []*model.Workload {
	if w.Spacing == nil {
		return nil
	}
	return w.Spacing.Partners
}

func podAffinityKey(key *keyBuffer, w *model.Workload) {
	for _, term := range w.RequiredAffinity() {
		key.values(term.TopologyKey)
	}
	for _, partner := range partnersOf(w) {
		for _, each := range partnerFilters {
			each.key(key, partner)
			*key = append(*key, 0xFE)
		}
	}
}

// partnersPoolKey adds to the other filters' keys, which have the labels that partners read too.
func partnersPoolKey(key *keyBuffer, pool *model.Pool, reads interest) {
	for _, name := range reads.domains {
		kind, _ := topologyOf(pool, name)
		*key = append(*key, byte(kind))
	}
}

// partner is a pod beside which another must run, with the pools where it may be.
type partner struct {
	*Pod
	pools []*model.Pool
}

func (p *Pod) mayRunOn(pool *model.Pool) bool {
	return !slices.ContainsFunc(partnerFilters, func(each filter) bool {
		return each.judge(p, pool, func(Reason) {}).Verdict == Blocked
	})
}

// placedPartners leaves none if one has nowhere to run, which is a mistake of its own.
func (p *Pod) placedPartners() (partners []partner) {
	for _, w := range partnersOf(p.workload) {
		pod := Admit(w, p.cluster)
		pools := list.Filter(p.cluster.Pools, pod.mayRunOn)
		if len(pools) == 0 {
			return nil
		}
		partners = append(partners, partner{pod, pools})
	}
	return partners
}

func (p *Pod) judgePodAffinity(pool *model.Pool, record func(Reason)) Result {
	if p.skipsScheduler() {
		return Result{}
	}
	for _, term := range p.workload.RequiredAffinity() {
		key := term.TopologyKey
		if label := LabelOf(pool, key.Text); label.State == model.LabelAbsent {
			record(Reason{
				Verdict: Blocked, Label: label, PodSpan: key.Span, PoolSpan: label.Span,
				Requirement: &model.Requirement{Key: key, Operator: model.Literal("Exists"), Span: key.Span},
			})
			return Result{Verdict: Blocked}
		}
		if p.partners != nil && len(p.partners()) > 0 && !p.mayJoinPartner(pool, key.Text) {
			record(p.awayFromPartners(pool, key))
			return Result{Verdict: Blocked}
		}
	}
	return Result{}
}

func (p *Pod) mayJoinPartner(pool *model.Pool, key string) bool {
	if key == hostnameKey {
		return slices.ContainsFunc(p.partners(), func(other partner) bool {
			return other.mayRunOn(pool) && selectOneNode(p.workload, other.workload, pool) != Blocked
		})
	}
	own, known := p.ValuesOn(pool, key)
	if !known || !p.cluster.Closed() {
		return true
	}
	isOwn := func(value string) bool { return slices.Contains(own, value) }
	return slices.ContainsFunc(p.partners(), func(other partner) bool {
		return slices.ContainsFunc(other.pools, func(theirs *model.Pool) bool {
			values, known := other.ValuesOn(theirs, key)
			mayHaveAny := !known && LabelOf(theirs, key).State != model.LabelAbsent
			return mayHaveAny || slices.ContainsFunc(values, isOwn)
		})
	})
}

func (p *Pod) awayFromPartners(pool *model.Pool, key model.Value) Reason {
	titles := list.Distinct(list.Map(partnersOf(p.workload), func(w *model.Workload) string { return w.Title() }))
	others := strings.Join(titles, " or ")
	return Reason{
		Verdict: Blocked, PodSpan: key.Span, PoolSpan: pool.Span,
		text:  fmt.Sprintf("must share its %s with a pod of %s, which cannot be there", key.Text, others),
		Help:  "let both use the same nodes, or make the affinity preferred",
		doubt: "a pod that is in no file may meet its affinity too",
	}
}
