package topology

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// node is a site or a spec.
type node struct {
	site  Site
	spec  *Spec
	group *group
	// joined holds the edges that were applied, and contested those that had a rival as good.
	joined, contested []*edge
}

// edge says that two nodes are one cluster.
type edge struct {
	from, to *node
	reason   Reason
	// because tells the user. Its message is empty where there is nothing to tell.
	because model.Related
}

func (e *edge) other(n *node) *node {
	if e.from == n {
		return e.to
	}
	return e.from
}

// aspect is something of which a cluster has only one, such as its name. It keeps apart two groups that differ in it,
// against all edges up to its grade.
type aspect struct {
	name, pool string
	grade      model.Grade
}

// mixed is the mark of a group that a stronger fact made of differing ones. It keeps nothing apart any longer.
const mixed = "\x00"

// group is the nodes that are known to be one cluster.
type group struct {
	nodes []*node
	marks map[aspect]string
}

func newNode(site Site, spec *Spec) *node {
	n := &node{site: site, spec: spec}
	n.group = &group{nodes: []*node{n}, marks: map[aspect]string{}}
	return n
}

// clashes returns the aspects of a grade or above in which some of the groups differ.
func clashes(grade model.Grade, groups ...*group) map[aspect]bool {
	seen, found := map[aspect]string{}, map[aspect]bool{}
	for _, g := range groups {
		for each, mark := range g.marks {
			if each.grade < grade || mark == mixed {
				continue
			}
			if other, known := seen[each]; known && other != mark {
				found[each] = true
			}
			seen[each] = mark
		}
	}
	return found
}

func areDistinct(grade model.Grade, a, b *group) bool {
	if len(a.marks) > len(b.marks) {
		a, b = b, a
	}
	for each, ours := range a.marks {
		theirs, marked := b.marks[each]
		if each.grade >= grade && marked && ours != theirs && ours != mixed && theirs != mixed {
			return true
		}
	}
	return false
}

func (g *group) isMarkedIn(aspects map[aspect]bool) bool {
	for each, mark := range g.marks {
		if aspects[each] && mark != mixed {
			return true
		}
	}
	return false
}

// join applies edges of one reason, all at once, so that their order has no meaning.
func join(edges []*edge) {
	if len(edges) == 0 {
		return
	}
	grade := edges[0].reason.grade()
	edges = slices.DeleteFunc(edges, func(e *edge) bool {
		return e.from.group == e.to.group || areDistinct(grade, e.from.group, e.to.group)
	})
	for _, chain := range connected(withoutContested(edges, grade)) {
		// Edges that are each sound may still lead from one cluster to another.
		if len(clashes(grade, chain.groups...)) == 0 {
			for _, e := range chain.edges {
				e.apply()
			}
		}
	}
}

// withoutContested leaves out the edges that lead from one group to several distinct ones, and notes them at its end.
func withoutContested(edges []*edge, grade model.Grade) []*edge {
	neighbours := map[*group][]*group{}
	for _, e := range edges {
		neighbours[e.from.group] = append(neighbours[e.from.group], e.to.group)
		neighbours[e.to.group] = append(neighbours[e.to.group], e.from.group)
	}
	rivalries := map[*group]map[aspect]bool{}
	for g, others := range neighbours {
		if len(others) > 1 {
			rivalries[g] = clashes(grade, others...)
		}
	}
	return slices.DeleteFunc(edges, func(e *edge) (isContested bool) {
		for _, end := range []*node{e.from, e.to} {
			if rivalry := rivalries[end.group]; len(rivalry) > 0 && e.other(end).group.isMarkedIn(rivalry) {
				end.contested, isContested = append(end.contested, e), true
			}
		}
		return isContested
	})
}

type component struct {
	groups []*group
	edges  []*edge
}

func connected(edges []*edge) (all []component) {
	at := map[*group][]*edge{}
	for _, e := range edges {
		at[e.from.group], at[e.to.group] = append(at[e.from.group], e), append(at[e.to.group], e)
	}
	seen := map[*group]bool{}
	for _, first := range edges {
		var c component
		visit := func(g *group) {
			if !seen[g] {
				seen[g], c.groups = true, append(c.groups, g)
			}
		}
		visit(first.from.group)
		for i := 0; i < len(c.groups); i++ {
			for _, e := range at[c.groups[i]] {
				visit(e.from.group)
				visit(e.to.group)
				if e.from.group == c.groups[i] {
					c.edges = append(c.edges, e)
				}
			}
		}
		all = append(all, c)
	}
	return all
}

func (e *edge) apply() {
	into, from := e.from.group, e.to.group
	if into == from {
		return
	}
	e.from.joined, e.to.joined = append(e.from.joined, e), append(e.to.joined, e)
	if len(into.nodes) < len(from.nodes) {
		into, from = from, into
	}
	for _, n := range from.nodes {
		n.group = into
	}
	into.nodes = append(into.nodes, from.nodes...)
	for each, mark := range from.marks {
		if own, marked := into.marks[each]; marked && own != mark {
			mark = mixed
		}
		into.marks[each] = mark
	}
}

// alternatives returns the groups to which contested edges lead from this one.
func (g *group) alternatives() (others []*group) {
	for _, n := range g.nodes {
		for _, e := range n.contested {
			if other := e.other(n).group; other != g && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return others
}

func (g *group) specs() (specs []*Spec) {
	for _, n := range g.nodes {
		if n.spec != nil {
			specs = append(specs, n.spec)
		}
	}
	slices.SortFunc(specs, compareSpecs)
	return specs
}

// site returns the group's first site, by name, of those that are wanted.
func (g *group) site(wanted func(Site) bool) (first Site, found bool) {
	for _, n := range g.nodes {
		if n.spec == nil && wanted(n.site) && (!found || compareSites(n.site, first) < 0) {
			first, found = n.site, true
		}
	}
	return first, found
}
