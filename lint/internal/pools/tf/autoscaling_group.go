package tf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads the self-managed groups of EKS that are written as plain resources.

var (
	// joinsEKS matches the user data of Amazon Linux 2, of nodeadm and of Bottlerocket.
	joinsEKS = regexp.MustCompile(`/etc/eks/bootstrap\.sh|node\.eks\.aws/|\[settings\.kubernetes[.\]]`)
	// shellArguments matches a shell's variable among the arguments of bootstrap.sh, where it may hold flags of the
	// kubelet.
	shellArguments = regexp.MustCompile(`extra-args[= ]+["']?(?:--\S+\s+)*\$`)
)

func readAutoscalingGroup(r *poolspec.Reading) {
	const mixed = "mixed_instances_policy.launch_template"
	reference := r.At(r.Root, "launch_template.id", "launch_template.name",
		mixed+".launch_template_specification.launch_template_id",
		mixed+".launch_template_specification.launch_template_name").Scalar()
	templates := launchTemplates(r, reference)
	if len(templates) != 1 || !joinsEKS.MatchString(textOf(templates[0].Get("user_data"))) {
		if r.Declaration.Instance != "" {
			r.Declaration.MorePools = model.OpenBecause("an autoscaling group may add self-managed nodes")
		}
		return
	}
	tags, allKnown := groupTags(r.Root)
	for _, tag := range tags {
		if name, found := strings.CutPrefix(tag.Key.Text, "kubernetes.io/cluster/"); found && tag.Key.Known() &&
			r.Declaration.Instance == "" {
			r.Declaration.Cluster = name
		}
	}
	d := r.NewPool(r.Root.Get("name").Scalar(), r.FallbackName)
	data := templates[0].Get("user_data")
	d.UserData(data)
	if shellArguments.MatchString(textOf(data)) && !d.PartialLabels {
		const why = "its user data passes a variable to the kubelet"
		d.UnknownBecause(data.Span, why, model.Advice("write the flags out"))
	}
	if version := r.At(r.Root, "launch_template.version").Scalar(); version.Known() && version.Set() &&
		!strings.HasPrefix(version.Text, "$") {
		d.UnknownBecause(version.Span, "it is pinned to one version of its launch template", model.RemedyShowJSON)
	}
	var types []model.Value
	for _, override := range poolspec.BlocksOf(r.Root.At(mixed + ".override")) {
		types = append(types, override.Get("instance_type").Scalar().Or(model.Value{Type: model.Hole,
			Span: override.Span}))
	}
	if len(types) == 0 {
		types = poolspec.Scalars(templates[0].Get("instance_type"))
	}
	d.AddEKS(poolspec.Machine{
		Types: types, Zones: append(subnetZones(r, r.Root.Get("vpc_zone_identifier")),
			poolspec.Scalars(r.Root.Get("availability_zones"))...),
	})
	poolspec.SizeLayout{Most: paths{"max_size"}}.Read(d, r.Root, "")
	d.ReadMaxSize(r.Root.Get("max_size"))
	managed := slices.ContainsFunc(tags, func(tag model.Tag) bool {
		return tag.Key.Is("k8s.io/cluster-autoscaler/enabled")
	})
	// Those resources may add tags to any group.
	partial := !allKnown || len(r.TerraformRoot.OfType(groupTagType)) > 0
	d.SetNodeTemplate(tags, r.Root.Get("min_size"), managed && !partial, partial)
}

const groupTagType = "aws_autoscaling_group_tag"

// textOf returns the strings in user data, before it is encoded.
func textOf(data *document.Node) string {
	if data != nil && data.Origin != nil && data.Origin.Encoded != nil {
		data = data.Origin.Encoded
	}
	text := data.Scalar().Text
	for _, field := range data.Entries() {
		text += "\n" + textOf(field.Value)
	}
	return text
}

func groupTags(group *document.Node) (tags []model.Tag, allKnown bool) {
	allKnown = !group.Incomplete() && !group.Get("tag").Incomplete() && !group.Get("tags").Incomplete()
	for _, block := range slices.Concat(poolspec.BlocksOf(group.Get("tag")), poolspec.BlocksOf(group.Get("tags"))) {
		tag := model.Tag{Key: block.Get("key").Scalar(), Value: poolspec.AsString(block.Get("value").Scalar())}
		tags = append(tags, tag)
		// A key that only ends in a hole, such as the cluster's name, still shows what it is for.
		start, _, _ := strings.Cut(tag.Key.Text, "${")
		showsPurpose := tag.Key.Known() || !strings.HasPrefix(start, model.NodeTemplateTag)
		allKnown = allKnown && start != "" && showsPurpose
	}
	return tags, allKnown
}
