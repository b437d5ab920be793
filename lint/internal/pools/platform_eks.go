package pools

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const (
	eksCapacityKey   = "eks.amazonaws.com/capacityType"
	computeTypeKey   = "eks.amazonaws.com/compute-type"
	autoModeHardware = "eks.amazonaws.com/instance-*"
)

// addEKS adds what every node group on EKS has.
func (d *draft) addEKS(m machine) {
	d.Platform = model.EKS
	d.lacks = []string{
		eksCapacityKey, computeTypeKey, autoModeHardware,
		capacityTypeKey, "karpenter.sh/initialized", "karpenter.sh/registered", awsProvider + "/*",
	}
	switch image := m.image.Text; {
	case !m.image.Known():
	case strings.Contains(image, "ARM_64"):
		d.defaultLabel(archKey, fixedLabel("arm64", m.image.Span))
	case strings.Contains(image, "x86_64"):
		d.defaultLabel(archKey, fixedLabel("amd64", m.image.Span))
	}
	d.addMachine(m)
}

// addManagedEKS adds what EKS gives a managed node group with this exact name.
func (d *draft) addManagedEKS(name model.Value, m machine) {
	d.addEKS(m)
	if generated := len(d.Labels[platform.EKSGroupKey].Patterns) > 0; !generated {
		d.nameLabel(platform.EKSGroupKey, name)
	}
	capacity := fixedLabel("ON_DEMAND", m.spot.Span)
	switch {
	case !m.spot.Known():
		capacity = matchingLabel(m.spot.Span, "ON_DEMAND", "SPOT", "CAPACITY_BLOCK")
	case strings.Contains(strings.ToUpper(m.spot.Text), "BLOCK"):
		capacity = fixedLabel("CAPACITY_BLOCK", m.spot.Span)
	case m.isSpot():
		capacity = fixedLabel("SPOT", m.spot.Span)
	}
	d.defaultLabel(eksCapacityKey, capacity)
}

// matchingLabel returns an unknown label whose value matches one of the patterns.
func matchingLabel(span model.Span, patterns ...string) model.Label {
	return model.Label{State: model.LabelUnknown, Patterns: patterns, Span: span}
}

// generatedName limits the name of a managed group to those that Terraform makes from a prefix.
func (d *draft) generatedName(prefix string, span model.Span) {
	const suffixLength = 26
	d.Labels[platform.EKSGroupKey] = matchingLabel(span, prefix+strings.Repeat("?", suffixLength))
}

// autoMode adds the built-in pools of EKS Auto Mode that are switched on. All its other pools are NodePools.
func (r *reading) autoMode(enabled, builtIn *document.Node) {
	if !mayBeOn(enabled) {
		return
	}
	// Each node runs its own DNS.
	r.declaration.RunsKarpenter, r.declaration.CustomDNS = true, true
	names := scalars(builtIn)
	if !enabled.Known() || builtIn.Incomplete() || slices.ContainsFunc(names, isHole) {
		r.declaration.OpenBecause = "EKS Auto Mode may have built-in pools that the files do not tell"
		return
	}
	for _, name := range names {
		if name.Is("system") || name.Is("general-purpose") {
			r.pool(name).addBuiltIn(name)
		}
	}
}

func (d *draft) addBuiltIn(name model.Value) {
	d.nameLabel(platform.KarpenterPoolKey, name)
	d.defaultLabel(capacityTypeKey, fixedLabel("on-demand", d.Span))
	d.defaultLabel(autoModeProvider+"/instance-category", listedLabel(model.Literal("c"), model.Literal("m"), model.Literal("r")))
	d.defaultLabel(autoModeProvider+"/instance-generation", model.Label{State: model.LabelOpen, Limits: []model.Requirement{
		{Operator: model.Literal("Gt"), Values: []model.Value{model.Literal("4")}},
	}})
	d.defaultLabel(autoModeProvider+"/instance-gpu-*", model.Label{})
	if name.Is("system") {
		// The guide gives only the key.
		taint := d.impliedTaint("EKS Auto Mode", criticalAddonsKey, "", model.NoSchedule, name.Span)
		taint.Presumed = true
		d.addTaint(taint)
	} else {
		d.defaultLabel(archKey, fixedLabel("amd64", d.Span))
	}
	d.chooseTypes(autoModeProvider)
	d.addWellKnownLabels(autoModeProvider)
}

// hybridNodes opens a cluster that takes nodes from a network outside AWS.
func (r *reading) hybridNodes(remoteNetwork *document.Node) {
	if remoteNetwork.Filled() {
		r.declaration.OpenBecause = "its hybrid nodes are in no file"
	}
}

// karpenterTags notes that a cluster runs Karpenter, if one of the maps of tags is meant for it.
func (r *reading) karpenterTags(tags ...*document.Node) {
	if slices.ContainsFunc(tags, func(each *document.Node) bool { return each.Get(discoveryKey).Present() }) {
		r.declaration.RunsKarpenter = true
	}
}

func (decl *Declaration) addFargate(selectors []*document.Node) {
	for _, selector := range selectors {
		namespace := selector.Str("namespace")
		if namespace == "" {
			namespace = "*"
		}
		labels := map[string]string{}
		for _, field := range selector.Get("labels").Entries() {
			if field.Key.Known() && field.Value.Known() {
				labels[field.Key.Text] = field.Value.Text
			}
		}
		decl.Fargate = append(decl.Fargate, model.FargateSelector{Namespace: namespace, Labels: labels})
	}
}
