package tf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads the inputs of the module terraform-aws-modules/eks.
// https://github.com/terraform-aws-modules/terraform-aws-eks/blob/v17.24.0/modules/node_groups/locals.tf
// https://github.com/terraform-aws-modules/terraform-aws-eks/blob/v20.37.2/node_groups.tf
// https://github.com/terraform-aws-modules/terraform-aws-eks/blob/v21.19.0/variables.tf

var (
	upToV17, fromV18 = majors{to: 17}, majors{from: 18}
	upToV20, fromV21 = majors{to: 20}, majors{from: 21}
)

// groupFamily is an input that lists groups.
type groupFamily struct {
	groups, defaults string
	managed          bool
	in               majors
	// successor lists such groups in the other versions.
	successor string
}

var groupFamilies = []groupFamily{
	{"eks_managed_node_groups", "eks_managed_node_group_defaults", true, fromV18, "node_groups"},
	{"self_managed_node_groups", "self_managed_node_group_defaults", false, fromV18, "worker_groups"},
	{"node_groups", "node_groups_defaults", true, upToV17, "eks_managed_node_groups"},
	{"worker_groups", "workers_group_defaults", false, upToV17, "self_managed_node_groups"},
	{"worker_groups_launch_template", "workers_group_defaults", false, upToV17, "self_managed_node_groups"},
}

var droppedOfManaged = slices.Concat([]droppedInput{
	{"labels", "k8s_labels", upToV17}, {"k8s_labels", "labels", fromV18},
	{"max_size", "max_capacity", upToV17}, {"max_capacity", "max_size", fromV18}, {"asg_max_size", "max_size", fromV18},
	{"subnets", "subnet_ids", fromV18}, {"kubelet_extra_args", "labels and taints", fromV18},
	{"instance_type", "instance_types", majors{}},
}, strays("labels", "taints"))

var droppedOfSelfManaged = []droppedInput{
	{"max_size", "asg_max_size", upToV17}, {"asg_max_size", "max_size", fromV18}, {"subnets", "subnet_ids", fromV18},
	{"kubelet_extra_args", "the kubelet's flags from the user data", fromV18},
	{"labels", "--node-labels from the user data", majors{}}, {"instance_types", "instance_type", majors{}},
	{"override_instance_types", "mixed_instances_policy", fromV18},
}

// read reads the groups. A null of a group's own is used as it is, and does not give way to the default.
func (f groupFamily) read(r *poolspec.Reading) {
	versions, dropped := pinnedMajors(r).and(f.in), droppedOfSelfManaged
	if versions.isEmpty() {
		noteDropped(r, r.Root.Field(f.groups), f.successor)
		return
	}
	if f.managed {
		dropped = droppedOfManaged
	}
	defaults := poolspec.Input(r.Root, f.defaults)
	if versions.within(fromV21) {
		noteDropped(r, r.Root.Field(f.defaults), "each group's own inputs only")
		defaults = nil
	}
	defaults = withoutDropped(r, defaults, versions, dropped)
	eachEntry(r, f.groups, func(key model.Value, spec *document.Node) {
		spec = withoutDropped(r, spec, versions, dropped)
		merged := document.Merger{Entry: func(_, own *document.Node, name string) *document.Node {
			if name == "k8s_labels" { // only this input is merged with its default
				return nil
			}
			return own.Get(name)
		}}.Merge(defaults, spec)
		eksGroup(r, key, merged, f.managed)
	})
}

func readEKSModule(r *poolspec.Reading) {
	for _, family := range groupFamilies {
		family.read(r)
	}
	for _, profile := range r.Root.Get("fargate_profiles").Entries() {
		r.Declaration.AddFargate(poolspec.BlocksOf(profile.Value.Get("selectors")))
	}
	if r.Root.Get("fargate_profiles").Incomplete() {
		r.Declaration.AddFargate([]*document.Node{nil})
	}
	r.KarpenterTags(r.Root.Get("tags"), r.Root.Get("cluster_tags"), r.Root.Get("node_security_group_tags"))
	r.HybridNodes(r.At(r.Root, "remote_network_config", "cluster_remote_network_config"))
	compute := r.At(r.Root, "compute_config", "cluster_compute_config")
	karpenter.AutoMode(r, poolspec.Input(compute, "enabled"), poolspec.Input(compute, "node_pools"))
	for _, addon := range r.At(r.Root, "addons", "cluster_addons").Entries() {
		r.ReadAddon(addon.Value.Get("name").Scalar().Or(addon.Key), poolspec.Input(addon.Value, "configuration_values"))
	}
}

