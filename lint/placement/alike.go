package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
)

// poolIndex finds the pools of one cluster that a pod cannot tell apart. It knows each by its position there.
type poolIndex struct {
	cluster *model.Cluster
	all     []int
	// byName holds the pools with a name or hostname.
	byName    map[string][]int
	labels    map[string]*labelIndex
	groupings map[string]*grouping
	sizes     *sizes
}

// grouping divides a pod's candidates into groups that give it the same result, unless it names one.
type grouping struct {
	// pools are the candidates among all of the cluster's, and groupOf follows them.
	cluster, pools, groupOf []int
	members                 [][]int
}

// interest is what a pod reads of a pool, beside what every pod does.
type interest struct {
	// labels holds the sorted keys that it selects on.
	labels []string
	// names holds the node names and hostnames that it mentions.
	names []string
	// domains holds the topology keys of its pod affinity, which are among the labels too.
	domains []string
	// comparesHostnames is set when it tells hostnames apart without naming them.
	comparesHostnames bool
}

func newPoolIndex(cluster *model.Cluster) *poolIndex {
	index := &poolIndex{
		cluster: cluster, sizes: newSizes(cluster),
		byName: map[string][]int{}, labels: map[string]*labelIndex{}, groupings: map[string]*grouping{},
	}
	for i, pool := range cluster.Pools {
		index.all = append(index.all, i)
		index.byName[pool.Name] = append(index.byName[pool.Name], i)
		for name := range pool.Nodes {
			index.byName[name] = append(index.byName[name], i)
		}
		for _, hostname := range LabelOf(pool, corev1.LabelHostname).Values {
			index.byName[hostname] = append(index.byName[hostname], i)
		}
	}
	return index
}

// named returns the candidates that a pod names, in order.
func (x *poolIndex) named(reads interest, candidates []int) []int {
	var positions []int
	for _, name := range reads.names {
		positions = append(positions, x.byName[name]...)
	}
	slices.Sort(positions)
	return slices.DeleteFunc(slices.Compact(positions), func(pool int) bool { return !holds(candidates, pool) })
}

func (x *poolIndex) grouping(reads interest, narrowing []model.Requirement) *grouping {
	var key keyBuffer
	key.requirements(narrowing)
	key.flags(reads.comparesHostnames)
	key.texts(reads.labels...)
	key.flags(true)
	key.texts(reads.domains...)
	id := string(key)
	if known, found := x.groupings[id]; found {
		return known
	}
	groups, numbers := &grouping{cluster: x.all, pools: x.candidates(narrowing)}, map[string]int{}
	for _, i := range groups.pools {
		key = key[:0]
		for _, each := range filters {
			each.poolKey(&key, x.cluster.Pools[i], reads)
			key = append(key, 0xFD)
		}
		number, found := numbers[string(key)]
		if !found {
			number = len(groups.members)
			numbers[string(key)] = number
			groups.members = append(groups.members, nil)
		}
		groups.groupOf = append(groups.groupOf, number)
		groups.members[number] = append(groups.members[number], i)
	}
	x.groupings[id] = groups
	return groups
}

func (p *Pod) interest() interest {
	var reads interest
	if name := p.workload.NodeName; !name.Empty() {
		reads.names = append(reads.names, name.Text)
	}
	if p.skipsScheduler() {
		return reads
	}
	for _, choice := range p.selector.alternatives {
		for _, field := range choice.fields {
			reads.addNames(field.Values)
		}
		for _, test := range choice.keys {
			reads.addLabel(test)
		}
		for _, test := range choice.uncertain {
			reads.addLabel(test.keyTest)
		}
	}
	for _, volume := range p.volumes {
		for _, term := range volume.terms {
			for _, test := range term.keys {
				reads.addLabel(test)
			}
		}
	}
	for _, term := range p.workload.RequiredAffinity() {
		reads.domains = append(reads.domains, term.TopologyKey.Text)
	}
	reads.labels = append(reads.labels, reads.domains...)
	for _, partner := range partnersOf(p.workload) {
		theirs := Admit(partner, p.cluster).interest()
		reads.labels, reads.names = append(reads.labels, theirs.labels...), append(reads.names, theirs.names...)
		reads.comparesHostnames = reads.comparesHostnames || theirs.comparesHostnames
	}
	slices.Sort(reads.labels)
	reads.labels = slices.Compact(reads.labels)
	return reads
}

func (i *interest) addLabel(test keyTest) {
	i.labels = append(i.labels, test.key)
	if test.key != corev1.LabelHostname {
		return
	}
	for _, each := range test.requirements {
		i.addNames(each.written.Values)
		if each.written.Operator.Is("Gt") || each.written.Operator.Is("Lt") {
			i.comparesHostnames = true
		}
	}
}

func (i *interest) addNames(names []model.Value) {
	for _, name := range names {
		i.names = append(i.names, name.Text)
	}
}
