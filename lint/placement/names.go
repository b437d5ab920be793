package placement

import (
	"cmp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Names tells which pools a workload names. A workload names a pool when it selects one of the pool's own labels,
// or tolerates one of its taints by key. How strictly that is taken depends on what is to follow from it:
//
//   - Best tells clusters apart. It forgives a typo, and passes over what any cluster may have.
//   - OnlyKnownPools proves that no other pool will do. It needs exact labels in every term, and ignores tolerations.
//   - Pod.Names says that a pod was meant for one pool, which it fits. Any exact match will do.
//
// Names remembers what it has read of each cluster, which must not change after that.
// The zero Names is ready for use, from several goroutines.
type Names struct {
	mutex        sync.Mutex
	vocabularies map[*model.Cluster]*vocabulary
	best         map[naming][]*model.Cluster
}

// naming is a question to Best.
type naming struct {
	scheduling string
	clusters   list.Identity[*model.Cluster]
}

// vocabularyOf needs the mutex, and so does its result.
func (n *Names) vocabularyOf(cluster *model.Cluster) *vocabulary {
	if n.vocabularies == nil {
		n.vocabularies, n.best = map[*model.Cluster]*vocabulary{}, map[naming][]*model.Cluster{}
	}
	if n.vocabularies[cluster] == nil {
		n.vocabularies[cluster] = newVocabulary(cluster)
	}
	return n.vocabularies[cluster]
}

// Best returns those of some clusters whose pools the workload names best. It is nil if the workload names none.
// Neither slice may be changed.
func (n *Names) Best(w *model.Workload, clusters []*model.Cluster) []*model.Cluster {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if len(clusters) < 2 { // the answer is quicker than its key
		return n.strongest(w, clusters)
	}
	var key keyBuffer
	key.setScheduling(w)
	key.flags(list.Map(w.Tolerations, isUsersOwn)...)
	question := naming{string(key), list.IdentityOf(clusters)}
	named, known := n.best[question]
	if !known {
		named = slices.Clip(n.strongest(w, clusters))
		n.best[question] = named
	}
	return named
}

func (n *Names) strongest(w *model.Workload, clusters []*model.Cluster) (named []*model.Cluster) {
	best := 1
	for _, cluster := range clusters {
		strength := n.vocabularyOf(cluster).strength(w)
		if strength > best {
			best, named = strength, nil
		}
		if strength == best {
			named = append(named, cluster)
		}
	}
	return named
}

var noClass model.RuntimeClass

// strength says how well a workload names the cluster. Each selected label counts for more than all tolerations,
// since a selector must be met and a toleration need not be.
func (v *vocabulary) strength(w *model.Workload) int {
	class := cmp.Or(v.cluster.RuntimeClasses[w.RuntimeClass.Text], &noClass)
	selected := v.selectedKeys(&w.Scheduling) + v.selectedKeys(&class.Scheduling)
	if !w.NodeName.Empty() && v.hasLabel(mention{key: corev1.LabelHostname, value: w.NodeName.Text}) {
		selected++
	}
	switch {
	case selected > 0:
		return 1 + selected
	case v.isTolerated(&w.Scheduling) || v.isTolerated(&class.Scheduling):
		return 1
	}
	return 0
}

// OnlyKnownPools reports whether the workload can use no pool but the cluster's known ones, since it insists on
// labels that they declare themselves, or on their Nodes.
func (n *Names) OnlyKnownPools(w *model.Workload, cluster *model.Cluster) bool {
	return n.OnlyKnownNodes(w, cluster) || n.insistsOn(w, cluster, ownLabels)
}

// OnlyKnownNodes reports whether the workload is bound to known Nodes by their names.
func (n *Names) OnlyKnownNodes(w *model.Workload, cluster *model.Cluster) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	nodes := n.vocabularyOf(cluster).nodes
	isKnown := func(name model.Value) bool { return name.Known() && nodes[name.Text] }
	if !w.NodeName.Empty() {
		return isKnown(w.NodeName)
	}
	byName := func(r model.Requirement) bool { return r.Operator.Is("In") && list.All(r.Values, isKnown) }
	isBound := func(term model.Term) bool { return slices.ContainsFunc(term.Fields, byName) }
	return len(w.Required) > 0 && list.All(w.Required, isBound)
}

