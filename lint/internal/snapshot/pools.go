package snapshot

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// mostValues is how many values of a label are written. A label with more tells nodes apart, and not pools.
const mostValues = 24

// node is a Node, and the pool that it is by itself.
type node struct {
	*corev1.Node
	pool *model.Pool
}

// addNode reads a Node as one in a dump is read, so that both are grouped alike.
func addNode(o *Observation, _ head, text []byte) error {
	var whole corev1.Node
	if err := json.Unmarshal(text, &whole); err != nil {
		return err
	}
	kept := &corev1.Node{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Node"},
		ObjectMeta: metav1.ObjectMeta{Name: whole.Name, Labels: whole.Labels, Annotations: whole.Annotations},
		Spec:       whole.Spec, Status: corev1.NodeStatus{Allocatable: whole.Status.Allocatable},
	}
	docs, err := document.ParseFile(whole.Name, []byte(asJSON(kept)))
	if err != nil {
		return err
	}
	kept.Status.NodeInfo.KubeletVersion = whole.Status.NodeInfo.KubeletVersion
	read := node{kept, pools.Read(docs).Declarations[0].Pools[0]}
	o.nodes[whole.Name] = read
	if pools.IsReplaceable(read.pool) {
		o.passing[whole.Name], o.passing[cmp.Or(whole.Labels[corev1.LabelHostname], whole.Name)] = true, true
	}
	return nil
}

func (n node) isFargate() bool { return n.Labels[poolspec.ComputeTypeKey] == "fargate" }

// grouped returns the pools, and that of each node. Fargate's nodes are in none.
func (o *Observation) grouped(apart []string) (all []*model.Pool, poolOf map[string]*model.Pool) {
	all = list.Map(list.Without(list.Values(o.nodes), node.isFargate), func(n node) *model.Pool { return n.pool })
	all, poolOf = pools.Group(all, apart), map[string]*model.Pool{}
	for _, each := range all {
		if each.IsNode() {
			poolOf[each.Name] = each
		}
		for name := range each.Nodes {
			poolOf[name] = each
		}
	}
	return all, poolOf
}

// describePools gives a file its pools, and returns that of each node.
func (o *Observation) describePools(f, last *File, apart []string) map[string]*model.Pool {
	all, poolOf := o.grouped(apart)
	f.ScalingGroups = o.scalingGroups(poolOf, last)
	earlier := map[string]pool{}
	for _, each := range last.Pools {
		earlier[each.id()] = each
	}
	for _, each := range all {
		// A NodePool says more than the nodes that it has today.
		if o.hasSpec(each) && !each.IsNode() {
			continue
		}
		described := describe(each)
		if was, seen := earlier[described.id()]; seen && !each.IsNode() {
			described.remember(was)
		}
		f.Pools = append(f.Pools, described)
	}
	for _, node := range o.nodes {
		// GKE names the pools of node auto-provisioning, and the nodes of Autopilot, in these ways.
		isMade := strings.HasPrefix(node.Labels[platform.GKEPoolKey], "nap-") || strings.HasPrefix(node.Name, "gk3-")
		f.MakesPools = f.MakesPools || isMade
	}
	for _, p := range o.pods {
		if node, found := o.nodes[p.node]; found && node.isFargate() {
			f.FargateNamespaces = append(f.FargateNamespaces, p.Namespace)
		}
	}
	f.FargateNamespaces = list.SortedSet(f.FargateNamespaces)
	f.Pools = append(f.Pools, f.poolsAtZero(last, poolOf)...)
	slices.SortFunc(f.Pools, func(a, b pool) int { return strings.Compare(a.id(), b.id()) })
	return poolOf
}

func (o *Observation) hasSpec(group *model.Pool) bool {
	keys := map[string]string{"NodePool": platform.KarpenterPoolKey, "Provisioner": platform.ProvisionerKey}
	for kind, key := range keys {
		if name, has := group.Labels[key].Single(); has && o.objects[reference{Kind: kind, Name: name}] != nil {
			return true
		}
	}
	return false
}

// id tells apart the parts of a group whose nodes differ in their taints.
func (p pool) id() string { return p.Name + " " + strings.Join(p.Taints, " ") }

