package placement

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file lets workloads that differ only in their requests share all other work.

// commonResources are those whose amounts differ from one workload to the next.
var commonResources = [...]string{cpu, memory, disk, podSlots}

// load holds an amount of each common resource.
type load [len(commonResources)]model.Amount

func isUncommon(need model.Need) bool {
	return need.Amount > 0 && !slices.Contains(commonResources[:], need.Resource)
}

// loadOf adds up one pod of each workload.
func loadOf(cluster *model.Cluster, workloads ...*model.Workload) load {
	var total load
	for _, w := range workloads {
		needs := admitNeeds(w, cluster)
		for i, resource := range commonResources {
			switch {
			case resource == podSlots:
				total[i] += model.Whole
			case w.Resized.IsZero():
				total[i] = min(total[i]+amountIn(needs, resource), unbounded/4)
			}
		}
	}
	return total
}

func (l load) within(other load) bool {
	for i := range l {
		if l[i] > other[i] {
			return false
		}
	}
	return true
}

// front holds the sizes of a pool's machines, less those that another exceeds in every resource.
type front []load

func (f front) holds(asked load) bool {
	for i := range f {
		if asked.within(f[i]) {
			return true
		}
	}
	return false
}

// room is what a pool offers to pods with one selector and the same devices.
type room struct{ usual, most front }

func (p *Pod) room(pool *model.Pool) *room {
	choice := p.usable(pool)
	machines := choice.machines()
	if choice.listed {
		return &room{p.front(pool, machines, false), p.front(pool, machines, true)}
	}
	return &room{p.front(pool, machines, false), p.front(pool, nil, true)}
}

func (p *Pod) front(pool *model.Pool, machines []*model.Machine, proven bool) front {
	limits := ceilings(&pool.Size)
	has := func(machine *model.Machine, resource string) model.Amount {
		amount := unbounded
		if machine != nil {
			amount = boundOf(&pool.Size, machine, resource).amount(proven)
		}
		for _, ceiling := range limits {
			if ceiling.Resource == resource {
				amount = min(amount, statedBound(resource, ceiling.Amount, false).amount(proven))
			}
		}
		return max(amount, 0)
	}
	if len(machines) == 0 {
		machines = []*model.Machine{nil}
	}
	var result front
	for _, machine := range machines {
		lacks := func(need model.Need) bool { return isUncommon(need) && need.Amount > has(machine, need.Resource) }
		if slices.ContainsFunc(p.needs, lacks) {
			continue
		}
		var size load
		for i, resource := range commonResources {
			size[i] = has(machine, resource)
		}
		if !result.holds(size) {
			result = append(slices.DeleteFunc(result, func(other load) bool { return other.within(size) }), size)
		}
	}
	return result
}

// sizes holds the rooms of one cluster's pools.
type sizes struct {
	cluster *model.Cluster
	// labels holds the keys that tell machines apart. It is nil if no pool has a size.
	labels map[string]bool
	rooms  map[roomKey]*room
	rows   map[sizedKey]*sizedRow
}

type roomKey struct {
	pool *model.Pool
	pod  string
}

type sizedKey struct {
	sizeless *Verdicts
	devices  string
}

// sizedRow serves the workloads that differ only in their common resources.
type sizedRow struct {
	// rooms follows the results. It holds nil where size cannot matter.
	rooms []*room
	// byOutcome holds the verdicts for each way in which the rooms can answer.
	byOutcome map[string]*Verdicts
}

func newSizes(cluster *model.Cluster) *sizes {
	s := &sizes{cluster: cluster, rooms: map[roomKey]*room{}, rows: map[sizedKey]*sizedRow{}}
	if !slices.ContainsFunc(cluster.Pools, isSized) {
		return s
	}
	s.labels = map[string]bool{corev1.LabelInstanceTypeStable: true}
	seen := map[*model.Machine]bool{}
	for _, pool := range cluster.Pools {
		for _, machine := range pool.Size.Machines {
			if seen[machine] {
				continue
			}
			seen[machine] = true
			for key := range machine.Labels {
				s.labels[key] = true
			}
		}
	}
	return s
}

