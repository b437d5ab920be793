package pools

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Terraform converts numbers and booleans, and its JSON syntax may write one block without a list.
var (
	apiBlocks   = taintShape{fields: taintFields, spelling: model.UpperCase, converts: true, blocks: true}
	plainBlocks = taintShape{fields: taintFields, converts: true, blocks: true}
)

var (
	eksNodeGroup = layout{
		name: "node_group_name", labels: "labels", taints: "taint", shape: apiBlocks, platform: (*draft).addManagedEKS, more: addNodeGroupResource,
		machine: machineLayout{types: "instance_types", image: "ami_type", spot: "capacity_type"},
		size:    sizeLayout{most: "scaling_config.max_size", disk: "disk_size"},
	}
	gkeNodePool = layout{
		name: "name", labels: "node_config.labels", taints: "node_config.taint", shape: apiBlocks, platform: (*draft).addGKE,
		strayLabels: "labels", strayTaints: "taint",
		machine: machineLayout{
			types: "node_config.machine_type", zones: "node_locations", image: "node_config.image_type", spot: "node_config.spot",
			gpu: "node_config.guest_accelerator", sandbox: "node_config.sandbox_config.sandbox_type node_config.sandbox_config.type",
			archTaint: "node_config.taint_config.architecture_taint_behavior", queued: "queued_provisioning.enabled",
		},
		size: sizeLayout{
			defaultType: gkeDefaultType, total: "autoscaling.total_max_node_count", most: "autoscaling.max_node_count", count: "node_count", first: "initial_node_count",
			perZone: true, disk: "node_config.disk_size_gb", maxPods: "max_pods_per_node",
			otherDisk: "node_config.ephemeral_storage_local_ssd_config node_config.ephemeral_storage_config",
		},
		more: func(d *draft, spec *document.Node) {
			if r := d.reading; r.cluster != nil && !r.setting(spec, "node_locations").Set() {
				d.gkeClusterZones(r.cluster.Get("location").Scalar(), r.cluster.Get("node_locations"))
			}
			requireValues("node_config.taint")(d, spec)
			if effective := spec.At("node_config.effective_taints"); effective.Is(model.List) { // only a state has them
				d.readTaintsFor("GKE", effective, apiBlocks)
			}
		},
	}
	aksNodePool = layout{
		name: "name", labels: "node_labels", taints: "node_taints", startupTaints: "node_initialization_taints", shape: stringTaints, platform: (*draft).addAKS,
		machine: machineLayout{
			types: "vm_size", image: "os_type", spot: "priority scale_set_priority", critical: "only_critical_addons_enabled", mode: "mode",
			zones: "zones availability_zones", region: "/location",
		},
		size: sizeLayout{
			scales: "auto_scaling_enabled enable_auto_scaling", most: "max_count", count: "node_count count_of", maxPods: "max_pods",
			disk: "os_disk_size_gb", otherDisk: "kubelet_disk_type", sharedGPUs: "gpu_instance gpu_instance_profile",
		},
	}
	digitalOceanPool = layout{
		name: "name", labels: "labels", taints: "taint", shape: plainBlocks, platform: presumedName(platform.DOKSPoolKey), more: requireValues("taint"),
		size: sizeLayout{types: "size", scales: "auto_scale", most: "max_nodes", count: "node_count"},
	}
	linodePool = layout{
		name: "label", labels: "labels", taints: "taint", shape: plainBlocks,
		size: sizeLayout{types: "type", most: "autoscaler.max", count: "count node_count"},
	}
	civoPool = layout{
		name: "label", labels: "labels", taints: "taint", shape: plainBlocks,
		size: sizeLayout{types: "size target_nodes_size", count: "node_count num_target_nodes"},
	}
	oraclePool   = layout{name: "name", more: addOracle, size: sizeLayout{types: "node_shape", count: "node_config_details.size"}}
	scalewayPool = layout{
		name: "name", labels: "labels", taints: "taints", startupTaints: "startup_taints", shape: plainBlocks,
		platform: presumedName(platform.ScalewayPoolKey), more: addScalewayTags,
		size: sizeLayout{types: "node_type", scales: "autoscaling", most: "max_size", count: "size"},
	}
	ovhPool = layout{
		name: "name", labels: "template.metadata.labels", taints: "template.spec.taints", shape: plainBlocks,
		size: sizeLayout{types: "flavor_name", scales: "autoscale", most: "max_nodes", count: "desired_nodes"},
	}
	yandexPool = layout{
		name: "name", labels: "node_labels", taints: "node_taints", shape: stringTaints,
		size: sizeLayout{most: "scale_policy.auto_scale.max", count: "scale_policy.fixed_scale.size"},
	}
)

const gkeDefaultType = "e2-medium"

func noPools(*reading) {}