func eksGroup(r *poolspec.Reading, key model.Value, spec *document.Node, managed bool) {
	created := spec.Get("create").Scalar()
	if created.Is("false") || spec.Get("create_autoscaling_group").Scalar().Is("false") {
		return
	}
	name := spec.Get("name").Scalar().Or(key)
	d := r.NewPool(name, key)
	if !created.Known() {
		d.AddGap("whether it exists", created)
	}
	hardware := poolspec.Machine{
		Types: poolspec.Scalars(r.At(spec, "instance_types", "instance_type")), Image: spec.Get("ami_type").Scalar(),
		Spot: spec.Get("capacity_type").Scalar(),
	}
	if spec.Get("ami_id").Present() && !spec.Get("ami_id").Empty() { // ami_type then only picks the user data
		hardware.Image.Text, _, _ = strings.Cut(hardware.Image.Text, "_")
	}
	if others := r.At(spec, "mixed_instances_policy", "instance_requirements",
		"override_instance_types"); others != nil {
		hardware.Types = nil
		d.UnknownType(others.Span)
	}
	moduleUserData(d, spec, managed)
	eksGroupSize(d, spec, managed)
	if own := poolspec.Input(spec, "subnet_ids"); own.Present() || isUpToV17(r) {
		hardware.Zones = subnetZones(r, own)
	} else if !spec.Get("availability_zones").Present() {
		hardware.Zones = subnetZones(r, r.Root.Get("subnet_ids"))
	}
	checkGroupTaints(d, spec, managed)
	if !managed {
		d.ReadLabels(spec.Get("labels")) // only a wrapper takes them
		if spec.Incomplete() {
			d.UnknownNodes(spec.Value)
		}
		d.AddEKS(hardware)
		return
	}
	d.ReadLabels(poolspec.Input(spec, "labels"))
	d.ReadLabels(r.At(spec, "k8s_labels", "kubernetes_labels"))
	taints := cmp.Or(r.At(spec, "k8s_taints", "kubernetes_taints"), poolspec.Input(spec, "taints"))
	d.ReadTaintsFor("Terraform", valuesOf(taints), apiBlocks)
	// Unless this is false, the module adds a suffix to the name, so a pod cannot select the bare one.
	prefixed := poolspec.Input(spec, "use_name_prefix").Scalar()
	if prefixed.Is("false") {
		d.AddManagedEKS(name, hardware)
		return
	}
	d.AddManagedEKS(model.Value{}, hardware)
	namedOtherwise := isUpToV17(r) || name == r.FallbackName // by version 17, or not at all
	if prefixed.Known() && name.Known() && !namedOtherwise {
		d.GeneratedName(name.Text+"-", d.Span)
	}
}

// isUpToV17 reports whether the call has the inputs of the module's old versions, whose defaults differ.
func isUpToV17(r *poolspec.Reading) bool {
	hasOldInputs := r.At(r.Root, "node_groups", "worker_groups", "worker_groups_launch_template") != nil
	return hasOldInputs && !pinnedMajors(r).within(fromV18)
}

func eksGroupSize(d *poolspec.Draft, spec *document.Node, managed bool) {
	r := d.Reading
	size := poolspec.SizeLayout{Most: paths{"max_size", "max_capacity", "asg_max_size"}}
	if spec.Get("use_custom_launch_template").Scalar().Is("false") { // else the module drops disk_size
		size.Disk = paths{"disk_size"}
	}
	size.Read(d, spec, "")
	if isUpToV17(r) {
		return
	}
	template := r.Setting(spec, "launch_template_id")
	if !template.Set() && r.Setting(spec, "create_launch_template").Is("false") {
		template = r.Setting(spec, "launch_template_name")
	}
	if template.Set() && d.Size.Tuned.IsZero() { // it may not be in the files
		d.Size.Tuned = template.Span
	}
	if !r.Setting(spec, size.Most...).Set() {
		d.MaxNodes(model.Value{Text: "3", Type: model.Number, Span: d.Span}, 1)
	}
	switch {
	case template.Set():
	case managed:
		defaultEKSType(d, spec)
	default:
		d.DefaultType("m6i.large", spec, "instance_type", "instance_requirements", "mixed_instances_policy")
	}
}

// userDataKind names the module's template that a group gets: al2023, bottlerocket, linux or windows. It is "" if that
// is unknown.
func userDataKind(r *poolspec.Reading, spec *document.Node) string {
	image, platform := poolspec.Input(spec, "ami_type").Scalar(), spec.Get("platform").Scalar()
	if pinnedMajors(r).within(majors{to: 19}) { // these go by platform alone
		image = model.Value{}
	}
	switch family, _, _ := strings.Cut(strings.ToLower(image.Text), "_"); {
	case !image.Known() || !platform.Known():
		return ""
	case family == "al2":
		return "linux"
	case family == "al2023" || family == "bottlerocket" || family == "windows":
		return family
	case !image.Set() && pinnedMajors(r).within(fromV21):
		return "al2023"
	case platform.Set():
		return platform.Text
	case pinnedMajors(r).within(upToV20):
		return "linux"
	}
	return ""
}