func describe(from *model.Pool) pool {
	p := pool{Name: from.Name, IsNode: from.IsNode(), Labels: map[string]values{}, Taints: pools.LastingTaints(from)}
	for key, label := range from.Labels {
		switch {
		case isUnwritable(from, key):
			p.Labels[key] = values{anyValue}
		case label.Optional:
			p.Labels[key] = append(values{noValue}, label.Values...)
		default:
			p.Labels[key] = label.Values
		}
	}
	for _, each := range from.Size.Machines {
		amounts := map[string]string{}
		for name, amount := range each.Allocatable {
			// The nodes of one type differ by a few pages.
			if unit := model.Whole << 20; model.InBytes(name) && amount > 256*unit {
				amount = (amount + unit - 1) / unit * unit
			}
			if amount > 0 {
				amounts[name] = amount.Quantity(name)
			}
		}
		p.Machines = append(p.Machines, machine{each.Type, amounts})
	}
	return p
}

// isUnwritable holds for a label whose values would change with each new node, or tell an address.
func isUnwritable(p *model.Pool, key string) bool {
	label := p.Labels[key]
	if p.IsNode() {
		return key != corev1.LabelHostname && slices.ContainsFunc(label.Values, platform.HoldsAddress)
	}
	for _, node := range p.Nodes {
		if platform.IsOfOneNode(node, key) {
			return true
		}
	}
	return len(label.Values) > mostValues
}

// remember keeps what the group's nodes had before it was scaled, or they were replaced.
func (p *pool) remember(was pool) {
	for key, now := range p.Labels {
		before := was.Labels[key]
		overlaps := slices.ContainsFunc(now, func(value string) bool { return slices.Contains(before, value) })
		switch {
		case slices.Contains(before, anyValue) || slices.Contains(now, anyValue):
			p.Labels[key] = values{anyValue}
		case platform.IsZone(key), platform.DescribesMachine(key) && overlaps:
			p.Labels[key] = list.SortedSet(slices.Concat(before, now))
		}
	}
	for _, before := range was.Machines {
		at := slices.IndexFunc(p.Machines, func(now machine) bool { return now.Type == before.Type })
		switch {
		case at >= 0 && p.Machines[at].isAbout(before):
			p.Machines[at] = before
		case at < 0 && slices.Contains(p.Labels[corev1.LabelInstanceTypeStable], before.Type):
			p.Machines = append(p.Machines, before)
		}
	}
	slices.SortFunc(p.Machines, func(a, b machine) int { return cmp.Compare(a.Type, b.Type) })
}

// isAbout allows for the memory and disk that differ between two machines of one type.
func (m machine) isAbout(other machine) bool {
	const tolerance = 50 // as a divisor
	return maps.EqualFunc(m.Allocatable, other.Allocatable, func(a, b string) bool {
		first, _ := requests.Parse(model.Literal(a))
		second, _ := requests.Parse(model.Literal(b))
		return max(first-second, second-first) <= second/tolerance
	})
}

// poolsAtZero returns the groups of the last file that have no node, and that the autoscaler may still start.
func (f *File) poolsAtZero(last *File, poolOf map[string]*model.Pool) []pool {
	hasNodes, isManaged, wasManaged := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, each := range poolOf {
		hasNodes[each.Name] = true
	}
	for _, group := range f.ScalingGroups {
		isManaged[group.Pool] = true
	}
	for _, group := range last.ScalingGroups {
		wasManaged[group.Pool] = true
	}
	isStatusUnknown := slices.Contains(f.Unlisted, autoscalerStatus.String())
	return list.Filter(last.Pools, func(was pool) bool {
		mayBeUnmatched := isManaged[""] && !wasManaged[was.Name]
		mayStart := isManaged[was.Name] || mayBeUnmatched || isStatusUnknown
		return mayStart && !was.IsNode && !hasNodes[was.Name]
	})
}

// isPassing reports whether a text is the name or the hostname of a node that a group replaces.
func (o *Observation) isPassing(name string) bool { return o.passing[name] }

func (o *Observation) namesPassingNode(selector *corev1.NodeSelector) bool {
	if selector == nil {
		return false
	}
	return slices.ContainsFunc(selector.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(slices.Concat(term.MatchExpressions, term.MatchFields), o.asksForPassingNode)
	})
}

func (o *Observation) asksForPassingNode(r corev1.NodeSelectorRequirement) bool {
	return slices.ContainsFunc(r.Values, o.isPassing)
}
