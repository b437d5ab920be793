package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// scheduler tests a pod on the nodes as they are now, with all that other pods take of them. Package placement judges
// a pod on an empty node.
type scheduler struct {
	*Observation
	nodes []*liveNode
	// placed holds the node of each pod that has one.
	placed map[*podSet][]*liveNode
	// byNamespace holds all sets, and avoiding those with an anti-affinity.
	byNamespace map[string][]*podSet
	avoiding    []*podSet
	// next is the node that is tried first.
	next int
}

type liveNode struct {
	*corev1.Node
	free  model.Resources
	ports []corev1.ContainerPort
}

// newScheduler takes the pods that stay, on the nodes that are given.
func (o *Observation) newScheduler(nodes []*corev1.Node, stays func(*pod) bool) *scheduler {
	s := &scheduler{Observation: o, placed: map[*podSet][]*liveNode{}, byNamespace: map[string][]*podSet{}}
	byName := map[string]*liveNode{}
	for _, each := range nodes {
		byName[each.Name] = &liveNode{Node: each, free: resourcesOf(each.Status.Allocatable)}
		s.nodes = append(s.nodes, byName[each.Name])
	}
	for _, set := range list.Values(o.podSets) {
		s.byNamespace[set.Namespace] = append(s.byNamespace[set.Namespace], set)
		if set.Scheduling.Affinity.PodAntiAffinity != nil {
			s.avoiding = append(s.avoiding, set)
		}
	}
	for _, p := range o.pods {
		if on := byName[p.node]; on != nil && stays(p) {
			s.bind(p, on)
		}
	}
	return s
}

func (p *pod) needs() model.Resources {
	needs := maps.Clone(p.Requests)
	needs[string(corev1.ResourcePods)] = model.Whole
	return needs
}

func (s *scheduler) bind(p *pod, on *liveNode) {
	for name, amount := range p.needs() {
		on.free[name] -= amount
	}
	on.ports, s.placed[p.podSet] = append(on.ports, p.HostPorts...), append(s.placed[p.podSet], on)
}

// obstacle is what keeps a pod off a node. The zero obstacle is none.
type obstacle struct {
	text string
	// lacks names the resource that other pods have taken, if that is it.
	lacks string
	// isOfPool is set for the selector and for taints.
	isOfPool bool
}

type test func(*liveNode) obstacle

func unless(passes func(*liveNode) bool, format string, args ...any) test {
	text := fmt.Sprintf(format, args...)
	return func(n *liveNode) obstacle {
		if passes(n) {
			return obstacle{}
		}
		return obstacle{text: text}
	}
}

// filter returns a test with all of the scheduler's filters.
// https://kubernetes.io/docs/reference/scheduling/config/#scheduling-plugins
func (s *scheduler) filter(p *pod) test {
	affinity := &p.Scheduling.Affinity
	if p.waiting != nil {
		affinity = p.waiting.affinity
	}
	required := nodeaffinity.NewRequiredNodeAffinity(p.Scheduling.NodeSelector, affinity)
	selects := func(n *liveNode) bool {
		matches, _ := required.Match(n.Node) // a term that cannot be parsed matches nothing
		return matches
	}
	testSelector := func(n *liveNode) obstacle {
		if selects(n) {
			return obstacle{}
		}
		return obstacle{text: "its selector does not match", isOfPool: true}
	}
	tests := []test{testSelector, p.testTaints, p.testPorts, p.testRoom()}
	tests = slices.Concat(tests, s.volumeTests(p), s.affinityTests(p), s.spreadTests(p, selects))
	return func(n *liveNode) (found obstacle) {
		for i := 0; i < len(tests) && found.text == ""; i++ {
			found = tests[i](n)
		}
		return found
	}
}

func (p *pod) toleration(taint corev1.Taint) *corev1.Toleration {
	for i, each := range p.Scheduling.Tolerations {
		if each.ToleratesTaint(logr.Discard(), &taint, true) {
			return &p.Scheduling.Tolerations[i]
		}
	}
	return nil
}

func (p *pod) testTaints(n *liveNode) obstacle {
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	if n.Spec.Unschedulable && p.toleration(cordon) == nil {
		return obstacle{text: "a cordon keeps it out"}
	}
	for _, taint := range n.Spec.Taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule && p.toleration(taint) == nil {
			return obstacle{text: "it does not tolerate " + taint.ToString(), isOfPool: true}
		}
	}
	return obstacle{}
}

func (p *pod) testPorts(n *liveNode) obstacle {
	isEverywhere := func(port corev1.ContainerPort) bool { return port.HostIP == "" || port.HostIP == "0.0.0.0" }
	for _, ours := range p.HostPorts {
		for _, theirs := range n.ports {
			overlaps := isEverywhere(ours) || isEverywhere(theirs) || ours.HostIP == theirs.HostIP
			if overlaps && ours.HostPort == theirs.HostPort && ours.Protocol == theirs.Protocol {
				return obstacle{text: fmt.Sprintf("another pod has the host port %d", ours.HostPort)}
			}
		}
	}
	return obstacle{}
}

func (p *pod) testRoom() test {
	needs := p.needs()
	names := slices.Sorted(maps.Keys(needs))
	return func(n *liveNode) obstacle {
		for _, name := range names {
			has, isStated := n.Status.Allocatable[corev1.ResourceName(name)]
			switch {
			case n.free[name] >= needs[name], !isStated && !strings.Contains(name, "/"):
			case model.Amount(has.MilliValue()) < needs[name]:
				return obstacle{text: "even an empty node has too little " + name}
			case name == string(corev1.ResourcePods):
				return obstacle{text: "other pods take all of the node's pod slots"}
			default:
				return obstacle{text: "other pods leave too little " + name, lacks: name}
			}
		}
		return obstacle{}
	}
}

