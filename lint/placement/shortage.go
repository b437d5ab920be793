package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const doubtSize model.DoubtKind = "unproven-size"

// Shortage is a resource of which no node of a pool has enough for a pod.
type Shortage struct {
	Need model.Need
	// Has is the most that a node has, and Daemons the part of it that DaemonSets take.
	Has, Daemons model.Amount
	// Span is where the pool's size is written.
	Span model.Span
	// Doubts is empty if the shortage is proven.
	Doubts []model.Doubt

	// machine is nil where the figure is the pool's own.
	machine *model.Machine
	// given holds the other needs, where only the nodes that meet them are too small.
	given []model.Need
	// reserved is set when Has is what the platform's reservations leave.
	reserved bool
}

// Shortage returns what the pod lacks on a node of the pool that runs only these DaemonSets.
// It is nil if nothing is known to be lacking.
func (p *Pod) Shortage(pool *model.Pool, daemons Daemons) *Shortage {
	if !p.workload.Resized.IsZero() || !isSized(pool) {
		return nil
	}
	needs, choice, size := p.demand(daemons.load), p.usable(pool), &pool.Size
	holds := func(machine *model.Machine) bool {
		return !slices.ContainsFunc(needs, func(need model.Need) bool {
			return need.Amount > boundOf(size, machine, need.Resource).usual
		})
	}
	var found []*Shortage
	if choice.known() && !choice.has(holds) {
		machines := choice.machines()
		shortage := cmp.Or(shortOn(size, machines, needs, true), shortOn(size, machines, needs, false))
		if !choice.listed {
			shortage.doubt("the pool lists no machine types, and may get one that is not known here", model.Warning)
		}
		found = append(found, shortage)
	}
	for _, ceiling := range ceilings(size) {
		has := statedBound(ceiling.Resource, ceiling.Amount, false)
		exceeds := func(need model.Need) bool { return need.Resource == ceiling.Resource && need.Amount > has.usual }
		if at := slices.IndexFunc(needs, exceeds); at >= 0 {
			shortage := &Shortage{Need: needs[at], Has: ceiling.Amount, Span: ceiling.Written.Span}
			if has.most == unbounded {
				shortage.doubt(mayDiffer(ceiling.Resource), model.Warning)
			}
			found = append(found, shortage)
		}
	}
	if len(found) == 0 {
		return nil
	}
	shortage := slices.MaxFunc(found, func(a, b *Shortage) int {
		return cmp.Compare(model.Ceiling(a.Doubts), model.Ceiling(b.Doubts))
	})
	shortage.Span = cmp.Or(shortage.Span, size.Span, pool.Span)
	shortage.Daemons = shortage.Need.Amount - amountIn(p.demand(load{}), shortage.Need.Resource)
	shortage.Need.Amount -= shortage.Daemons
	if len(daemons.Workloads) > 0 {
		shortage.doubt("a DaemonSet's pod may give way to it", model.Warning)
	}
	if startedByKarpenter(pool) {
		shortage.doubt("Karpenter may start a larger node than those that it runs now", model.Note)
	}
	if pool.Type == model.NodeGroup && len(size.Machines) > 1 {
		shortage.doubt("the group has several machine types, and may start one that was not seen", model.Warning)
	}
	return shortage
}

func startedByKarpenter(pool *model.Pool) bool {
	has := func(key string) bool { return len(pool.Labels[key].Values) > 0 }
	keys := []string{platform.KarpenterPoolKey, platform.ProvisionerKey}
	return pool.Type != model.Spec && slices.ContainsFunc(keys, has)
}

func (s *Shortage) doubt(why string, allows model.Severity) {
	s.Doubts = append(s.Doubts, model.Doubt{Kind: doubtSize, Why: why, Allows: allows})
}

