package tf

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads the inputs of the module terraform-google-modules/kubernetes-engine.
// https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/bb176b213/cluster.tf

var gkeDropped = strays("node_pools_labels", "node_pools_taints")

func readGKEModule(r *poolspec.Reading) {
	if poolspec.MayBeOn(r.Root.At("cluster_autoscaling.enabled")) {
		r.Declaration.SetOnDemand(poolspec.AutoProvisioning)
	}
	count, removed := r.Root.Get("initial_node_count"), r.Root.Get("remove_default_node_pool")
	if count.Present() && !poolspec.IsZero(count) && !removed.Scalar().True() {
		r.Declaration.MorePools = model.OpenBecause("the module's own default-pool has nodes")
	}
	read := func(key model.Value, spec *document.Node) {
		spec = withoutDropped(r, spec, majors{}, gkeDropped)
		name := spec.Get("name").Scalar().Or(key)
		labels, taints := poolspec.Input(r.Root, "node_pools_labels"), poolspec.Input(r.Root, "node_pools_taints")
		d := r.NewPool(name, r.FallbackName)
		for key, value := range map[string]model.Value{"cluster_name": r.Root.Get("name").Scalar(), "node_pool": name} {
			switch {
			case labels.Get("default_values", key).Scalar().Is("false"):
			case value.Known() && value.Set():
				d.DeclareLabel(model.Literal(key), value)
			default:
				d.LeaveUnknown(key)
			}
		}
		for _, entry := range []model.Value{model.Literal("all"), name} {
			hasEntries := labels.Filled() || taints.Filled()
			if !entry.Known() && hasEntries {
				d.UnknownNodes(entry)
			}
			d.ReadLabels(poolspec.Input(labels, entry.Text))
			d.ReadTaintsFor("Terraform", poolspec.Input(taints, entry.Text), apiBlocks)
		}
		if strings.Contains(r.Root.Str("source"), "update-variant") {
			name = model.Value{}
		}
		switch accelerator, count := spec.Get("accelerator_type"), poolspec.Input(spec, "accelerator_count"); {
		case !accelerator.Present() || accelerator.Empty() || poolspec.IsZero(count):
		case !count.Present() && !isWrapper(r):
			noteDropped(r, spec.Field("accelerator_type"), "it only with accelerator_count")
		default:
			d.DefaultLabel(poolspec.AcceleratorKey, poolspec.ListedLabel(accelerator.Value))
		}
		if !r.Setting(spec, "node_locations").Set() {
			gkeModuleZones(d)
		}
		d.AddGKE(name, poolspec.Machine{
			Types: poolspec.Scalars(spec.Get("machine_type")), Image: spec.Get("image_type").Scalar(),
			Spot: spec.Get("spot").Scalar(),
			GPU:  spec.Get("accelerator_count"), Sandbox: r.At(spec, "sandbox_enabled", "/sandbox_enabled").Scalar(),
			Zones:  poolspec.CommaSeparated(spec.Get("node_locations").Scalar()),
			Queued: spec.Get("queued_provisioning").Scalar(),
		})
		gkeModuleSize(d, spec)
	}
	if !poolspec.Input(r.Root, "node_pools").Present() {
		read(model.Literal("default-node-pool"), document.NewMap(r.Root.Span))
	}
	eachEntry(r, "node_pools", read)
	eachEntry(r, "windows_node_pools", func(key model.Value, spec *document.Node) {
		read(key, document.Overlay(document.NewMap(spec.Span,
			document.Field{Key: model.Literal("image_type"),
				Value: document.NewScalar(model.String, "windows", spec.Span)}), spec))
	})
	checkTaintKeys(r)
}

// gkeModuleZones reads the cluster's zones. A zonal cluster is in the first, and its nodes are in all.
func gkeModuleZones(d *poolspec.Draft) {
	if zones := poolspec.Scalars(d.Reading.Root.Get("zones")); len(zones) > 0 {
		d.SetZones(zones, model.Value{})
	} else {
		d.ZoneCount = poolspec.GKEDefaultZones
	}
}

func gkeModuleSize(d *poolspec.Draft, spec *document.Node) {
	r := d.Reading
	size := poolspec.SizeLayout{
		Total: paths{"total_max_count"}, Most: paths{"max_count"}, PerZone: true,
		MaxPods: paths{"max_pods_per_node", "/default_max_pods_per_node"},
		Disk:    paths{"disk_size_gb"}, OtherDisk: paths{"local_ssd_ephemeral_storage_count",
			"local_ssd_ephemeral_count"},
		SharedGPUs: paths{"gpu_sharing_strategy", "gpu_partition_size"},
	}
	scales := r.Setting(spec, "autoscaling") // on by default
	if !scales.Known() || scales.Is("false") {
		size.Total, size.Most = nil, nil
	}
	if scales.Is("false") {
		size.Count = paths{"node_count"}
	}
	size.Read(d, spec, "")
	d.DefaultType(gkeDefaultType, spec, "machine_type")
	if size.Most != nil && !r.Setting(spec, "total_max_count", "max_count").Set() {
		d.MaxNodes(model.Value{Text: "100", Type: model.Number, Span: d.Span}, d.ZoneCount)
	}
}

// readGKEPoolModule reads modules/gke-node-pool, whose inputs are the resource's, but autoscale unless they say not to.
func readGKEPoolModule(r *poolspec.Reading) {
	if r.Root.Field("autoscaling") == nil && !r.Root.Partial {
		scaling := document.NewMap(r.Root.Span)
		scaling.Put(model.Literal("max_node_count"), document.NewScalar(model.Number, "100", r.Root.Span))
		r.Root = r.Root.Copy()
		r.Root.Put(model.Literal("autoscaling"), scaling)
	}
	gkeNodePool.Read(r)
}