func (s *scheduler) volumeTests(p *pod) (tests []test) {
	for _, claim := range p.claims {
		volume := s.volumes[reference{Namespace: p.Namespace, Name: claim}]
		if volume == nil {
			continue
		}
		reaches := func(n *liveNode) bool {
			for key, zones := range volume.Labels {
				if zone, has := n.Labels[key]; has && !slices.Contains(strings.Split(zones, "__"), zone) {
					return false
				}
			}
			if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
				matches, _ := nodeaffinity.NewLazyErrorNodeSelector(affinity.Required).Match(n.Node)
				return matches
			}
			return true
		}
		tests = append(tests, unless(reaches, "the volume of its claim %s is out of reach", claim))
	}
	return tests
}

// selectorOf returns one that matches nothing for a selector that is absent or not valid.
func selectorOf(written *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

func isInOwnNamespace(term corev1.PodAffinityTerm) bool {
	return len(term.Namespaces) == 0 && term.NamespaceSelector == nil
}

// matching returns a test of whether a term of some pods means others.
func (s *scheduler) matching(owner *podSet, term corev1.PodAffinityTerm) func(*podSet) bool {
	pods, namespaces := selectorOf(term.LabelSelector), selectorOf(term.NamespaceSelector)
	if isInOwnNamespace(term) {
		term.Namespaces = []string{owner.Namespace}
	}
	return func(other *podSet) bool {
		isNear := slices.Contains(term.Namespaces, other.Namespace) ||
			namespaces.Matches(labels.Set(s.namespaceLabels[other.Namespace]))
		return isNear && pods.Matches(labels.Set(other.Labels))
	}
}

// count returns how many pods of some sets each domain of a key holds.
func (s *scheduler) count(sets []*podSet, key string, counts func(*liveNode) bool) map[string]int {
	domains := map[string]int{}
	for _, set := range sets {
		for _, n := range s.placed[set] {
			if value, has := n.Labels[key]; has && counts(n) {
				domains[value]++
			}
		}
	}
	return domains
}

func (s *scheduler) affinityTests(p *pod) (tests []test) {
	// holds returns a test of whether a node's domain has a pod of some sets, and whether any domain has.
	holds := func(sets []*podSet, key string) (func(*liveNode) bool, bool) {
		domains := s.count(sets, key, func(*liveNode) bool { return true })
		return func(n *liveNode) bool {
			value, has := n.Labels[key]
			return has && domains[value] > 0
		}, len(domains) > 0
	}
	meant := func(term corev1.PodAffinityTerm) []*podSet {
		if isInOwnNamespace(term) {
			return list.Filter(s.byNamespace[p.Namespace], s.matching(p.podSet, term))
		}
		return list.Filter(slices.Collect(maps.Values(s.podSets)), s.matching(p.podSet, term))
	}
	near, apart := p.Scheduling.podTerms()
	for _, term := range near {
		hasPod, anywhere := holds(meant(term), term.TopologyKey)
		isFirst := !anywhere && s.matching(p.podSet, term)(p.podSet)
		passes := hasPod
		if isFirst { // it may start the group that it wants to be near
			passes = func(n *liveNode) bool { return n.Labels[term.TopologyKey] != "" }
		}
		tests = append(tests, unless(passes, "its pod affinity finds no pod with %s in the same %s",
			selectorOf(term.LabelSelector), term.TopologyKey))
	}
	for _, term := range apart {
		hasPod, _ := holds(meant(term), term.TopologyKey)
		tests = append(tests, unless(func(n *liveNode) bool { return !hasPod(n) },
			"its pod anti-affinity finds a pod with %s in the same %s", selectorOf(term.LabelSelector), term.TopologyKey))
	}
	for _, other := range s.avoiding {
		_, theirs := other.Scheduling.podTerms()
		for _, term := range theirs {
			isFarAway := isInOwnNamespace(term) && other.Namespace != p.Namespace
			if isFarAway || !s.matching(other, term)(p.podSet) {
				continue
			}
			hasPod, _ := holds([]*podSet{other}, term.TopologyKey)
			tests = append(tests, unless(func(n *liveNode) bool { return !hasPod(n) },
				"the anti-affinity of a pod in the same %s keeps out %s", term.TopologyKey, selectorOf(term.LabelSelector)))
		}
	}
	return tests
}

func (s *scheduler) spreadTests(p *pod, selects func(*liveNode) bool) (tests []test) {
	for _, spread := range p.Scheduling.Spread {
		policy := func(written *corev1.NodeInclusionPolicy, byDefault corev1.NodeInclusionPolicy) bool {
			return *cmp.Or(written, &byDefault) == corev1.NodeInclusionPolicyIgnore
		}
		counts := func(n *liveNode) bool {
			bySelector := policy(spread.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) || selects(n)
			byTaints := policy(spread.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) || p.testTaints(n).text == ""
			return bySelector && byTaints
		}
		key, matches := spread.TopologyKey, s.matching(p.podSet, corev1.PodAffinityTerm{LabelSelector: spread.LabelSelector})
		domains := s.count(list.Filter(s.byNamespace[p.Namespace], matches), key, counts)
		for _, n := range s.nodes {
			if value, has := n.Labels[key]; has && counts(n) {
				domains[value] += 0
			}
		}
		most := int(spread.MaxSkew)
		if len(domains) >= int(*cmp.Or(spread.MinDomains, new(int32(1)))) {
			most += slices.Min(slices.Collect(maps.Values(domains)))
		}
		if matches(p.podSet) {
			most--
		}
		passes := func(n *liveNode) bool {
			value, has := n.Labels[key]
			return has && domains[value] <= most
		}
		tests = append(tests, unless(passes, "its spread over %s allows no more pods there", key))
	}
	return tests
}