// moduleUserData reads the inputs of a group that reach its nodes. Each of the module's templates drops the others.
func moduleUserData(d *poolspec.Draft, spec *document.Node, managed bool) {
	needsTemplate := managed && isUpToV17(d.Reading) && !isWrapper(d.Reading)
	if needsTemplate && !poolspec.MayBeOn(poolspec.Input(spec, "create_launch_template")) {
		noteDroppedFlags(d, spec, "kubelet_extra_args", "it only with create_launch_template")
	} else {
		d.UserData(spec.Get("kubelet_extra_args"))
	}
	switch {
	case managed && spec.Get("use_custom_launch_template").Scalar().Is("false"):
		return
	case spec.Get("create_launch_template").Scalar().Is("false"):
		if !launchTemplate(d, d.Reading.At(spec, "launch_template_id", "launch_template_name").Scalar()) && !managed {
			d.UnknownBecause(d.Span, "its launch template is not in the files", model.RemedyShowJSON)
		}
		return
	}
	family, known := imageFamilies[userDataKind(d.Reading, spec)]
	if !known {
		family = imageFamilies["linux"]
	}
	// Only the user data that the module passes on counts: a managed group drops the rest unless this is enabled.
	used := family.always
	if !managed || poolspec.MayBeOn(spec.Get("enable_bootstrap_user_data")) {
		used = slices.Concat(used, family.withBootstrap)
	}
	uses := func(name string) bool { return slices.Contains(used, name) }
	inTemplate := uses
	path := d.Reading.At(spec, "user_data_template_path", "userdata_template_file")
	if path != nil {
		template := userDataTemplate(d, path)
		inTemplate = func(name string) bool { return strings.Contains(template, name) }
	}
	for _, name := range []string{extraArguments, preBootstrap, preNodeadm, postNodeadm} {
		isUsed := inTemplate(name)
		if name == preNodeadm || name == postNodeadm {
			isUsed = uses(name)
		}
		switch {
		case isUsed:
			d.UserData(spec.Get(name))
		case path != nil:
		case slices.Contains(family.withBootstrap, name):
			noteDroppedFlags(d, spec, name, "it only with enable_bootstrap_user_data")
		default:
			noteDroppedFlags(d, spec, name, strings.Join(family.always, " and ")+" for this kind of image")
		}
	}
}

var setsLabelsOrTaints = regexp.MustCompile(`node-labels|node-taints|register-with-taints|registerWithTaints`)

// noteDroppedFlags records user data that never reaches a node, if it would have set labels or taints.
func noteDroppedFlags(d *poolspec.Draft, spec *document.Node, name, instead string) {
	if slices.ContainsFunc(append(poolspec.BlocksOf(spec.Get(name)), spec.Get(name)), func(part *document.Node) bool {
		return setsLabelsOrTaints.MatchString(textOf(part))
	}) {
		noteDropped(d.Reading, spec.Field(name), instead)
	}
}

// The inputs of a group that may go into its user data.
const (
	extraArguments = "bootstrap_extra_args"
	preBootstrap   = "pre_bootstrap_user_data"
	preNodeadm     = "cloudinit_pre_nodeadm"
	postNodeadm    = "cloudinit_post_nodeadm"
)

// imageFamilies lists the inputs that reach the nodes of each kind of image: always, or only where the module
// bootstraps the node itself. An image that is not known, under "", may use any.
// https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/modules/_user_data/main.tf
var imageFamilies = map[string]struct{ always, withBootstrap []string }{
	"linux":        {always: []string{preBootstrap}, withBootstrap: []string{extraArguments}},
	"windows":      {always: []string{preBootstrap}, withBootstrap: []string{extraArguments}},
	"bottlerocket": {always: []string{extraArguments}},
	"al2023":       {always: []string{preNodeadm}, withBootstrap: []string{postNodeadm}},
	"":             {always: []string{extraArguments, preBootstrap, preNodeadm}, withBootstrap: []string{postNodeadm}},
}

// userDataTemplate reads the template that a group names in place of the module's, and returns its text.
func userDataTemplate(d *poolspec.Draft, path *document.Node) string {
	template := d.Reading.Block.File(path.Value)
	switch {
	case template == nil:
		d.UnknownBecause(path.Span, "its user data template is not in the files", model.RemedyShowJSON)
		return ""
	case strings.Contains(template.Text, "%{"):
		d.UnknownBecause(path.Span, "its user data template has conditions or loops", model.RemedyShowJSON)
		return ""
	case document.HasHole(template.Text):
		template.Type = model.Hole
	}
	d.UserData(template)
	return template.Text
}
