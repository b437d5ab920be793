package placement

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Crowding is what leaves no room for more of a workload's pods.
type Crowding uint8

// The kinds of Crowding.
const (
	// BySize means that their requests fill the nodes, or the pools' limits.
	BySize Crowding = iota
	// ByHostPort means that each takes a port of its node.
	ByHostPort
	// ByAntiAffinity means that each needs a domain of its own.
	ByAntiAffinity
	// BySkew means that a hard spread counts a domain that can take no more.
	BySkew
	// ByMinDomains means that a hard spread finds fewer domains than it asks for.
	ByMinDomains
	// ByMissingKey means that no node has the key of a hard spread.
	ByMissingKey
)

// Room is the most pods of one workload that a cluster's known pools could hold, if they held nothing else.
type Room struct {
	Pods  int
	Cause Crowding
	// Written is the port or the topology key that causes it.
	Written model.Value
	// Pools are those that the pods may use.
	Pools []PoolRoom
}

// PoolRoom is one pool's part of a Room.
type PoolRoom struct {
	Pool *model.Pool
	// Nodes is the most that it may have, or zero if that is not known.
	Nodes int
	// At is where its bound is written.
	At model.Span
}

// site is a pool as one workload's pods can fill it. Each count is many where nothing bounds it.
type site struct {
	pool                 *model.Pool
	nodes, perNode, pods int
	at                   model.Span
}

// holding returns how many pods the site holds with at most so many on a node.
func (s site) holding(perNode int) int { return min(s.pods, times(s.nodes, min(s.perNode, perNode))) }

// counter bounds the pods of one workload in one cluster.
type counter struct {
	*Pod
	verdicts *Verdicts
	// spacing holds only what binds.
	spacing model.Spacing
	// sites holds the pools that the pods may use, by their position in the cluster.
	sites map[int]site
	order []int
}

// Room reports whether the known pools hold at most so many of a workload's pods, and why.
// With inRollout, it counts only what also keeps the pods of two revisions apart.
func (t *Table) Room(w *model.Workload, cluster *model.Cluster, atMost int, inRollout bool) (Room, bool) {
	takesNoRoom := w.Spacing == nil && len(w.Needs) == 0
	if w.PerNode || !w.NodeName.Empty() || takesNoRoom {
		return Room{}, false
	}
	verdicts := t.Verdicts(w, cluster)
	if verdicts.Best == Blocked || len(cluster.Pools) == 0 {
		return Room{}, false
	}
	if !usesDomains(w) && hasMoreNodes(w, verdicts, cluster, atMost) {
		return Room{}, false
	}
	c := counter{Pod: Admit(w, cluster), verdicts: verdicts, sites: map[int]site{}}
	if w.Spacing != nil {
		c.spacing = *w.Spacing
		c.spacing.Terms = list.Filter(c.spacing.Terms, model.AffinityTerm.Binds)
		c.spacing.Spread = list.Filter(c.spacing.Spread, model.Spread.Binds)
	}
	room := c.count(inRollout)
	if room.Pods > atMost || room.Pods == many {
		return Room{}, false
	}
	for _, position := range c.order {
		s := c.sites[position]
		room.Pools = append(room.Pools, PoolRoom{Pool: s.pool, Nodes: s.nodes % many, At: s.at})
	}
	return room, true
}

// usesDomains reports whether anything but the number of nodes may bound the pods.
func usesDomains(w *model.Workload) bool {
	wider := func(term model.AffinityTerm) bool {
		return term.Binds() && term.Repels && !term.TopologyKey.Is(hostnameKey)
	}
	return slices.ContainsFunc(w.Spreads(), model.Spread.Binds) || slices.ContainsFunc(w.AffinityTerms(), wider)
}

// hasMoreNodes settles the usual workload without a look at every pool: a node that it can use holds at least one pod.
func hasMoreNodes(w *model.Workload, verdicts *Verdicts, cluster *model.Cluster, than int) bool {
	total := 0
	for position := range verdicts.Where(func(r Result) bool { return r.Verdict != Blocked }) {
		pool := cluster.Pools[position]
		if lacksGPUs(w, pool) {
			continue
		}
		nodes, _ := mostNodes(pool)
		pods, _ := podsWithinLimits(w, pool)
		total = plus(total, max(min(nodes, pods), 1))
		if total > than {
			return true
		}
	}
	return false
}

