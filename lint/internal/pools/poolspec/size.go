package poolspec

import (
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/model"
)

// MachineTypes records types that the pool's nodes may have.
func (d *Draft) MachineTypes(types ...model.Value) {
	d.Size.Types = append(d.Size.Types, types...)
	if d.Size.Span.IsZero() && len(types) > 0 {
		d.Size.Span = types[0].Span
	}
}

// MaxNodes records the most nodes, if the count is a known number. It holds for each of so many zones.
func (d *Draft) MaxNodes(count model.Value, zones int) {
	if number, known := positive(count); known && zones > 0 {
		d.Size.MaxNodes, d.Size.MaxNodesAt = number*zones, count.Span
	}
}

var reservers = map[model.Platform]machines.Reserver{
	model.EKS: machines.EKS, model.GKE: machines.GKE, model.AKS: machines.AKS,
}

// SetupOf returns what a pool adds to its machine types.
func SetupOf(pool *model.Pool) machines.Setup {
	size := &pool.Size
	setup := machines.Setup{MaxPods: int(size.MaxPods.Amount / model.Whole)}
	if size.Tuned.IsZero() {
		setup.Reserver = reservers[pool.Platform]
	}
	if size.AttachedGPUs.Set() {
		count, err := strconv.Atoi(size.AttachedGPUs.Text)
		if err != nil || !size.AttachedGPUs.Known() {
			count = -1
		}
		setup.AttachedGPUs = count
	}
	return setup
}
