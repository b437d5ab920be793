package tf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Terraform converts numbers and booleans, and its JSON syntax may write one block without a list.
var (
	apiBlocks = poolspec.TaintShape{
		Fields: poolspec.TaintFields, Spelling: model.UpperCase, Converts: true, Blocks: true,
	}
	plainBlocks = poolspec.TaintShape{Fields: poolspec.TaintFields, Converts: true, Blocks: true}
)

var (
	digitalOceanPool = poolspec.Layout{
		Name: paths{"name"}, Labels: paths{"labels"}, Taints: paths{"taint"}, Shape: plainBlocks,
		Platform: presumedName(platform.DOKSPoolKey), More: requireValues("taint"),
		Size: poolspec.SizeLayout{
			Types: paths{"size"}, Scales: paths{"auto_scale"}, Most: paths{"max_nodes"}, Count: paths{"node_count"},
		},
	}
	linodePool = poolspec.Layout{
		Name: paths{"label"}, Labels: paths{"labels"}, Taints: paths{"taint"}, Shape: plainBlocks,
		Size: poolspec.SizeLayout{
			Types: paths{"type"}, Most: paths{"autoscaler.max"}, Count: paths{"count", "node_count"},
		},
	}
	civoPool = poolspec.Layout{
		Name: paths{"label"}, Labels: paths{"labels"}, Taints: paths{"taint"}, Shape: plainBlocks,
		Size: poolspec.SizeLayout{
			Types: paths{"size", "target_nodes_size"}, Count: paths{"node_count", "num_target_nodes"},
		},
	}
	oraclePool = poolspec.Layout{
		Name: paths{"name"}, More: addOracle,
		Size: poolspec.SizeLayout{Types: paths{"node_shape"}, Count: paths{"node_config_details.size"}},
	}
	scalewayPool = poolspec.Layout{
		Name: paths{"name"}, Labels: paths{"labels"}, Taints: paths{"taints"}, StartupTaints: paths{"startup_taints"},
		Shape:    plainBlocks,
		Platform: presumedName(platform.ScalewayPoolKey), More: addScalewayTags,
		Size: poolspec.SizeLayout{
			Types: paths{"node_type"}, Scales: paths{"autoscaling"}, Most: paths{"max_size"}, Count: paths{"size"},
		},
	}
	ovhPool = poolspec.Layout{
		Name: paths{"name"}, Labels: paths{"template.metadata.labels"}, Taints: paths{"template.spec.taints"},
		Shape: plainBlocks,
		Size: poolspec.SizeLayout{
			Types: paths{"flavor_name"}, Scales: paths{"autoscale"}, Most: paths{"max_nodes"},
			Count: paths{"desired_nodes"},
		},
	}
	yandexPool = poolspec.Layout{
		Name: paths{"name"}, Labels: paths{"node_labels"}, Taints: paths{"node_taints"}, Shape: poolspec.StringTaints,
		Size: poolspec.SizeLayout{
			Most: paths{"scale_policy.auto_scale.max"}, Count: paths{"scale_policy.fixed_scale.size"},
		},
	}
)

const gkeDefaultType = "e2-medium"

var eksNodeGroup = func() poolspec.Layout {
	l := poolspec.EKSLayout("taint").InSnakeCase()
	l.Name, l.Shape, l.More = paths{"node_group_name"}, apiBlocks, addNodeGroupResource
	l.Size.Tuned = nil // its launch template may be in the root
	return l
}()

var gkeNodePool = func() poolspec.Layout {
	l := poolspec.GKELayout("nodeConfig", "taint").InSnakeCase()
	l.Name, l.Shape, l.More = paths{"name"}, apiBlocks, addGKEResource
	l.StrayLabels, l.StrayTaints = paths{"labels"}, paths{"taint"}
	l.Size.DefaultType, l.Size.First = gkeDefaultType, paths{"initial_node_count"}
	return l
}()

var aksNodePool = func() poolspec.Layout {
	l := poolspec.AKSLayout.InSnakeCase()
	l.Machine.Region = paths{"/location"}
	l.Size.Count = paths{"node_count", "count_of"} // count is Terraform's own
	return l
}()

