package tf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// knownModule is a public module whose inputs are read in place of its source.
type knownModule struct {
	source *regexp.Regexp
	resource
}

const (
	eksModule = `terraform-aws-modules/(eks/aws|terraform-aws-eks)`
	gkeModule = `terraform-google-modules/(kubernetes-engine/google|terraform-google-kubernetes-engine)`
	// topFolder ends a source that names no folder within the module.
	topFolder = `(\.git)?(//?\.?)?(\?|$|")`
)

// knownModules are tried in order.
var knownModules = []knownModule{
	{
		source: regexp.MustCompile(eksModule + `.*/modules/eks-managed-node-group`),
		resource: resource{
			consumer: "Terraform", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { eksGroup(r, r.FallbackName, r.Root, true) },
		},
	},
	{
		source: regexp.MustCompile(eksModule + `.*/modules/self-managed-node-group`),
		resource: resource{
			consumer: "Terraform", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { eksGroup(r, r.FallbackName, r.Root, false) },
		},
	},
	{
		source: regexp.MustCompile(eksModule + `.*/modules/fargate-profile`),
		resource: resource{
			consumer: "EKS", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { r.Declaration.AddFargate(poolspec.BlocksOf(r.Root.Get("selectors"))) },
		},
	},
	{
		source: regexp.MustCompile(eksModule + `.*/modules/karpenter`),
		resource: resource{
			consumer: "EKS", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { r.Declaration.RunsKarpenter = true },
		},
	},
	{
		source:   regexp.MustCompile(eksModule + topFolder),
		resource: resource{consumer: "Terraform", creates: paths{"cluster_name", "name"}, read: readEKSModule},
	},
	{
		source: regexp.MustCompile(gkeModule + `.*autopilot`),
		resource: resource{
			consumer: "GKE", creates: paths{"name"},
			read: func(r *poolspec.Reading) { r.Declaration.SetOnDemand(poolspec.AutoProvisioning) },
		},
	},
	{
		source:   regexp.MustCompile(gkeModule + `.*/modules/gke-node-pool`),
		resource: resource{consumer: "Terraform", joins: paths{"cluster"}, read: gkeNodePool.Read},
	},
	{
		source:   regexp.MustCompile(gkeModule + `(` + topFolder + `|.*/modules/(beta-|private-|safer-)[\w-]*cluster)`),
		resource: resource{consumer: "Terraform", creates: paths{"name"}, read: readGKEModule},
	},
	{
		source:   regexp.MustCompile(`(?i)Azure/(aks/azurerm|terraform-azurerm-aks)`),
		resource: resource{consumer: "AKS", creates: paths{"cluster_name", "prefix"}, read: readAKSModule},
	},
	{
		source:   regexp.MustCompile(`(?i)avm-res-containerservice-managedcluster`),
		resource: resource{consumer: "AKS", creates: paths{"name"}, read: readAVMModule},
	},
}

var (
	poolArgument = regexp.MustCompile(`taint|node_?pool|node_?group`)
	poolSource   = regexp.MustCompile(`(?i)node[-_]?(pool|group)`)
	// A data store has node groups or pools of its own, and none of them runs pods.
	dataStoreSource   = regexp.MustCompile(`(?i)redis|valkey|elasticache|memorydb|memcache|opensearch|elasticsearch|dataproc`)
	shardArgument     = regexp.MustCompile(`num_node_groups|replicas_per_node_group`)
	karpenterArgument = regexp.MustCompile(`karpenter.*(resources|pool|provisioner)`)
	karpenterText     = regexp.MustCompile(`(?m)^\s*(nodePools?:|kind: (NodePool|Provisioner)\b)`)
)

// givesPools reports whether an argument of a module that is not here may make pools.
func givesPools(argument document.Field) bool {
	name := argument.Key.Text
	if karpenterArgument.MatchString(name) && argument.Value.Filled() && !argument.Value.Is(model.Bool) {
		return true
	}
	namesPools := poolArgument.MatchString(name) && !shardArgument.MatchString(name)
	return namesPools || holdsKarpenterPools(argument.Value)
}

func holdsKarpenterPools(node *document.Node) bool {
	return karpenterText.MatchString(node.Scalar().Text) || slices.ContainsFunc(node.List(), holdsKarpenterPools) ||
		slices.ContainsFunc(node.Entries(), func(field document.Field) bool { return holdsKarpenterPools(field.Value) })
}