var resources = map[string]resource{
	"aws_eks_cluster":    {"EKS", "name", "", readEKSCluster},
	"aws_eks_node_group": {"Terraform", "", "cluster_name", eksNodeGroup.read},
	"aws_eks_fargate_profile": {"EKS", "", "cluster_name", func(r *reading) {
		r.declaration.addFargate(blocksOf(r.Root.Get("selector")))
	}},
	"aws_eks_addon": {"EKS", "", "cluster_name", func(r *reading) {
		r.addon(r.Root.Get("addon_name").Scalar(), r.Root.Get("configuration_values"))
	}},
	"aws_autoscaling_group":                {"EKS", "", "", readAutoscalingGroup},
	"google_container_cluster":             {"Terraform", "name", "", readGKECluster},
	"google_container_node_pool":           {"Terraform", "", "cluster", gkeNodePool.read},
	"azurerm_kubernetes_cluster":           {"AKS", "name", "", readAKSCluster},
	"azurerm_kubernetes_automatic_cluster": {"AKS", "name", "", func(r *reading) { r.declaration.onDemand(aksAutoProvisioning) }},
	"azurerm_kubernetes_cluster_node_pool": {"AKS", "", "kubernetes_cluster_id", func(r *reading) {
		aksNodePool.read(r)
		r.defaultAKSMode("user")
	}},
	"digitalocean_kubernetes_cluster":       {"Terraform", "name", "", digitalOceanPool.with("node_pool", "", "").read},
	"digitalocean_kubernetes_node_pool":     {"Terraform", "", "cluster_id", digitalOceanPool.read},
	"civo_kubernetes_cluster":               {"Terraform", "name", "", func(r *reading) { r.readCivo(civoPool.with("pools", "", "")) }},
	"civo_kubernetes_node_pool":             {"Terraform", "", "cluster_id", func(r *reading) { r.readCivo(civoPool) }},
	"oci_containerengine_cluster":           {"OKE", "name", "", noPools},
	"oci_containerengine_node_pool":         {"OKE", "", "cluster_id", oraclePool.read},
	"oci_containerengine_virtual_node_pool": {"OKE", "", "cluster_id", func(r *reading) { r.declaration.OpenBecause = "its virtual nodes are not read" }},
	"linode_lke_cluster":                    {"Terraform", "label", "", linodePool.with("pool", "", "").read},
	"linode_lke_node_pool":                  {"Terraform", "", "cluster_id", linodePool.read},
	"scaleway_k8s_cluster":                  {"Scaleway", "name", "", noPools},
	"scaleway_k8s_pool":                     {"Scaleway", "", "cluster_id", scalewayPool.read},
	"ovh_cloud_project_kube":                {"Terraform", "name", "", noPools},
	"ovh_cloud_project_kube_nodepool":       {"Terraform", "", "kube_id", ovhPool.read},
	"yandex_kubernetes_cluster":             {"Yandex Cloud", "name", "", noPools},
	"yandex_kubernetes_node_group":          {"Yandex Cloud", "", "cluster_id", yandexPool.read},
}

// blocksOf returns nested blocks, also the one that the JSON syntax writes without a list.
func blocksOf(node *document.Node) []*document.Node {
	if node.Is(model.Map) || node.Is(model.Hole) {
		return []*document.Node{node}
	}
	return node.List()
}

// mayBeOn reports whether a boolean is true or unknown.
func mayBeOn(node *document.Node) bool { return node.Scalar().True() || node.Is(model.Hole) }

func readEKSCluster(r *reading) {
	r.karpenterTags(r.Root.Get("tags"))
	r.hybridNodes(r.Root.Get("remote_network_config"))
	r.autoMode(r.Root.At("compute_config.enabled"), r.Root.At("compute_config.node_pools"))
}

var region = regexp.MustCompile(`^[a-z]+-[a-z]+\d+$`)

func readGKECluster(r *reading) {
	autopilot, removed := r.Root.Get("enable_autopilot"), r.Root.Get("remove_default_node_pool")
	if mayBeOn(autopilot) || mayBeOn(r.Root.At("cluster_autoscaling.enabled")) {
		r.declaration.onDemand(autoProvisioning)
	}
	switch {
	case autopilot.Scalar().True():
	case r.Root.Get("node_pool").Filled():
		gkeNodePool.with("node_pool", "", "").read(r)
	case !removed.Scalar().True():
		name := model.Literal("default-pool")
		d := r.pool(name)
		spec := r.Root
		// A zonal cluster lists only its other zones.
		if zones, location := spec.Get("node_locations"), spec.Get("location"); zones.Filled() && !region.MatchString(location.Scalar().Text) {
			spec = spec.Copy()
			spec.Put(model.Literal("node_locations"), document.NewList(zones.Span, append(blocksOf(zones), cmp.Or(location, document.NewScalar(model.Hole, "", zones.Span)))...))
		}
		gkeNodePool.fill(d, spec, name)
		if removed.Is(model.Hole) {
			d.addGap("whether it exists", removed.Value)
		}
	}
}