func mayDiffer(resource string) string {
	switch resource {
	case cpu, memory:
		return "what a node reserves for itself can be changed"
	case disk:
		return "a node's ephemeral storage may be on another disk"
	case podSlots:
		return "a node's number of pods can be changed"
	}
	return "one device can be offered as several"
}

// shortOn tests each machine whole.
// It names a need that none meets, or else the first that none meets together with those before it.
func shortOn(size *model.Size, machines []*model.Machine, needs []model.Need, proven bool) *Shortage {
	for _, need := range needs {
		if shortage := shortOf(size, machines, need, proven); shortage != nil {
			return shortage
		}
	}
	var given []model.Need
	for _, need := range needs {
		if shortage := shortOf(size, machines, need, proven); shortage != nil {
			shortage.given = given
			return shortage
		}
		left := list.Without(machines, func(m *model.Machine) bool {
			return boundOf(size, m, need.Resource).amount(proven) < need.Amount
		})
		if len(left) < len(machines) {
			machines, given = left, append(given, need)
		}
	}
	return nil
}

func shortOf(size *model.Size, machines []*model.Machine, need model.Need, proven bool) *Shortage {
	has := func(machine *model.Machine) model.Amount { return boundOf(size, machine, need.Resource).amount(proven) }
	largest := slices.MaxFunc(machines, func(a, b *model.Machine) int { return cmp.Compare(has(a), has(b)) })
	if has(largest) >= need.Amount {
		return nil
	}
	shortage := &Shortage{Need: need, Has: has(largest), machine: largest}
	if nominal := largest.Nominal[need.Resource]; shortage.Has == nominal-1 {
		shortage.Has = nominal
	} else {
		shortage.reserved = largest.Exact || shortage.Has < nominal
	}
	if !proven {
		shortage.doubt(mayDiffer(need.Resource), model.Warning)
	}
	return shortage
}

// String returns a clause with both figures: "asks for 250 CPUs, and the largest node has 8".
func (s *Shortage) String() string { return s.Among("") }

// Among is String with words that say which nodes are meant, such as " that it can use".
func (s *Shortage) Among(which string) string {
	resource, node := s.Need.Resource, "the largest node"+which
	for i, need := range s.given {
		node += []string{" with ", " and "}[min(i, 1)] + describeNeed(need)
	}
	has := roughly(resource, s.Has)
	switch {
	case resource == podSlots:
		return fmt.Sprintf("needs a pod slot, and %s has %s, for %s DaemonSets",
			node, has, roughly(resource, s.Daemons))
	case s.Has == 0:
		return fmt.Sprintf("asks for %s, and no node%s has any", describeNeed(s.Need), which)
	case s.reserved && !IsExtendedResource(resource):
		has += " for pods"
	case resource == memory && s.Has == s.Need.Amount:
		has += ", of which the kernel takes some"
	}
	if s.Daemons > 0 {
		has += ", of which DaemonSets take " + roughly(resource, s.Daemons)
	}
	return fmt.Sprintf("asks for %s, and %s has %s", describeNeed(s.Need), node, has)
}

// Type returns the type of the largest node, if it has one.
func (s *Shortage) Type() string {
	if s.machine == nil {
		return ""
	}
	return s.machine.Type
}

func describeNeed(need model.Need) string {
	amount := roughly(need.Resource, need.Amount)
	switch {
	case need.Resource == cpu && need.Amount == model.Whole:
		return "1 CPU"
	case need.Resource == cpu:
		return amount + " CPUs"
	case model.InBytes(need.Resource):
		return amount + " of " + need.Resource
	}
	return amount + " " + need.Resource
}

// roughly writes an amount for a reader, with three decimals at most.
func roughly(resource string, amount model.Amount) string {
	number, unit, decimals := float64(amount)/float64(model.Whole), "", 3
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
		if model.InBytes(resource) && number >= 1024 {
			number, unit, decimals = number/1024, larger, 2
		}
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(number, 'f', decimals, 64), "0"), ".") + unit
}
