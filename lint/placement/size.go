package placement

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// sizeFilter tests whether an empty node of the pool holds the pod. It has no key, since nearly every
// workload would have one of its own: a Table judges without it, and then asks each pool's room.
var sizeFilter = filter{judge: (*Pod).judgeSize, key: func(*keyBuffer, *model.Workload) {}, poolKey: sizeKey}

func sizeKey(key *keyBuffer, pool *model.Pool, _ interest) {
	if !isSized(pool) {
		return
	}
	if !pool.IsNode() || len(pool.Size.Machines) != 1 {
		*key = fmt.Appendf(*key, "%p", pool) // only Nodes are many
		return
	}
	*key = fmt.Append(*key, *pool.Size.Machines[0], pool.Size.Listed, ceilings(&pool.Size), startedByKarpenter(pool))
}

// hasOverhead holds for a pod from a cluster, whose request includes it already.
func hasOverhead(w *model.Workload) bool {
	return slices.ContainsFunc(w.Containers, func(c model.Container) bool { return c.Role == model.Overhead })
}

// admitNeeds returns the pod's request with its RuntimeClass's overhead.
func admitNeeds(w *model.Workload, cluster *model.Cluster) []model.Need {
	class := cluster.RuntimeClasses[w.RuntimeClass.Text]
	if class == nil || w.RuntimeClass.Empty() || hasOverhead(w) {
		return w.Needs
	}
	needs := slices.Clone(w.Needs)
	for _, added := range class.Overhead {
		sameResource := func(need model.Need) bool { return need.Resource == added.Resource }
		if at := slices.IndexFunc(needs, sameResource); at >= 0 {
			needs[at].Amount += added.Amount
		} else {
			needs = append(needs, added)
		}
	}
	return needs
}

func (p *Pod) judgeSize(pool *model.Pool, record func(Reason)) Result {
	if p.sizeless {
		return Result{}
	}
	if shortage := p.Shortage(pool, Daemons{}); shortage != nil {
		record(Reason{
			Verdict: Blocked, Shortage: shortage, PodSpan: shortage.Need.Written.Span, PoolSpan: shortage.Span,
			text: shortage.String(),
		})
		return Result{Verdict: Blocked}
	}
	if asks := len(p.needs) > 0 || p.workload.PartialRequests; asks && p.tellsSize {
		record(p.sizePassed(pool))
	}
	return Result{}
}

// sizePassed says that the pod is small enough, or why that was not judged.
func (p *Pod) sizePassed(pool *model.Pool) Reason {
	const notJudged = "size was not judged: "
	w := p.workload
	reason := Reason{PodSpan: w.Span, PoolSpan: cmp.Or(pool.Size.Span, pool.Span), NotJudged: true}
	switch {
	case !w.Resized.IsZero():
		reason.PodSpan = w.Resized
		reason.text = notJudged + "a VerticalPodAutoscaler or a mutating policy sets its requests"
	case !p.usable(pool).known():
		reason.text = notJudged + "the pool's machine types are not known"
	case w.PartialRequests || slices.ContainsFunc(p.needs, func(need model.Need) bool { return !need.Written.Known() }):
		reason.text = notJudged + "the files do not tell all of its requests"
	default:
		reason.NotJudged, reason.text = false, "its requests fit an empty node"
	}
	return reason
}

// mostPerNode returns how many of the pod one empty node of a pool holds at most, with the platform's
// default reservations.
func (p *Pod) mostPerNode(pool *model.Pool) (n int, known bool) {
	if !p.workload.Resized.IsZero() {
		return 0, false
	}
	needs, most := p.demand(load{}), unbounded
	if choice := p.usable(pool); choice.listed && choice.known() {
		most = 0
		for _, machine := range choice.machines() {
			count := unbounded
			for _, need := range needs {
				// Sharing multiplies GPUs, and a network plug-in's settings the pod slots.
				has := boundOf(&pool.Size, machine, need.Resource)
				isFirm := machine.Exact || has.most != unbounded
				if has.usual != unbounded && isFirm {
					count = min(count, has.usual/need.Amount)
				}
			}
			most = max(most, count)
		}
	}
	for _, ceiling := range ceilings(&pool.Size) {
		if asked := amountIn(needs, ceiling.Resource); asked > 0 && !IsExtendedResource(ceiling.Resource) {
			most = min(most, ceiling.Amount/asked)
		}
	}
	if most == unbounded {
		return 0, false
	}
	return int(min(most, math.MaxInt32)), true
}

// demand returns all that one node must have for the pod and some DaemonSets' pods, devices first.
func (p *Pod) demand(beside load) []model.Need {
	needs := slices.Grow(list.Filter(p.needs, isUncommon), len(commonResources))
	for i, resource := range commonResources {
		need := model.Need{Resource: resource}
		if at := slices.IndexFunc(p.needs, func(n model.Need) bool { return n.Resource == resource }); at >= 0 {
			need = p.needs[at]
		}
		if resource == podSlots {
			need.Amount = model.Whole
		}
		if need.Amount > 0 {
			need.Amount += beside[i]
			needs = append(needs, need)
		}
	}
	return needs
}

func amountIn(needs []model.Need, resource string) model.Amount {
	for i := range needs {
		if needs[i].Resource == resource {
			return needs[i].Amount
		}
	}
	return 0
}
