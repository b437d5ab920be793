package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file answers what only a cluster of this moment can tell.

func (o *Observation) addClaim(claim *corev1.PersistentVolumeClaim) {
	o.claims[reference{Namespace: claim.Namespace, Name: claim.Name}] = claim.Status.Phase
}

func (o *Observation) addBudget(budget *policyv1.PodDisruptionBudget) {
	o.budgets = append(o.budgets, budget)
}

func (o *Observation) sortedPods(keep func(*pod) bool) []*pod {
	found := list.Filter(slices.Collect(maps.Values(o.pods)), keep)
	slices.SortFunc(found, func(a, b *pod) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.name, b.name))
	})
	return found
}

// Pending says why a pod has no node.
type Pending struct {
	Pod string `json:"pod"`
	// Others counts the other pods of its owner that have none either.
	Others int `json:"others"`
	// Message is the scheduler's own, if it has given one.
	Message string   `json:"message"`
	Causes  []string `json:"causes"`
}

// Pending explains the first pod without a node that an object is or owns. It returns nil if there is none.
func (o *Observation) Pending(object model.Object) *Pending {
	isMeant := func(each reference) bool {
		return each == reference{object.Kind, cmp.Or(object.Namespace, each.Namespace), object.Name}
	}
	found := o.sortedPods(func(p *pod) bool { return p.waiting != nil && slices.ContainsFunc(o.chainOf(p), isMeant) })
	if len(found) == 0 {
		return nil
	}
	p := found[0]
	causes := o.causesOfPod(p)
	return &Pending{p.name, len(found) - 1, p.waiting.message, append(causes, o.causesOnNodes(p)...)}
}

// causesOfPod returns those that hold whatever the node.
func (o *Observation) causesOfPod(p *pod) (causes []string) {
	for _, gate := range p.waiting.gates {
		causes = append(causes, "its scheduling gate "+gate.Name+" keeps it from the scheduler")
	}
	if name := p.waiting.scheduler; name != "" && name != corev1.DefaultSchedulerName && p.waiting.message == "" {
		causes = append(causes, "its scheduler "+name+" has not looked at it, and may not be running")
	}
	wereListed := !o.isDump && !slices.Contains(o.Unlisted, "persistentvolumeclaims")
	areClaimsKnown := wereListed || len(o.claims) > 0
	for _, claim := range p.claims {
		switch phase, exists := o.claims[reference{Namespace: p.Namespace, Name: claim}]; {
		case !exists && areClaimsKnown:
			causes = append(causes, "its claim "+claim+" does not exist")
		case exists && phase != corev1.ClaimBound:
			causes = append(causes, "its claim "+claim+" is not bound to a volume yet")
		}
	}
	return causes
}

// causesOnNodes says, for each pool, what stands in the way on its nodes.
func (o *Observation) causesOnNodes(p *pod) []string {
	type cause struct {
		pool string
		obstacle
	}
	_, poolOf := o.grouped(nil)
	all := list.Map(list.Values(o.nodes), func(n node) *corev1.Node { return n.Node })
	s := o.newScheduler(all, func(*pod) bool { return true })
	filter, nodesOf, order := s.filter(p), map[cause][]*liveNode{}, []cause(nil)
	for _, n := range s.nodes {
		found := cause{obstacle: filter(n)}
		if pool := poolOf[n.Name]; pool != nil && !pool.IsNode() {
			found.pool = pool.Name
		}
		if nodesOf[found] == nil {
			order = append(order, found)
		}
		nodesOf[found] = append(nodesOf[found], n)
	}
	return list.Map(order, func(each cause) string {
		nodes, text := nodesOf[each], cmp.Or(each.text, "nothing stands in its way just now")
		if name := each.lacks; name != "" {
			roomiest := slices.MaxFunc(nodes, func(a, b *liveNode) int { return cmp.Compare(a.free[name], b.free[name]) })
			text += fmt.Sprintf(": it asks for %s, and at most %s is free",
				p.Requests[name].Quantity(name), max(roomiest.free[name], 0).Quantity(name))
		}
		where := "node " + nodes[0].Name
		if len(nodes) > 1 {
			where = fmt.Sprintf("%d nodes", len(nodes))
		}
		if each.pool != "" {
			where += " of " + each.pool
		}
		return "on " + where + ", " + text
	})
}

// Displacement says what becomes of the pods that a change takes off their nodes.
type Displacement struct {
	// Pods counts those that a controller would start again elsewhere.
	Pods int `json:"pods"`
	// Homeless are those of them that fit no node that is running, by owner.
	Homeless []Homeless `json:"homeless"`
	Budgets  []Budget   `json:"budgets"`
}