// apply adds the size filter to verdicts that were reached without it.
func (s *sizes) apply(sizeless *Verdicts, w *model.Workload) *Verdicts {
	if s.labels == nil || !w.Resized.IsZero() {
		return sizeless
	}
	var devices keyBuffer
	for _, need := range admitNeeds(w, s.cluster) {
		if isUncommon(need) {
			devices.texts(need.Resource, strconv.FormatInt(int64(need.Amount), 10))
		}
	}
	key := sizedKey{sizeless, string(devices)}
	row := s.rows[key]
	if row == nil {
		row = s.newRow(sizeless, Admit(w, s.cluster), devices)
		s.rows[key] = row
	}
	return row.verdicts(sizeless, loadOf(s.cluster, w))
}

func (s *sizes) newRow(sizeless *Verdicts, pod *Pod, key keyBuffer) *sizedRow {
	narrows := func(test keyTest) bool { return s.labels[platform.CurrentKey(test.key)] || isFamilyKey(test.key) }
	if choices := pod.selector.alternatives; len(choices) > 1 || slices.ContainsFunc(choices[0].keys, narrows) {
		selectorKey(&key, pod.workload)
		key.flags(pod.skipsScheduler())
	}
	row, id := &sizedRow{byOutcome: map[string]*Verdicts{}}, string(key)
	for i, result := range sizeless.results {
		if result.Verdict == Blocked {
			row.rooms = append(row.rooms, nil)
			continue
		}
		at := roomKey{s.cluster.Pools[sizeless.poolOf(i)], id}
		if s.rooms[at] == nil {
			s.rooms[at] = pod.room(at.pool)
		}
		row.rooms = append(row.rooms, s.rooms[at])
	}
	return row
}

// The answers of a room.
const (
	hasRoom byte = iota
	seemsTooSmall
	tooSmall
)

func (r *sizedRow) verdicts(sizeless *Verdicts, asked load) *Verdicts {
	outcome := make([]byte, 0, 64)
	for _, each := range r.rooms {
		switch {
		case each == nil || each.usual.holds(asked):
			outcome = append(outcome, hasRoom)
		case each.most.holds(asked):
			outcome = append(outcome, seemsTooSmall)
		default:
			outcome = append(outcome, tooSmall)
		}
	}
	if known, found := r.byOutcome[string(outcome)]; found {
		return known
	}
	v := *sizeless
	v.Best, v.results, v.rooms = Blocked, slices.Clone(v.results), r.rooms
	for i := range v.results {
		if outcome[i] != hasRoom {
			v.results[i].Verdict = Blocked
		}
		v.Best = min(v.Best, v.results[i].Verdict)
	}
	r.byOutcome[string(outcome)] = &v
	return &v
}

// Daemons are the DaemonSets on a pool's nodes, with their requests added up once for all workloads.
type Daemons struct {
	Workloads []*model.Workload
	load      load
}

// DaemonsOf adds up the requests of some DaemonSets in a cluster.
func DaemonsOf(cluster *model.Cluster, workloads []*model.Workload) Daemons {
	return Daemons{workloads, loadOf(cluster, workloads...)}
}

// Crowded reports whether some DaemonSets leave too little for the workload on every node of the pool at a position.
// It is the quick form of Pod.Shortage, for the workload that has these verdicts and a pool that does not block it.
func (v *Verdicts) Crowded(w *model.Workload, pool int, daemons Daemons) bool {
	result, found := v.resultOf(pool)
	if !found || v.rooms == nil {
		return false
	}
	asked, beside := loadOf(v.pod.cluster, w), daemons.load
	for i := range asked {
		if asked[i] > 0 {
			asked[i] += beside[i]
		}
	}
	room := v.rooms[result]
	return room != nil && !room.usual.holds(asked)
}