func moduleKind(block terraform.Block) (resource, bool) {
	source := block.Body.Str("source")
	if created := block.Body.Get("create").Scalar(); created.Known() && created.Set() && !created.True() {
		return resource{}, false
	}
	if at := slices.IndexFunc(knownModules, func(m knownModule) bool { return m.source.MatchString(source) }); at >= 0 {
		return knownModules[at].resource, true
	}
	why := "the module " + source + " is not in the repository"
	if block.Missing {
		why = "the module " + source + " is missing, or calls itself"
	}
	isDataStore := dataStoreSource.MatchString(source) && !poolSource.MatchString(source)
	return resource{joins: paths{"cluster", "cluster_name", "cluster_id"}, read: func(r *poolspec.Reading) {
		r.Declaration.RunsKarpenter = poolspec.MayBeOn(r.Root.Get("enable_karpenter"))
		isMissingPart := block.Missing && r.Declaration.Instance != ""
		switch {
		case slices.ContainsFunc(r.Root.Fields, givesPools) && !isDataStore:
			r.NewPool(r.FallbackName).UnknownBecause(r.Root.Span, why, model.RemedyShowJSON)
		case poolSource.MatchString(source) || isMissingPart:
			r.Declaration.MorePools = model.OpenBecause(why)
		}
		if r.Declaration.Instance == "" && len(r.Drafts) == 0 { // a cluster's name alone makes no cluster
			r.Declaration.Cluster = ""
		}
	}}, true
}

// eachEntry calls read for each pool of a module's input, which is a map or a list. A list's items have no key.
func eachEntry(r *poolspec.Reading, input string, read func(key model.Value, spec *document.Node)) {
	pools := r.Root.Get(input)
	unknown := func(at model.Value) {
		r.NewPool(model.Value{Text: r.Block.Address + "." + input, Type: model.String, Span: at.Span}).UnknownNodes(at)
	}
	for _, field := range pools.Entries() {
		if field.Value.Present() {
			read(field.Key, field.Value)
		}
	}
	for _, item := range pools.List() {
		if item.Known() {
			read(r.FallbackName, item)
		} else {
			unknown(item.Value)
		}
	}
	if pools.Incomplete() {
		unknown(pools.Value)
	}
}

// valuesOf returns a map's values as a list, and anything else as it is.
func valuesOf(node *document.Node) *document.Node {
	if !node.Is(model.Map) {
		return node
	}
	list := document.NewList(node.Span)
	for _, field := range node.Fields {
		list.Items = append(list.Items, field.Value)
	}
	if node.Partial {
		list.Items = append(list.Items, poolspec.Input(node, ""))
	}
	return list
}

func readGKEModule(r *poolspec.Reading) {
	if poolspec.MayBeOn(r.Root.At("cluster_autoscaling.enabled")) {
		r.Declaration.SetOnDemand(poolspec.AutoProvisioning)
	}
	count, removed := r.Root.Get("initial_node_count"), r.Root.Get("remove_default_node_pool")
	if count.Present() && !poolspec.IsZero(count) && !removed.Scalar().True() {
		r.Declaration.MorePools = model.OpenBecause("the module's own default-pool has nodes")
	}
	read := func(key model.Value, spec *document.Node) {
		name, labels := spec.Get("name").Scalar().Or(key), r.Root.Get("node_pools_labels")
		d := r.NewPool(name, r.FallbackName)
		for key, value := range map[string]model.Value{"cluster_name": r.Root.Get("name").Scalar(), "node_pool": name} {
			if added := labels.Get("default_values", key).Scalar(); value.Known() && !added.Is("false") {
				d.DeclareLabel(model.Literal(key), value)
			} else if !added.Is("false") {
				d.LeaveUnknown(key)
			}
		}
		for _, entry := range []model.Value{model.Literal("all"), name} {
			hasEntries := labels.Filled() || r.Root.Get("node_pools_taints").Filled()
			if !entry.Known() && hasEntries {
				d.UnknownNodes(entry)
			}
			d.ReadLabels(poolspec.Input(labels, entry.Text))
			d.ReadTaintsFor("Terraform", poolspec.Input(r.Root.Get("node_pools_taints"), entry.Text), apiBlocks)
		}
		if strings.Contains(r.Root.Str("source"), "update-variant") {
			name = model.Value{}
		}
		if accelerator := spec.Get("accelerator_type"); accelerator.Present() && !accelerator.Empty() {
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
	if !r.Root.Get("node_pools").Present() {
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

func readAKSModule(r *poolspec.Reading) {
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
		Scales: paths{"auto_scaling_enabled", "enable_auto_scaling"}, Most: paths{"agents_max_count"},
		Count: paths{"agents_count"}, MaxPods: paths{"agents_max_pods"}, Disk: paths{"os_disk_size_gb"},
	}
	system.Fill(r.NewPool(name, r.FallbackName), r.Root, name)
	r.Declaration.VirtualNodes = poolspec.MayBeOn(r.Root.Get("aci_connector_linux_enabled"))
	eachEntry(r, "node_pools", func(key model.Value, spec *document.Node) {
		name := spec.Get("name").Scalar()
		d := r.NewPool(name, key)
		if !spec.Get("create_before_destroy").Scalar().Is("false") { // the name gets a random suffix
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
