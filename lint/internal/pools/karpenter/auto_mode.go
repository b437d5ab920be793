package karpenter

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// AutoMode adds the built-in pools of EKS Auto Mode that are switched on. All its other pools are NodePools.
func AutoMode(r *poolspec.Reading, enabled, builtIn *document.Node) {
	if !poolspec.MayBeOn(enabled) {
		return
	}
	// Each node runs its own DNS.
	r.Declaration.RunsKarpenter, r.Declaration.CustomDNS = true, true
	names := poolspec.Scalars(builtIn)
	if !enabled.Known() || builtIn.Incomplete() || slices.ContainsFunc(names, poolspec.IsHole) {
		r.Declaration.MorePools = model.OpenBecause("EKS Auto Mode may have built-in pools that the files do not tell")
		return
	}
	for _, name := range names {
		if name.Is("system") || name.Is("general-purpose") {
			addBuiltIn(r.NewPool(name), name)
		}
	}
}

func addBuiltIn(d *poolspec.Draft, name model.Value) {
	d.NameLabel(platform.KarpenterPoolKey, name)
	d.DefaultLabel(poolspec.CapacityTypeKey, poolspec.FixedLabel("on-demand", d.Span))
	d.DefaultLabel(autoModeProvider+"/instance-category",
		poolspec.ListedLabel(model.Literal("c"), model.Literal("m"), model.Literal("r")))
	d.DefaultLabel(autoModeProvider+"/instance-generation",
		model.Label{State: model.LabelOpen, Limits: []model.Requirement{
			{Operator: model.Literal("Gt"), Values: []model.Value{model.Literal("4")}},
		}})
	d.DefaultLabel(autoModeProvider+"/instance-gpu-*", model.Label{})
	if name.Is("system") {
		// The guide gives only the key.
		taint := d.ImpliedTaint("EKS Auto Mode", poolspec.CriticalAddonsKey, "", model.NoSchedule, name.Span)
		taint.Presumed = true
		d.AddTaint(taint)
	} else {
		d.DefaultLabel(poolspec.ArchKey, poolspec.FixedLabel("amd64", d.Span))
	}
	chooseTypes(d, autoModeProvider)
	addWellKnownLabels(d, autoModeProvider)
}
