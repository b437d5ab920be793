package pools

import (
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const aksModeKey = "kubernetes.azure.com/mode"

// defaultAKSMode sets the mode label of the pools that state no mode.
func (r *reading) defaultAKSMode(mode string) {
	for _, d := range r.drafts {
		d.defaultLabel(aksModeKey, fixedLabel(mode, d.Span))
	}
}

// addAKS adds what AKS gives a pool with this exact name.
func (d *draft) addAKS(name model.Value, m machine) {
	const priorityKey = "kubernetes.azure.com/scalesetpriority"
	d.Platform = model.AKS
	d.nameLabel(platform.AKSPoolKey, name)
	d.nameLabel("agentpool", name)
	d.addMachine(m)
	if !m.mode.Known() {
		d.leaveUnknown(aksModeKey)
	} else if !m.mode.Empty() {
		d.defaultLabel(aksModeKey, fixedLabel(strings.ToLower(m.mode.Text), m.mode.Span))
	}
	if m.critical.True() || !m.critical.Known() {
		d.addImpliedBy(m.critical, d.impliedTaint("AKS", criticalAddonsKey, "true", model.NoSchedule, m.critical.Span))
	}
	if m.isSpot() || !m.spot.Known() {
		d.addImpliedBy(m.spot, d.impliedTaint("AKS", priorityKey, "spot", model.NoSchedule, m.spot.Span))
	}
	switch {
	case m.isSpot():
		d.defaultLabel(priorityKey, fixedLabel("spot", m.spot.Span))
		d.defaultLabel("kubernetes.azure.com/priority", fixedLabel("spot", m.spot.Span))
	case m.spot.Known() && !d.PartialLabels:
		d.defaultLabel(priorityKey, model.Label{})
		d.defaultLabel("kubernetes.azure.com/priority", fixedLabel("regular", m.spot.Span))
	}
}
