package tf

import (
	"cmp"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads the inputs of the module Azure/aks, and of its successor among the Azure Verified Modules.
// https://github.com/Azure/terraform-azurerm-aks/blob/e29456e/variables.tf

var aksDropped = append(strays("node_labels", "node_taints"),
	droppedInput{"enable_auto_scaling", "auto_scaling_enabled", majors{from: 11}},
	droppedInput{"auto_scaling_enabled", "enable_auto_scaling", majors{to: 10}},
)

func readAKSSystemPool(r *poolspec.Reading) {
	name := r.Root.Get("agents_pool_name").Scalar().Or(model.Literal("nodepool"))
	system := poolspec.Layout{
		Labels: paths{"agents_labels"}, Taints: paths{"agents_taints"}, Shape: poolspec.StringTaints,
		Platform: (*poolspec.Draft).AddAKS,
	}
	system.Machine = poolspec.MachineLayout{
		Types: paths{"agents_size"}, Critical: paths{"only_critical_addons_enabled"},
		Zones: paths{"agents_availability_zones"}, Region: paths{"location"},
	}
	system.Size = poolspec.SizeLayout{
		DefaultType: "Standard_D2s_v3",
		Scales:      paths{"auto_scaling_enabled", "enable_auto_scaling"}, Most: paths{"agents_max_count"},
		Count: paths{"agents_count"}, MaxPods: paths{"agents_max_pods"}, Disk: paths{"os_disk_size_gb"},
	}
	system.Fill(r.NewPool(name, r.FallbackName), r.Root, name)
}

func readAKSModule(r *poolspec.Reading) {
	readAKSSystemPool(r)
	aksProvisioning(r, r.Root)
	pinned := pinnedMajors(r)
	r.Declaration.VirtualNodes = poolspec.MayBeOn(r.Root.Get("aci_connector_linux_enabled"))
	eachEntry(r, "node_pools", func(key model.Value, spec *document.Node) {
		spec = withoutDropped(r, spec, pinned, aksDropped)
		name := spec.Get("name").Scalar()
		d := r.NewPool(name, key)
		keepsName := pinned.within(majors{to: 7}) || spec.Get("create_before_destroy").Scalar().Is("false")
		if !keepsName { // it gets a random suffix
			name = model.Value{}
		}
		aksNodePool.Fill(d, spec, name)
	})
}

func readAVMModule(r *poolspec.Reading) {
	read := func(key model.Value, spec *document.Node) {
		name := spec.Get("name").Scalar()
		d := r.NewPool(name, key)
		if poolspec.MayBeOn(r.Root.Get("create_agentpools_before_destroy")) { // the name gets a suffix
			name = model.Value{}
		}
		aksNodePool.Fill(d, spec, name)
	}
	read(model.Literal("systempool"), cmp.Or(r.At(r.Root, "default_agent_pool", "default_node_pool"),
		document.NewMap(r.Root.Span)))
	eachEntry(r, "agent_pools", read)
	eachEntry(r, "node_pools", read)
	aksProvisioning(r, r.Root)
	aksSKU(r, r.Root)
}