// presumedName adds a pool-name label that is commonly seen on nodes but that the provider does not document.
func presumedName(key string) func(*draft, model.Value, machine) {
	return func(d *draft, name model.Value, _ machine) {
		d.nameLabel(key, name)
		label := d.Labels[key]
		label.Presumed = true
		d.Labels[key] = label
	}
}

func addNodeGroupResource(d *draft, spec *document.Node) {
	r := d.reading
	template := r.setting(spec, "launch_template.id launch_template.name")
	if !d.launchTemplate(template) && template.Set() {
		d.Size.Tuned = template.Span
	} else {
		d.defaultEKSType(spec)
	}
	d.zones(r.subnetZones(spec.Get("subnet_ids")), model.Value{})
	if prefix := spec.Get("node_group_name_prefix").Scalar(); prefix.Known() && !prefix.Empty() && spec.Get("node_group_name").Scalar().Empty() {
		d.generatedName(prefix.Text, prefix.Span)
	}
}

// defaultEKSType records the type of a managed group that names none. With an image for Arm or GPUs, it is not known.
func (d *draft) defaultEKSType(spec *document.Node) {
	image := d.reading.setting(spec, "ami_type")
	if !image.Set() || image.Known() && (strings.HasSuffix(image.Text, "x86_64") || strings.HasSuffix(image.Text, "x86_64_STANDARD")) {
		d.defaultType("t3.medium", spec, "instance_types instance_type instance_requirements")
	}
}

// launchTemplate reads the machine type and user data of the launch template with an id or name, and reports whether the root has it.
func (d *draft) launchTemplate(reference model.Value) (found bool) {
	templates := d.reading.launchTemplates(reference)
	for _, template := range templates {
		d.userData(template.Get("user_data"))
		if named := d.reading.at(template, "instance_type"); named != nil {
			d.machineTypes(named.Value)
		} else if required := template.Get("instance_requirements"); required.Filled() {
			d.unknownType(required.Span)
		}
	}
	return len(templates) > 0
}

// launchTemplates returns the bodies of the root's launch templates with an id or name.
func (r *reading) launchTemplates(reference model.Value) (bodies []*document.Node) {
	for _, block := range r.root.OfType("aws_launch_template") {
		named := reference.Type == model.String && slices.Contains([]string{block.Body.Str("name"), block.Body.Str("id")}, reference.Text)
		if block.Names(reference) || named {
			bodies = append(bodies, block.Body)
		}
	}
	return bodies
}

// readCivo reads pools whose counts Civo's autoscaler changes, if the cluster installs it.
func (r *reading) readCivo(l layout) {
	l.read(r)
	applications := r.cluster.Get("applications").Scalar()
	for _, d := range r.drafts {
		if !applications.Known() || strings.Contains(strings.ToLower(applications.Text), "autoscaler") {
			d.Size.MaxNodes, d.Size.Resizable = 0, false
		}
	}
	if r.Root.Get("num_target_nodes").Present() && len(r.drafts) == 0 {
		r.declaration.OpenBecause = "its default pool is not read"
	}
}

// addOracle reads the labels of an OKE pool. Its taints can only be flags of the kubelet.
func addOracle(d *draft, spec *document.Node) {
	for _, label := range blocksOf(spec.Get("initial_node_labels")) {
		d.declareLabel(input(label, "key").Scalar(), input(label, "value").Scalar())
	}
	d.userData(input(spec.Get("node_metadata"), "user_data"))
	if arguments := spec.Get("node_metadata", "kubelet-extra-args"); arguments.Is(model.String) || arguments.Is(model.Hole) {
		d.userData(arguments)
	}
	d.leaveUnknown("name", "displayName", "hostname", "internal_addr") // OKE sets these without a prefix
}

func addScalewayTags(d *draft, spec *document.Node) {
	for _, tag := range scalars(spec.Get("tags")) {
		if !tag.Known() && !strings.Contains(blankHoles(tag), "=") {
			d.unknownNodes(tag)
			continue
		}
		rest, isTaint := strings.CutPrefix(tag.Text, "taint=")
		rest, bare := strings.CutPrefix(rest, "noprefix=")
		entry := substring(tag, len(tag.Text)-len(rest), len(tag.Text))
		if !bare {
			entry.Text = "k8s.scaleway.com/" + entry.Text
		}
		if isTaint {
			d.readTaintsFor("Scaleway", document.NewList(tag.Span, &document.Node{Value: entry}), stringTaints)
		} else if strings.Contains(rest, "=") {
			d.labelStrings([]*document.Node{{Value: entry}})
		}
	}
}
