package snapshot

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// nameLabels are those by which the selectors of a pod that is not running yet are likely to find others.
var nameLabels = []string{
	"app", "k8s-app", "component", "app.kubernetes.io/name", "app.kubernetes.io/instance", "app.kubernetes.io/component",
}

// revisionLabels change with each rollout or run.
var revisionLabels = []string{
	"pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash", "pod-template-generation",
	"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name",
}

// residents folds the pods into their top owners.
func (o *Observation) residents(poolOf map[string]*model.Pool, options Options) []resident {
	type ownedSet struct {
		top reference
		set *podSet
	}
	poolsOf, chains := map[ownedSet][]string{}, map[ownedSet][]reference{}
	for _, p := range o.pods {
		chain := o.chainOf(p)
		isNamed := slices.Contains(options.Apart, p.name)
		if isNamed {
			chain = chain[:1]
		}
		key, on := ownedSet{chain[len(chain)-1], p.podSet}, poolOf[p.node]
		isWaiting, isLasting := options.Waiting && p.node == "", on != nil && !o.isPassingPod(key.top, p)
		if !isNamed && !isWaiting && !isLasting {
			continue
		}
		chains[key] = chain
		if on != nil && !slices.Contains(poolsOf[key], on.Name) {
			poolsOf[key] = append(poolsOf[key], on.Name)
		}
	}
	var all []resident
	selected := o.selectedKeys()
	for key, chain := range chains {
		r := o.residentOf(key.set, chain)
		r.Pools = poolsOf[key]
		maps.DeleteFunc(r.Labels, func(key, _ string) bool { return !selected[key] })
		all = append(all, r)
	}
	return folded(all)
}

// isPassingPod holds for a one-off Job, a static pod, and a pod that is named after a node that will be replaced.
func (o *Observation) isPassingPod(top reference, p *pod) bool {
	hasNodesName := o.isPassing(p.node) && strings.Contains(top.Name, "-"+p.node)
	return top.Kind == "Job" || top.Kind == "Node" || hasNodesName
}

// folded makes one of the residents that have the same owner, and are scheduled alike.
func folded(all []resident) (result []resident) {
	texts := map[*resident][2]string{}
	sorted := make([]*resident, len(all))
	for i := range all {
		sorted[i] = &all[i]
		texts[&all[i]] = [2]string{asJSON(all[i].scheduling), asJSON([]any{all[i].NoTemplate, all[i]})}
	}
	slices.SortFunc(sorted, func(a, b *resident) int {
		first, second := texts[a], texts[b]
		return cmp.Or(a.compare(b.reference), slices.Compare(first[:], second[:]))
	})
	for i, r := range sorted {
		if i == 0 || r.reference != sorted[i-1].reference || texts[r][0] != texts[sorted[i-1]][0] {
			result = append(result, *r)
		}
		into := &result[len(result)-1]
		into.Pools = list.SortedSet(slices.Concat(into.Pools, r.Pools))
		maps.DeleteFunc(into.Labels, func(key, value string) bool { return r.Labels[key] != value })
		for name, text := range r.Requests {
			theirs, _ := requests.Parse(model.Literal(text))
			if ours, _ := requests.Parse(model.Literal(into.Requests[name])); theirs > ours {
				into.Requests[name] = text
			}
		}
	}
	return result
}

func (o *Observation) residentOf(set *podSet, chain []reference) resident {
	r := resident{
		reference: chain[len(chain)-1], Deployer: set.Deployer, PerNode: set.Controller.Kind == "DaemonSet",
		Labels: maps.Clone(set.Labels), Requests: map[string]string{}, scheduling: o.lasting(set.Scheduling),
	}
	for name, amount := range set.Requests {
		r.Requests[name] = amount.Quantity(name)
	}
	for _, each := range chain {
		if owner := o.owners[each]; owner != nil {
			r.Deployer = cmp.Or(owner.deployer, r.Deployer)
		}
	}
	// A manifest may differ from the cluster on purpose, so only the template in the cluster shows what admission adds.
	maker := o.owners[set.Controller]
	if r.NoTemplate = maker == nil || !maker.made(set); maker == nil {
		return r
	}
	template := o.lasting(maker.template)
	if r.PerNode {
		r.requireNodes(template.requiredNodes())
	}
	if !r.NoTemplate {
		r.Added = r.beyond(template).beyond(o.classScheduling(set.RuntimeClass))
	}
	return r
}

