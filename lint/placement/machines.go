package placement

import (
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file says which machines of a pool a pod can use, and how much each has.

const (
	cpu       = string(corev1.ResourceCPU)
	memory    = string(corev1.ResourceMemory)
	disk      = string(corev1.ResourceEphemeralStorage)
	podSlots  = string(corev1.ResourcePods)
	nvidiaGPU = "nvidia.com/gpu"

	unbounded model.Amount = math.MaxInt64
)

// bound is how much of a resource a node may give to pods.
type bound struct {
	// usual holds with the platform's defaults, and most whatever is set outside the files.
	usual, most model.Amount
}

func (b bound) amount(proven bool) model.Amount {
	if proven {
		return b.most
	}
	return b.usual
}

// statedBound is the bound of a figure that holds for a whole node.
func statedBound(resource string, amount model.Amount, exact bool) bound {
	switch {
	case resource == memory && !exact:
		return bound{amount - 1, amount - 1} // the kernel takes some
	case resource == cpu, resource == memory, exact && strings.HasPrefix(resource, corev1.ResourceHugePagesPrefix):
		return bound{amount, amount}
	}
	return bound{amount, unbounded}
}

func boundOf(size *model.Size, machine *model.Machine, resource string) bound {
	allocatable, reckoned := machine.Allocatable[resource]
	gpu := gpuMake(resource)
	isStated := gpu == "" || allocatable > 0
	switch {
	case reckoned && machine.Exact && isStated:
		return statedBound(resource, allocatable, true)
	case gpu != "":
		return gpuBound(size, machine, resource)
	case resource == podSlots && size.MaxPods.Amount > 0, resource == disk && size.Disk.Amount > 0:
		return bound{unbounded, unbounded} // the pool's own figure counts
	}
	result := bound{unbounded, unbounded}
	if nominal, known := machine.Nominal[resource]; known && !IsExtendedResource(resource) {
		result = statedBound(resource, nominal, false)
	}
	if reckoned && size.Tuned.IsZero() && !IsExtendedResource(resource) {
		result.usual = min(result.usual, allocatable)
	}
	return result
}

// gpuMake returns the usual name of the GPUs that a resource is a share of, or "" for any other resource.
func gpuMake(resource string) string {
	switch {
	case strings.HasPrefix(resource, nvidiaGPU), strings.HasPrefix(resource, "nvidia.com/mig-"):
		return nvidiaGPU
	case resource == "amd.com/gpu":
		return resource
	}
	return ""
}

// gpuBound proves only that a machine has none, since one GPU can be offered as several.
func gpuBound(size *model.Size, machine *model.Machine, resource string) bound {
	count, known := 0, machine.GPUsKnown
	if machine.GPUResource == gpuMake(resource) || machine.GPUResource == "" {
		count = machine.GPUs
	}
	if size.AttachedGPUs.Set() && gpuMake(resource) == nvidiaGPU {
		attached, err := strconv.Atoi(size.AttachedGPUs.Text)
		isCounted := known || attached > 0
		count, known = max(count, attached), err == nil && isCounted
	}
	switch {
	case known && count == 0:
		return bound{}
	case known && resource == gpuMake(resource):
		return bound{model.Amount(count) * model.Whole, unbounded}
	}
	return bound{unbounded, unbounded}
}

// ceilings returns what bounds each node of a pool, whatever its type.
func ceilings(size *model.Size) []model.Need {
	all := slices.Concat(size.Ceiling, size.Limits)
	if size.Disk.Amount > 0 {
		all = append(all, model.Need{Resource: disk, Amount: size.Disk.Amount, Written: size.Disk.Written})
	}
	if size.MaxPods.Amount > 0 {
		all = append(all, model.Need{Resource: podSlots, Amount: size.MaxPods.Amount, Written: size.MaxPods.Written})
	}
	return all
}

func isSized(pool *model.Pool) bool {
	return len(pool.Size.Machines) > 0 || len(ceilings(&pool.Size)) > 0
}

// usable holds the machines of a pool that a pod's selector allows. There are none if it may get one that is not known.
type usable struct {
	// offered is filtered by choices only on demand, since a pool may offer a thousand types.
	offered []*model.Machine
	choices []*alternative
	// listed is set when there can be no others. Otherwise a family may gain a size.
	listed bool
}

func (p *Pod) usable(pool *model.Pool) usable {
	size := &pool.Size
	result := usable{offered: size.Machines, listed: true}
	choices := p.selector.alternatives
	if p.skipsScheduler() {
		choices = []alternative{{}}
	}
	for i := range choices {
		choice := &choices[i]
		if len(choices) > 1 && choice.judge(pool, p.selector.passive, func(Reason) {}) == Blocked {
			continue
		}
		if !size.Listed {
			named, known := choice.namesMachines(size.Machines)
			if !known {
				return usable{}
			}
			if !named && mayUseUnknownTypes(pool) {
				return usable{}
			}
			result.listed = result.listed && named
		}
		if len(choice.keys) == 0 {
			result.choices = nil // it allows all that the earlier ones do
		}
		result.choices = append(result.choices, choice)
	}
	return result
}

func (u usable) machines() []*model.Machine {
	if len(u.choices) > 0 && len(u.choices[0].keys) == 0 {
		return u.offered
	}
	var machines []*model.Machine
	for _, choice := range u.choices {
		for _, machine := range u.offered {
			if choice.allows(machine) {
				machines = append(machines, machine)
			}
		}
	}
	return machines
}

// has reports whether any of the machines passes a test.
func (u usable) has(test func(*model.Machine) bool) bool {
	for _, choice := range u.choices {
		passes := func(machine *model.Machine) bool { return choice.allows(machine) && test(machine) }
		if slices.ContainsFunc(u.offered, passes) {
			return true
		}
	}
	return false
}

func (u usable) known() bool { return u.has(func(*model.Machine) bool { return true }) }

func machineLabel(machine *model.Machine, key string) (string, bool) {
	key = platform.CurrentKey(key)
	if key == corev1.LabelInstanceTypeStable && machine.Type != "" {
		return machine.Type, true
	}
	value, found := machine.Labels[key]
	return value, found
}

// allows tests only the labels that follow from the type.
func (a *alternative) allows(machine *model.Machine) bool {
	for _, test := range a.keys {
		value, found := machineLabel(machine, test.key)
		if found && meets(nodeLabel{value, true}, test.requirements) == Blocked {
			return false
		}
	}
	return true
}

func isFamilyKey(key string) bool {
	return strings.HasSuffix(key, "/instance-family") || strings.HasSuffix(key, "/sku-family")
}

func anyMachineHas(machines []*model.Machine, key, value string) bool {
	return slices.ContainsFunc(machines, func(machine *model.Machine) bool {
		own, found := machineLabel(machine, key)
		return found && own == value
	})
}

// namesMachines reports whether it selects types by name, and whether each type or family that it names is
// among the machines.
func (a *alternative) namesMachines(machines []*model.Machine) (named, known bool) {
	for _, test := range a.keys {
		isType := platform.CurrentKey(test.key) == corev1.LabelInstanceTypeStable
		for _, each := range test.requirements {
			isOtherKey := !isType && !isFamilyKey(test.key)
			if isOtherKey || !each.written.Operator.Is("In") {
				continue
			}
			isUnknown := func(v model.Value) bool { return !anyMachineHas(machines, test.key, v.Text) }
			if slices.ContainsFunc(each.written.Values, isUnknown) {
				return false, false
			}
			named = named || isType
		}
	}
	return named, true
}

func mayUseUnknownTypes(pool *model.Pool) bool {
	if len(pool.Size.Types) > 0 {
		return true
	}
	for key, label := range pool.Labels {
		isUnknown := func(family string) bool { return !anyMachineHas(pool.Size.Machines, key, family) }
		if isFamilyKey(key) && slices.ContainsFunc(label.Values, isUnknown) {
			return true
		}
	}
	return false
}