func addGKEResource(d *poolspec.Draft, spec *document.Node) {
	if r := d.Reading; r.Cluster != nil && !r.Setting(spec, "node_locations").Set() {
		d.GKEClusterZones(r.Cluster.Get("location").Scalar(), r.Cluster.Get("node_locations"))
	}
	requireValues("node_config.taint")(d, spec)
	if effective := spec.At("node_config.effective_taints"); effective.Is(model.List) { // only a state has them
		d.ReadTaintsFor("GKE", effective, apiBlocks)
	}
}

// Resources holds the reader of each type of resource.
var Resources = map[string]resource{
	"aws_eks_cluster":    {consumer: "EKS", creates: paths{"name"}, read: readEKSCluster},
	"aws_eks_node_group": {consumer: "Terraform", joins: paths{"cluster_name"}, read: eksNodeGroup.Read},
	"aws_eks_fargate_profile": {consumer: "EKS", joins: paths{"cluster_name"}, read: func(r *poolspec.Reading) {
		r.Declaration.AddFargate(poolspec.BlocksOf(r.Root.Get("selector")))
	}},
	"kubernetes_labels": {consumer: poolspec.APIServer, read: readNodeLabels},
	"aws_eks_addon": {consumer: "EKS", joins: paths{"cluster_name"}, read: func(r *poolspec.Reading) {
		r.ReadAddon(r.Root.Get("addon_name").Scalar(), r.Root.Get("configuration_values"))
	}},
	"aws_autoscaling_group":      {consumer: "EKS", read: readAutoscalingGroup},
	"google_container_cluster":   {consumer: "Terraform", creates: paths{"name"}, read: readGKECluster},
	"google_container_node_pool": {consumer: "Terraform", joins: paths{"cluster"}, read: gkeNodePool.Read},
	"azurerm_kubernetes_cluster": {consumer: "AKS", creates: paths{"name"}, read: readAKSCluster},
	"azurerm_kubernetes_automatic_cluster": {
		consumer: "AKS", creates: paths{"name"},
		read: func(r *poolspec.Reading) { r.Declaration.SetOnDemand(aksAutoProvisioning) },
	},
	"azurerm_kubernetes_cluster_node_pool": {consumer: "AKS", joins: paths{"kubernetes_cluster_id"},
		read: func(r *poolspec.Reading) {
			aksNodePool.Read(r)
			r.DefaultAKSMode("user")
		}},
	"digitalocean_kubernetes_cluster": {
		consumer: "Terraform", creates: paths{"name"}, read: digitalOceanPool.Under("node_pool").Read,
	},
	"digitalocean_kubernetes_node_pool": {
		consumer: "Terraform", joins: paths{"cluster_id"}, read: digitalOceanPool.Read,
	},
	"civo_kubernetes_cluster": {
		consumer: "Terraform", creates: paths{"name"},
		read: func(r *poolspec.Reading) { readCivo(r, civoPool.Under("pools")) },
	},
	"civo_kubernetes_node_pool": {
		consumer: "Terraform", joins: paths{"cluster_id"}, read: func(r *poolspec.Reading) { readCivo(r, civoPool) },
	},
	"oci_containerengine_cluster":   {consumer: "OKE", creates: paths{"name"}, read: poolspec.NoPools},
	"oci_containerengine_node_pool": {consumer: "OKE", joins: paths{"cluster_id"}, read: oraclePool.Read},
	"oci_containerengine_virtual_node_pool": {
		consumer: "OKE", joins: paths{"cluster_id"},
		read: func(r *poolspec.Reading) {
			r.Declaration.MorePools = model.OpenBecause("its virtual nodes are not read")
		},
	},
	"linode_lke_cluster": {
		consumer: "Terraform", creates: paths{"label"}, read: linodePool.Under("pool").Read,
	},
	"linode_lke_node_pool": {consumer: "Terraform", joins: paths{"cluster_id"}, read: linodePool.Read},
	"scaleway_k8s_cluster": {consumer: "Scaleway", creates: paths{"name"}, read: poolspec.NoPools},
	"scaleway_k8s_pool": {
		consumer: "Scaleway", joins: paths{"cluster_id"}, read: scalewayPool.Read,
	},
	"ovh_cloud_project_kube":          {consumer: "Terraform", creates: paths{"name"}, read: poolspec.NoPools},
	"ovh_cloud_project_kube_nodepool": {consumer: "Terraform", joins: paths{"kube_id"}, read: ovhPool.Read},
	"yandex_kubernetes_cluster":       {consumer: "Yandex Cloud", creates: paths{"name"}, read: poolspec.NoPools},
	"yandex_kubernetes_node_group": {
		consumer: "Yandex Cloud", joins: paths{"cluster_id"}, read: yandexPool.Read,
	},
}

