package poolspec

import (
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const aksModeKey = "kubernetes.azure.com/mode"

// DefaultAKSMode sets the mode label of the pools that state no mode.
func (r *Reading) DefaultAKSMode(mode string) {
	for _, d := range r.Drafts {
		d.DefaultLabel(aksModeKey, FixedLabel(mode, d.Span))
	}
}

// AddAKS adds what AKS gives a pool with this exact name.
func (d *Draft) AddAKS(name model.Value, m Machine) {
	const priorityKey = "kubernetes.azure.com/scalesetpriority"
	d.Platform = model.AKS
	d.NameLabel(platform.AKSPoolKey, name)
	d.NameLabel("agentpool", name)
	d.AddMachine(m)
	if !m.Mode.Known() {
		d.LeaveUnknown(aksModeKey)
	} else if !m.Mode.Empty() {
		d.DefaultLabel(aksModeKey, FixedLabel(strings.ToLower(m.Mode.Text), m.Mode.Span))
	}
	if m.Critical.True() || !m.Critical.Known() {
		d.AddImpliedBy(m.Critical, d.ImpliedTaint("AKS", CriticalAddonsKey, "true", model.NoSchedule, m.Critical.Span))
	}
	if m.isSpot() || !m.Spot.Known() {
		d.AddImpliedBy(m.Spot, d.ImpliedTaint("AKS", priorityKey, "spot", model.NoSchedule, m.Spot.Span))
	}
	switch {
	case m.isSpot():
		d.DefaultLabel(priorityKey, FixedLabel("spot", m.Spot.Span))
		d.DefaultLabel("kubernetes.azure.com/priority", FixedLabel("spot", m.Spot.Span))
	case m.Spot.Known() && !d.PartialLabels:
		d.DefaultLabel(priorityKey, model.Label{})
		d.DefaultLabel("kubernetes.azure.com/priority", FixedLabel("regular", m.Spot.Span))
	}
}