// Homeless counts the pods of one owner that fit no other node.
type Homeless struct {
	Owner string `json:"owner"`
	Pods  int    `json:"pods"`
	// Why is the obstacle on the most nodes that it selects and tolerates, or else on the most of all.
	Why string `json:"why"`
}

// Budget is a PodDisruptionBudget that allows fewer of its pods to go than would.
type Budget struct {
	Name   string `json:"name"`
	Pods   int    `json:"pods"`
	Allows int    `json:"allows"`
}

// Displace tries a change. edit changes a copy of each node, and returns false for one that is removed.
// The result is nil if no pod has to go.
func (o *Observation) Displace(edit func(node *corev1.Node, pool string) (stays bool)) *Displacement {
	_, poolOf := o.grouped(nil)
	var nodes []*corev1.Node
	after := map[string]*corev1.Node{}
	for _, n := range list.Without(list.Values(o.nodes), node.isFargate) {
		if edited := n.DeepCopy(); edit(edited, poolOf[n.Name].Name) {
			nodes, after[n.Name] = append(nodes, edited), edited
		}
	}
	goes := func(p *pod) bool {
		if poolOf[p.node] == nil || p.Controller.Kind == "Node" {
			return false
		}
		if after[p.node] == nil {
			return true
		}
		return p.isEvictedFrom(after[p.node]) && !p.isEvictedFrom(o.nodes[p.node].Node)
	}
	moved := o.sortedPods(func(p *pod) bool { return goes(p) && p.Controller.Kind != "DaemonSet" })
	if len(moved) == 0 {
		return nil
	}
	result := &Displacement{Homeless: []Homeless{}, Budgets: o.budgetsOf(moved)}
	moved = list.Filter(moved, func(p *pod) bool { return p.Controller.Name != "" })
	result.Pods = len(moved)
	// The largest go first, which packs best.
	slices.SortStableFunc(moved, func(a, b *pod) int {
		byCPU := cmp.Compare(b.Requests["cpu"], a.Requests["cpu"])
		return cmp.Or(byCPU, cmp.Compare(b.Requests["memory"], a.Requests["memory"]))
	})
	s, homeless := o.newScheduler(nodes, func(p *pod) bool { return !goes(p) }), map[string]Homeless{}
	failed := map[*podSet]string{}
	for _, p := range moved {
		why := failed[p.podSet]
		if why == "" || len(p.claims) > 0 {
			why = s.schedule(p)
		}
		if failed[p.podSet] = why; why != "" {
			chain := o.chainOf(p)
			owner := chain[len(chain)-1].object().Title()
			homeless[owner] = Homeless{owner, homeless[owner].Pods + 1, why}
		}
	}
	result.Homeless = list.Values(homeless)
	return result
}

func (p *pod) isEvictedFrom(n *corev1.Node) bool {
	return slices.ContainsFunc(n.Spec.Taints, func(taint corev1.Taint) bool {
		toleration := p.toleration(taint)
		staysForGood := toleration != nil && toleration.TolerationSeconds == nil
		return taint.Effect == corev1.TaintEffectNoExecute && !staysForGood
	})
}

// schedule binds a pod to the next node that takes it, or else says why none does.
func (s *scheduler) schedule(p *pod) string {
	filter, counts := s.filter(p), map[string]int{}
	why := "there is no other node"
	for range s.nodes {
		n := s.nodes[s.next]
		found := filter(n)
		if found.text == "" {
			s.bind(p, n)
			return ""
		}
		// What a pod was never meant for says least.
		if found.isOfPool {
			counts[found.text] = 1
		} else {
			counts[found.text] += 2
		}
		if counts[found.text] > counts[why] {
			why = found.text
		}
		s.next = (s.next + 1) % len(s.nodes)
	}
	return why
}

func (o *Observation) budgetsOf(pods []*pod) []Budget {
	counts := map[string]map[*podSet]int{}
	for _, p := range pods {
		if counts[p.Namespace] == nil {
			counts[p.Namespace] = map[*podSet]int{}
		}
		counts[p.Namespace][p.podSet]++
	}
	budgets := []Budget{}
	for _, each := range o.budgets {
		budget := Budget{Name: each.Namespace + "/" + each.Name, Allows: int(each.Status.DisruptionsAllowed)}
		selector := selectorOf(each.Spec.Selector)
		for set, count := range counts[each.Namespace] {
			if selector.Matches(labels.Set(set.Labels)) {
				budget.Pods += count
			}
		}
		if budget.Pods > budget.Allows {
			budgets = append(budgets, budget)
		}
	}
	return budgets
}