func readEKSCluster(r *poolspec.Reading) {
	r.KarpenterTags(r.Root.Get("tags"))
	r.HybridNodes(r.Root.Get("remote_network_config"))
	karpenter.AutoMode(r, r.Root.At("compute_config.enabled"), r.Root.At("compute_config.node_pools"))
}

func readGKECluster(r *poolspec.Reading) {
	autopilot, removed := r.Root.Get("enable_autopilot"), r.Root.Get("remove_default_node_pool")
	if poolspec.MayBeOn(autopilot) || poolspec.MayBeOn(r.Root.At("cluster_autoscaling.enabled")) {
		r.Declaration.SetOnDemand(poolspec.AutoProvisioning)
	}
	switch {
	case autopilot.Scalar().True():
	case r.Root.Get("node_pool").Filled():
		gkeNodePool.Under("node_pool").Read(r)
	case !removed.Scalar().True():
		name := model.Literal("default-pool")
		d := r.NewPool(name)
		spec := r.Root
		// A zonal cluster lists only its other zones.
		if zones, location := spec.Get("node_locations"), spec.Get("location"); zones.Filled() &&
			!poolspec.Region.MatchString(location.Scalar().Text) {
			spec = spec.Copy()
			own := cmp.Or(location, document.NewScalar(model.Hole, "", zones.Span))
			spec.Put(model.Literal("node_locations"),
				document.NewList(zones.Span, append(poolspec.BlocksOf(zones), own)...))
		}
		gkeNodePool.Fill(d, spec, name)
		if removed.Is(model.Hole) {
			d.AddGap("whether it exists", removed.Value)
		}
	}
}

// presumedName adds a pool-name label that is commonly seen on nodes but that the provider does not document.
func presumedName(key string) func(*poolspec.Draft, model.Value, poolspec.Machine) {
	return func(d *poolspec.Draft, name model.Value, _ poolspec.Machine) {
		d.NameLabel(key, name)
		label := d.Labels[key]
		label.Presumed = true
		d.Labels[key] = label
	}
}

func addNodeGroupResource(d *poolspec.Draft, spec *document.Node) {
	r := d.Reading
	template := r.Setting(spec, "launch_template.id", "launch_template.name")
	if !launchTemplate(d, template) && template.Set() {
		d.Size.Tuned = template.Span
	} else {
		defaultEKSType(d, spec)
	}
	d.SetZones(subnetZones(r, spec.Get("subnet_ids")), model.Value{})
	if prefix := spec.Get("node_group_name_prefix").Scalar(); prefix.Known() && !prefix.Empty() &&
		spec.Get("node_group_name").Scalar().Empty() {
		d.GeneratedName(prefix.Text, prefix.Span)
	}
}

// defaultEKSType records the type of a managed group that names none. With an image for Arm or GPUs, it is not known.
func defaultEKSType(d *poolspec.Draft, spec *document.Node) {
	image := d.Reading.Setting(spec, "ami_type")
	isPlainX86 := strings.HasSuffix(image.Text, "x86_64") || strings.HasSuffix(image.Text, "x86_64_STANDARD")
	takesDefault := image.Known() && isPlainX86
	if !image.Set() || takesDefault {
		d.DefaultType("t3.medium", spec, "instance_types", "instance_type", "instance_requirements")
	}
}