// NeedsKnownPool is false for a workload that Fargate or a pool made on demand may take. Those can give it any label
// but the name of a known pool.
func (n *Names) NeedsKnownPool(w *model.Workload, cluster *model.Cluster) bool {
	return !NeedsNoPool(w, cluster) || n.insistsOn(w, cluster, poolNameLabels)
}

func (n *Names) insistsOn(w *model.Workload, cluster *model.Cluster, kind labelKind) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	v := n.vocabularyOf(cluster)
	return AlwaysSelects(w, func(r model.Requirement) bool {
		if !asksForLabel(&r) {
			return false
		}
		declared := v.valuesOf(r.Key.Text, kind)
		if r.Operator.Is("Exists") {
			return declared != nil && !platform.SetAtRunTime(r.Key.Text)
		}
		return list.All(r.Values, func(value model.Value) bool { return declared[value.Text] })
	})
}

// AlwaysSelects reports whether the workload has a wanted requirement, whichever of its affinity terms holds.
func AlwaysSelects(w *model.Workload, wanted func(model.Requirement) bool) bool {
	if slices.ContainsFunc(w.NodeSelector, wanted) || slices.ContainsFunc(w.AddedSelector(), wanted) {
		return true
	}
	hasWanted := func(term model.Term) bool { return slices.ContainsFunc(term.Expressions, wanted) }
	return len(w.Required) > 0 && list.All(w.Required, hasWanted)
}

// Names reports whether the pod names a pool that it fits.
func (p *Pod) Names(pool *model.Pool) bool {
	return slices.ContainsFunc(p.Explain(pool), func(reason Reason) bool {
		if reason.Requirement != nil {
			return reason.Label.Own && asksForLabel(reason.Requirement)
		}
		return reason.Toleration != nil && !reason.Toleration.Key.Empty()
	})
}

// SelectsByPoolName reports whether the pod selects on the label that holds a pool's name, with any value.
func (p *Pod) SelectsByPoolName() bool {
	byName := func(reason Reason) bool { return reason.Label.NamesPool && asksForLabel(reason.Requirement) }
	return slices.ContainsFunc(p.cluster.Pools, func(pool *model.Pool) bool {
		return slices.ContainsFunc(p.Explain(pool), byName)
	})
}

func asksForLabel(r *model.Requirement) bool { return r.Operator.Is("In") || r.Operator.Is("Exists") }

// DoubtOfAbsence says why a label that no pool has may still be on a node that the workload can use. Without such a
// doubt, a selector for that label fails the run, which is what it means that the workload is judged.
func (n *Names) DoubtOfAbsence(w *model.Workload, cluster *model.Cluster) *model.Doubt {
	doubt := &model.Doubt{Kind: model.DoubtNoEvidence, Allows: model.Note}
	onlyByDefault := w.Tie.Grade <= model.Hinted && w.Tie.Path == ""
	isLooseValues := w.Kind == "" && len(w.Entries) == 0 && onlyByDefault
	switch {
	case isLooseValues && !n.OnlyKnownPools(w, cluster):
		doubt.Why = "nothing is seen to deploy these values, so they may be for another cluster"
		doubt.Remedy = model.RemedyListWorkloads
	case !cluster.Closed() && !n.OnlyKnownPools(w, cluster):
		doubt.Why = "its cluster may have more pools: " + cluster.MorePools.Why
		doubt.Remedy = model.RemedyMorePools
	case cluster.LabelledByHand:
		doubt.Why = "its cluster's nodes may have been labelled by hand"
		doubt.Remedy = model.RemedySnapshot
	default:
		return nil
	}
	return doubt
}
