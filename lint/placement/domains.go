package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const hostnameKey = corev1.LabelHostname

// topology is how a pool's nodes fall into the domains of one key.
type topology uint8

const (
	// inListedDomains means that each node has one of the label's values.
	inListedDomains topology = iota
	// inOwnDomains means that each node has a value, and no two have the same.
	inOwnDomains
	// inSomeDomains means that each node has a value that is not known.
	inSomeDomains
	// maybeInNone means that a node may lack the key.
	maybeInNone
)

func topologyOf(pool *model.Pool, key string) (topology, []string) {
	label := LabelOf(pool, key)
	listed := label.State == model.LabelListed && !label.Optional && !label.Guessed
	mayGainDomains := pool.Type != model.Spec && platform.MayScale(pool)
	switch {
	case listed && !mayGainDomains:
		return inListedDomains, label.Values
	case key == hostnameKey && label.State != model.LabelAbsent:
		return inOwnDomains, nil
	case listed:
		return inSomeDomains, nil
	}
	return maybeInNone, nil
}

// ValuesOn returns the values of a label on those nodes of a pool that the pod selects, if they are known.
func (p *Pod) ValuesOn(pool *model.Pool, key string) (values []string, known bool) {
	kind, offered := topologyOf(pool, key)
	for _, choice := range p.selector.alternatives {
		var own []requirement
		for _, test := range choice.keys {
			if platform.CurrentKey(test.key) == platform.CurrentKey(key) {
				own = append(own, test.requirements...)
			}
		}
		candidates := offered
		if kind != inListedDomains {
			lists := func(r requirement) bool { return r.matcher != nil && r.written.Operator.Is("In") }
			at := slices.IndexFunc(own, lists)
			if at < 0 {
				return nil, false
			}
			candidates = own[at].matcher.ValuesUnsorted()
		}
		isSelected := func(value string) bool { return meets(nodeLabel{value, true}, own) != Blocked }
		values = append(values, list.Filter(candidates, isSelected)...)
	}
	return list.SortedSet(values), true
}

// topologyFor is topologyOf for those nodes of a pool that the pod selects.
func (p *Pod) topologyFor(pool *model.Pool, key string) (topology, []string) {
	if values, known := p.ValuesOn(pool, key); known {
		return inListedDomains, values
	}
	return topologyOf(pool, key)
}

// domains holds how many pods each domain of one key has room for.
type domains struct {
	// listed holds the room in each known domain. A pool that spans several counts in full in each.
	listed map[string]int
	// sites holds the pools that the pods may use, by their topology.
	sites [maybeInNone + 1][]site
}

func (c *counter) domains(key string) domains {
	d := domains{listed: map[string]int{}}
	for _, position := range c.order {
		s := c.sites[position]
		kind, values := c.topologyFor(s.pool, key)
		d.sites[kind] = append(d.sites[kind], s)
		for _, value := range values {
			d.listed[value] = plus(d.listed[value], s.holding(many))
		}
	}
	return d
}

// holding returns how many pods there is room for, with at most so many in a domain.
func (d domains) holding(perDomain int) int {
	var byDomain, byPool, rest int
	for _, room := range d.listed {
		byDomain = plus(byDomain, min(room, perDomain))
	}
	for _, s := range d.sites[inListedDomains] {
		byPool = plus(byPool, s.holding(perDomain))
	}
	for _, s := range slices.Concat(d.sites[inOwnDomains], d.sites[inSomeDomains]) {
		rest = plus(rest, s.holding(perDomain))
	}
	for _, s := range d.sites[maybeInNone] {
		rest = plus(rest, s.holding(many))
	}
	return plus(min(byDomain, byPool), rest)
}

// spreadRoom bounds the pods under one hard spread:
// no domain takes more than maxSkew above the emptiest one that counts.
func (c *counter) spreadRoom(spread model.Spread) (int, Crowding) {
	skew, key := count(spread.MaxSkew), spread.TopologyKey.Text
	if skew == 0 {
		return many, BySkew
	}
	d := c.domains(key)
	// A node without the key takes no pod here, so each that does is in some domain.
	d.sites[inSomeDomains], d.sites[maybeInNone] = append(d.sites[inSomeDomains], d.sites[maybeInNone]...), nil
	emptiest, unlisted, listed := many, 0, map[string]bool{}
	for position, pool := range c.cluster.Pools {
		counts := c.countsIn(spread, position)
		if counts == No {
			continue
		}
		kind, values := topologyOf(pool, key)
		countedKind, counted := kind, values
		if spread.NodeAffinityPolicy.Or(model.Literal("Honor")).Is("Honor") {
			countedKind, counted = c.topologyFor(pool, key)
		}
		for _, value := range counted {
			listed[value] = true
		}
		if countedKind != inListedDomains {
			nodes, _ := mostNodes(pool)
			unlisted = plus(unlisted, nodes)
		}
		switch {
		case counts != Yes || !alwaysHasNodes(pool):
		case kind == inOwnDomains:
			emptiest = min(emptiest, c.sites[position].perNode)
		case len(values) == 1 && len(d.sites[inSomeDomains]) == 0:
			emptiest = min(emptiest, d.listed[values[0]])
		}
	}
	if plus(len(listed), unlisted) < count(spread.MinDomains) {
		return d.holding(skew), ByMinDomains
	}
	return d.holding(plus(emptiest, skew)), BySkew
}

// countsIn tells whether a spread counts a pool's nodes. By default it counts those whose taints keep the pod away.
func (c *counter) countsIn(spread model.Spread, position int) Match {
	pool := c.cluster.Pools[position]
	if _, lacks := c.lacksKey(pool); lacks || !pool.NoNodes.IsZero() {
		return No
	}
	answer := Yes
	honor := func(policy model.Value, byDefault string, verdict Verdict) {
		policy = policy.Or(model.Literal(byDefault))
		switch {
		case verdict.Lands() || policy.Is("Ignore"):
		case verdict == Blocked && policy.Is("Honor"):
			answer = No
		default:
			answer = min(answer, Maybe)
		}
	}
	honor(spread.NodeAffinityPolicy, "Honor", c.selector.judge(pool, func(Reason) {}))
	if spread.NodeTaintsPolicy.Set() {
		honor(spread.NodeTaintsPolicy, "Ignore", c.judgeTaints(pool, func(Reason) {}).Verdict)
	}
	for _, other := range c.spacing.Spread {
		if kind, _ := topologyOf(pool, other.TopologyKey.Text); kind == maybeInNone {
			answer = min(answer, Maybe)
		}
	}
	return answer
}