func (o *Observation) classScheduling(name string) (s scheduling) {
	class := o.objects[reference{Kind: "RuntimeClass", Name: name}]
	_ = json.Unmarshal([]byte(asJSON(class["scheduling"])), &s) // what cannot be read counts as added, which it is
	return s
}

// beyond returns the selector, tolerations and node affinity that other lacks.
func (s scheduling) beyond(other scheduling) (extra scheduling) {
	for key, value := range s.NodeSelector {
		if _, has := other.NodeSelector[key]; !has {
			if extra.NodeSelector == nil {
				extra.NodeSelector = map[string]string{}
			}
			extra.NodeSelector[key] = value
		}
	}
	extra.Tolerations = list.Without(s.Tolerations, func(t corev1.Toleration) bool {
		isSame := func(theirs corev1.Toleration) bool { return t.MatchToleration(&theirs) }
		return slices.ContainsFunc(other.Tolerations, isSame)
	})
	if other.requiredNodes() == nil {
		extra.requireNodes(s.requiredNodes())
	}
	return extra
}

// lasting leaves out what Kubernetes gives every pod, what names a node that will be replaced, and a rollout's hash.
func (o *Observation) lasting(from scheduling) (s scheduling) {
	s.NodeSelector, s.Affinity = maps.Clone(from.NodeSelector), *from.Affinity.DeepCopy()
	maps.DeleteFunc(s.NodeSelector, func(_, value string) bool { return o.isPassing(value) })
	s.Tolerations = list.Without(from.Tolerations, func(t corev1.Toleration) bool {
		return platform.LifetimeOf(t.Key) == platform.Condition
	})
	if o.namesPassingNode(s.requiredNodes()) {
		s.requireNodes(nil)
	}
	for _, spread := range from.Spread {
		s.Spread = append(s.Spread, *spread.DeepCopy())
	}
	for _, selector := range s.podSelectors() {
		selector.MatchExpressions = list.Without(selector.MatchExpressions, func(r metav1.LabelSelectorRequirement) bool {
			return slices.Contains(revisionLabels, r.Key)
		})
	}
	return s
}

func (s *scheduling) podSelectors() (selectors []*metav1.LabelSelector) {
	for _, term := range slices.Concat(s.podTerms()) {
		selectors = append(selectors, term.LabelSelector)
	}
	for _, spread := range s.Spread {
		selectors = append(selectors, spread.LabelSelector)
	}
	return list.Filter(selectors, func(selector *metav1.LabelSelector) bool { return selector != nil })
}

// selectedKeys returns the keys of the labels that selectors use.
func (o *Observation) selectedKeys() map[string]bool {
	keys := slices.Clone(nameLabels)
	for _, set := range o.podSets {
		for _, selector := range set.Scheduling.podSelectors() {
			keys = slices.AppendSeq(keys, maps.Keys(selector.MatchLabels))
			for _, each := range selector.MatchExpressions {
				keys = append(keys, each.Key)
			}
		}
	}
	selected := map[string]bool{}
	for _, key := range keys {
		selected[key] = !slices.Contains(revisionLabels, key)
	}
	return selected
}

// rememberResidents keeps a workload that has no pod on a node just now, and its place on a group at zero.
func (o *Observation) rememberResidents(f, last *File, poolOf map[string]*model.Pool) {
	isAtZero, exists, now := map[string]bool{}, map[reference]bool{}, map[reference][]int{}
	for _, each := range f.Pools {
		isAtZero[each.Name] = true
	}
	for _, object := range list.Filter(f.Objects, isKarpenters) {
		isAtZero[referenceOf(object).Name] = true
	}
	for _, each := range poolOf {
		isAtZero[each.Name] = false
	}
	for _, p := range o.pods {
		chain := o.chainOf(p)
		exists[chain[len(chain)-1]] = true
	}
	for i, each := range f.Residents {
		now[each.reference] = append(now[each.reference], i)
	}
	for _, was := range last.Residents {
		isStillThere := exists[was.reference] || o.owners[was.reference] != nil
		if isStillThere && now[was.reference] == nil {
			f.Residents = append(f.Residents, was)
		}
		for _, i := range now[was.reference] {
			if r := &f.Residents[i]; asJSON(r.scheduling) == asJSON(was.scheduling) {
				idle := list.Filter(was.Pools, func(name string) bool { return isAtZero[name] })
				r.Pools = list.SortedSet(append(idle, r.Pools...))
			}
		}
	}
	f.Residents = folded(f.Residents)
}