// launchTemplate reads the machine type and user data of the launch template with an id or name, and reports whether
// the root has it.
func launchTemplate(d *poolspec.Draft, reference model.Value) (found bool) {
	templates := launchTemplates(d.Reading, reference)
	for _, template := range templates {
		d.UserData(template.Get("user_data"))
		if named := d.Reading.At(template, "instance_type"); named != nil {
			d.MachineTypes(named.Value)
		} else if required := template.Get("instance_requirements"); required.Filled() {
			d.UnknownType(required.Span)
		}
	}
	return len(templates) > 0
}

const launchTemplateType = "aws_launch_template"

// launchTemplates returns the bodies of the root's launch templates with an id or name.
func launchTemplates(r *poolspec.Reading, reference model.Value) (bodies []*document.Node) {
	for _, block := range r.TerraformRoot.OfType(launchTemplateType) {
		named := reference.Type == model.String &&
			slices.Contains([]string{block.Body.Str("name"), block.Body.Str("id")}, reference.Text)
		if block.Names(reference) || named {
			bodies = append(bodies, block.Body)
		}
	}
	return bodies
}

// readCivo reads pools whose counts Civo's autoscaler changes, if the cluster installs it.
func readCivo(r *poolspec.Reading, l poolspec.Layout) {
	l.Read(r)
	applications := r.Cluster.Get("applications").Scalar()
	for _, d := range r.Drafts {
		if !applications.Known() || strings.Contains(strings.ToLower(applications.Text), "autoscaler") {
			d.Size.MaxNodes, d.Size.Resizable = 0, false
		}
	}
	if r.Root.Get("num_target_nodes").Present() && len(r.Drafts) == 0 {
		r.Declaration.MorePools = model.OpenBecause("its default pool is not read")
	}
}

// addOracle reads the labels of an OKE pool. Its taints can only be flags of the kubelet.
func addOracle(d *poolspec.Draft, spec *document.Node) {
	for _, label := range poolspec.BlocksOf(spec.Get("initial_node_labels")) {
		d.DeclareLabel(poolspec.Input(label, "key").Scalar(), poolspec.Input(label, "value").Scalar())
	}
	d.UserData(poolspec.Input(spec.Get("node_metadata"), "user_data"))
	if arguments := spec.Get("node_metadata", "kubelet-extra-args"); arguments.Is(model.String) ||
		arguments.Is(model.Hole) {
		d.UserData(arguments)
	}
	d.LeaveUnknown("name", "displayName", "hostname", "internal_addr") // OKE sets these without a prefix
}

func addScalewayTags(d *poolspec.Draft, spec *document.Node) {
	for _, tag := range poolspec.Scalars(spec.Get("tags")) {
		if !tag.Known() && !strings.Contains(poolspec.BlankHoles(tag), "=") {
			d.UnknownNodes(tag)
			continue
		}
		rest, isTaint := strings.CutPrefix(tag.Text, "taint=")
		rest, bare := strings.CutPrefix(rest, "noprefix=")
		entry := poolspec.Substring(tag, len(tag.Text)-len(rest), len(tag.Text))
		if !bare {
			entry.Text = "k8s.scaleway.com/" + entry.Text
		}
		if isTaint {
			d.ReadTaintsFor("Scaleway", document.NewList(tag.Span, &document.Node{Value: entry}), poolspec.StringTaints)
		} else if strings.Contains(rest, "=") {
			d.LabelStrings([]*document.Node{{Value: entry}})
		}
	}
}

// readNodeLabels records the labels that a kubernetes_labels resource sets on a running node.
func readNodeLabels(r *poolspec.Reading) {
	if r.Root.Str("kind") == "Node" {
		r.Found.TaintLists = append(r.Found.TaintLists, model.TaintList{
			Owner: r.Object(), Labels: poolspec.TagsOf(r.Root.Get("labels")),
		})
	}
}
