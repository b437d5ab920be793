package pools

import (
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

const aksModeKey = "kubernetes.azure.com/mode"

// defaultAKSMode gives the pools that state no mode the one of their resource.
func (r *reading) defaultAKSMode(mode string) {
	for _, d := range r.drafts {
		d.derive(aksModeKey, fixed(mode, d.Span))
	}
}

// addAKS adds what AKS gives a pool with this exact name.
func (d *draft) addAKS(name model.Value, m machine) {
	const priorityKey = "kubernetes.azure.com/scalesetpriority"
	d.Platform = model.AKS
	d.nameLabel(aksPoolKey, name)
	d.nameLabel("agentpool", name)
	d.addMachine(m)
	if !m.mode.Known() {
		d.leaveUnknown(aksModeKey)
	} else if !m.mode.Empty() {
		d.derive(aksModeKey, fixed(strings.ToLower(m.mode.Text), m.mode.Span))
	}
	if m.critical.True() || !m.critical.Known() {
		d.addUnless(m.critical, d.implied("AKS", criticalAddonsKey, "true", model.NoSchedule, m.critical.Span))
	}
	if m.isSpot() || !m.spot.Known() {
		d.addUnless(m.spot, d.implied("AKS", priorityKey, "spot", model.NoSchedule, m.spot.Span))
	}
	switch {
	case m.isSpot():
		d.derive(priorityKey, fixed("spot", m.spot.Span))
		d.derive("kubernetes.azure.com/priority", fixed("spot", m.spot.Span))
	case m.spot.Known() && !d.PartialLabels:
		d.derive(priorityKey, model.Label{})
		d.derive("kubernetes.azure.com/priority", fixed("regular", m.spot.Span))
	}
}
