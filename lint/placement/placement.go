// Package placement knows how Kubernetes matches pods with nodes. It judges selectors, required node affinity,
// taints, volumes, whether an empty node is large enough, and whether the pods that it must run beside can be there.
// A verdict is that of one pod, whatever else runs.
//
// Admit turns a workload into the Pod that the API server would store: with its RuntimeClass, the default tolerations
// and what admission adds. Pod.On then runs a list of filters (filter.go) on one pool, as the scheduler does on a node.
// The worst verdict of a filter is the result, and it is Unknown where a fact that matters cannot be read.
// Pod.Explain gives the same tests as reasons, and Pod.Doubts says what could make them come out otherwise.
//
// A Table remembers results. Each filter also writes a key of all that it reads, so that workloads with equal keys
// share a row, and pools with equal keys a result. A row holds only the pools that may have the labels which the
// workload selects (candidates.go). Table.Room counts how many replicas the pools can hold.
// Table.Overloads holds the requests of all workloads against them. Pods finds the pods that an affinity selects.
// Names tells which pools a workload is meant for, whether or not it fits them.
package placement

import (
	"sync"

	"github.com/taintlint/taintlint/lint/model"
)

// Verdict says whether a pod can land on a pool. A higher verdict overrides a lower one.
type Verdict uint8

// The verdicts.
const (
	// Fits means that no filter keeps it out.
	Fits Verdict = iota
	// Avoids means that it fits, but a PreferNoSchedule taint is not tolerated.
	Avoids
	// Unknown means that nothing known blocks it, but something that matters cannot be read.
	Unknown
	// Blocked means that it cannot land.
	Blocked
)

func (v Verdict) String() string { return [...]string{"fits", "avoids", "unknown", "blocked"}[v] }

// Lands reports whether the pod is known to be able to land.
func (v Verdict) Lands() bool { return v <= Avoids }

// Result is the judgement of one workload on one pool.
type Result struct {
	Verdict Verdict
	// Selector is the verdict by what the pod selects, with taints and size left aside.
	Selector Verdict
	// Evicts is set when a NoExecute taint removes a pod that is on the pool, EvictedAfter seconds later.
	Evicts       bool
	EvictedAfter int64
}

// Lands reports whether the pod is known to be able to land.
func (r Result) Lands() bool { return r.Verdict.Lands() }

// MayLand reports whether nothing known blocks the pod.
func (r Result) MayLand() bool { return r.Verdict != Blocked }

// Pod is a workload's pod as the API server admits it to one cluster.
type Pod struct {
	workload    *model.Workload
	cluster     *model.Cluster
	class       *model.RuntimeClass
	selector    selector
	tolerations []toleration
	volumes     []reach
	needs       []model.Need
	// partners is nil unless its workload has some.
	partners func() []partner
	// sizeless is set on a pod that stands for workloads of any size.
	sizeless bool
	// tellsSize is set when a size that is no obstacle gives a reason too.
	tellsSize bool
	// mayGainTolerations is set when the pod names a RuntimeClass that is not in the files.
	mayGainTolerations bool
	comparisons        bool
}

// Admit applies what Kubernetes adds to a workload's pods before they are scheduled.
func Admit(workload *model.Workload, cluster *model.Cluster) *Pod {
	pod := &Pod{workload: workload, cluster: cluster, comparisons: AllowsComparisons(cluster)}
	if name := workload.RuntimeClass; !name.Empty() {
		pod.class = cluster.RuntimeClasses[name.Text]
		pod.mayGainTolerations = pod.class == nil
	}
	pod.selector = compileSelector(workload, pod.class)
	pod.volumes = compileVolumes(workload)
	pod.tolerations = admitTolerations(workload, pod.class)
	pod.needs = admitNeeds(workload, cluster)
	if len(partnersOf(workload)) > 0 {
		pod.partners = sync.OnceValue(pod.placedPartners)
	}
	return pod
}

// On judges the pod on one pool.
func (p *Pod) On(pool *model.Pool) Result { return p.judge(pool, func(Reason) {}) }

// Explain returns every test that On makes, passed or not.
func (p *Pod) Explain(pool *model.Pool) []Reason {
	// the usual number, since they are large
	pod, reasons := *p, make([]Reason, 0, len(p.selector.alternatives)+len(pool.Taints)+1)
	pod.tellsSize = true
	pod.judge(pool, func(reason Reason) { reasons = append(reasons, reason) })
	return reasons
}

// Obstacles returns the tests that block the pod.
func (p *Pod) Obstacles(pool *model.Pool) (reasons []Reason) {
	p.judge(pool, func(reason Reason) {
		if reason.Verdict == Blocked {
			reasons = append(reasons, reason)
		}
	})
	return reasons
}