// count returns the tightest bound. Each holds by itself, so the true room may be less.
func (c *counter) count(inRollout bool) Room {
	missing := c.findSites()
	switch {
	case len(c.order) > 0:
	case missing.Set():
		return Room{Cause: ByMissingKey, Written: missing}
	default:
		return Room{Pods: many} // it has no pool even for one pod, which is no matter of counting
	}
	room := Room{Pods: c.sum(many)}
	tighten := func(pods int, cause Crowding, written model.Value) {
		// Of equal bounds, what was written to keep pods apart explains more than their size.
		explainsMore := pods == room.Pods && room.Cause == BySize && cause <= ByAntiAffinity
		if pods < room.Pods || explainsMore {
			room = Room{Pods: pods, Cause: cause, Written: written}
		}
	}
	if len(c.spacing.HostPorts) > 0 {
		tighten(c.sum(1), ByHostPort, c.spacing.HostPorts[0].Port)
		c.oneOnEachNode()
	}
	for _, term := range c.spacing.Terms {
		if repelsOwnPods(c.workload, term, inRollout) {
			tighten(c.domains(term.TopologyKey.Text).holding(1), ByAntiAffinity, term.TopologyKey)
			if term.TopologyKey.Is(hostnameKey) {
				c.oneOnEachNode()
			}
		}
	}
	for _, spread := range c.spacing.Spread {
		// The scheduler counts no pods for an empty selector.
		if len(spread.Selector.Requirements) > 0 && countsOwnPods(c.workload, spread.PodTerm, inRollout) {
			pods, cause := c.spreadRoom(spread)
			tighten(pods, cause, spread.TopologyKey)
		}
	}
	return room
}

// findSites returns the key of a hard spread that ruled out a pool, if any did.
func (c *counter) findSites() (missing model.Value) {
	for position, result := range c.verdicts.Where(func(r Result) bool { return r.Selector != Blocked }) {
		pool := c.cluster.Pools[position]
		staysBlocked := result.Verdict == Blocked && !c.blockedForNow(pool)
		if staysBlocked || lacksGPUs(c.workload, pool) {
			continue
		}
		if key, lacks := c.lacksKey(pool); lacks {
			missing = key
			continue
		}
		s := site{pool: pool, perNode: many}
		s.nodes, s.at = mostNodes(pool)
		if perNode, known := c.mostPerNode(pool); known {
			s.perNode = min(max(perNode, 1), many) // a pod that is too large for one is another rule's
		}
		pods, limitAt := podsWithinLimits(c.workload, pool)
		s.pods = max(pods, 1)
		if s.pods < times(s.nodes, s.perNode) {
			s.at = limitAt
		}
		s.nodes = max(s.nodes, 1)
		c.sites[position], c.order = s, append(c.order, position)
	}
	return missing
}

// blockedForNow reports whether only taints that pass, such as a cordon, keep the pod from a pool.
func (p *Pod) blockedForNow(pool *model.Pool) bool {
	isTransient := func(t model.Taint) bool { return t.Transient }
	passes := func(r Reason) bool { return r.Taint != nil && r.Taint.Transient }
	return slices.ContainsFunc(pool.Taints, isTransient) && list.All(p.Obstacles(pool), passes)
}

// lacksKey returns the key of a hard spread that a pool's nodes lack. The scheduler neither uses nor counts such nodes.
func (c *counter) lacksKey(pool *model.Pool) (model.Value, bool) {
	for _, spread := range c.spacing.Spread {
		if LabelOf(pool, spread.TopologyKey.Text).State == model.LabelAbsent {
			return spread.TopologyKey, true
		}
	}
	return model.Value{}, false
}

func (c *counter) sum(perNode int) int {
	total := 0
	for _, s := range c.sites {
		total = plus(total, s.holding(perNode))
	}
	return total
}

func (c *counter) oneOnEachNode() {
	for position, s := range c.sites {
		s.perNode = 1
		c.sites[position] = s
	}
}
