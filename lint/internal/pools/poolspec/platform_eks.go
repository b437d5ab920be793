package poolspec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// The keys of the labels that tell EKS's kinds of node apart.
const (
	EKSCapacityKey   = "eks.amazonaws.com/capacityType"
	ComputeTypeKey   = "eks.amazonaws.com/compute-type"
	AutoModeHardware = "eks.amazonaws.com/instance-*"
)

// AddEKS adds what every node group on EKS has.
func (d *Draft) AddEKS(m Machine) {
	d.Platform = model.EKS
	d.lacks = []string{
		EKSCapacityKey, ComputeTypeKey, AutoModeHardware,
		CapacityTypeKey, "karpenter.sh/initialized", "karpenter.sh/registered", AWSProvider + "/*",
	}
	switch image := m.Image.Text; {
	case !m.Image.Known():
	case strings.Contains(image, "ARM_64"):
		d.DefaultLabel(ArchKey, FixedLabel("arm64", m.Image.Span))
	case strings.Contains(image, "x86_64"):
		d.DefaultLabel(ArchKey, FixedLabel("amd64", m.Image.Span))
	}
	d.AddMachine(m)
}

// AddManagedEKS adds what EKS gives a managed node group with this exact name.
func (d *Draft) AddManagedEKS(name model.Value, m Machine) {
	d.AddEKS(m)
	if generated := len(d.Labels[platform.EKSGroupKey].Patterns) > 0; !generated {
		d.NameLabel(platform.EKSGroupKey, name)
	}
	capacity := FixedLabel("ON_DEMAND", m.Spot.Span)
	switch {
	case !m.Spot.Known():
		capacity = MatchingLabel(m.Spot.Span, "ON_DEMAND", "SPOT", "CAPACITY_BLOCK")
	case strings.Contains(strings.ToUpper(m.Spot.Text), "BLOCK"):
		capacity = FixedLabel("CAPACITY_BLOCK", m.Spot.Span)
	case m.isSpot():
		capacity = FixedLabel("SPOT", m.Spot.Span)
	}
	d.DefaultLabel(EKSCapacityKey, capacity)
	d.DefaultLabel("eks.amazonaws.com/nodegroup-image", MatchingLabel(d.Span, "ami-*"))
}

// MatchingLabel returns an unknown label whose value matches one of the patterns.
func MatchingLabel(span model.Span, patterns ...string) model.Label {
	return model.Label{State: model.LabelUnknown, Patterns: patterns, Span: span}
}

// GeneratedName limits the name of a managed group to those that Terraform makes from a prefix.
func (d *Draft) GeneratedName(prefix string, span model.Span) {
	const suffixLength = 26
	d.Labels[platform.EKSGroupKey] = MatchingLabel(span, prefix+strings.Repeat("?", suffixLength))
}

// HybridNodes opens a cluster that takes nodes from a network outside AWS.
func (r *Reading) HybridNodes(remoteNetwork *document.Node) {
	if remoteNetwork.Filled() {
		r.Declaration.MorePools = model.OpenBecause("its hybrid nodes are in no file")
	}
}

// KarpenterTags notes that a cluster runs Karpenter, if one of the maps of tags is meant for it.
func (r *Reading) KarpenterTags(tags ...*document.Node) {
	if slices.ContainsFunc(tags, func(each *document.Node) bool { return each.Field(DiscoveryKey) != nil }) {
		r.Declaration.RunsKarpenter = true
	}
}

// AddFargate records the selectors of a Fargate profile. An unknown namespace matches any.
func (decl *Declaration) AddFargate(selectors []*document.Node) {
	for _, selector := range selectors {
		namespace := cmp.Or(selector.Str("namespace"), "*")
		labels := map[string]string{}
		for _, field := range selector.Get("labels").Entries() {
			if field.Key.Known() && field.Value.Known() {
				labels[field.Key.Text] = field.Value.Text
			}
		}
		decl.Fargate = append(decl.Fargate, model.FargateSelector{
			Namespace: namespace, Labels: labels, Span: selector.Scalar().Span,
		})
	}
}

// TagsOf reads a map of a cloud's tags.
func TagsOf(byKey *document.Node) (tags []model.Tag) {
	for _, field := range byKey.Entries() {
		tags = append(tags, model.Tag{Key: field.Key, Value: AsString(field.Value.Value)})
	}
	return tags
}

// SetNodeTemplate records the tags from which the cluster autoscaler pictures a node of the group.
func (d *Draft) SetNodeTemplate(tags []model.Tag, minSize *document.Node, complete, partial bool) {
	tags = slices.DeleteFunc(tags, func(tag model.Tag) bool {
		return !tag.Key.Known() || !strings.HasPrefix(tag.Key.Text, model.NodeTemplateTag)
	})
	if len(tags) > 0 || complete {
		d.NodeTemplate = &model.NodeTemplate{Tags: tags, Complete: complete, Partial: partial, FromZero: IsZero(minSize)}
	}
}

// DiscoveryKey is the tag by which Karpenter finds what belongs to its cluster.
const DiscoveryKey = "karpenter.sh/discovery"

// CapacityTypeKey is Karpenter's label for spot, on-demand or reserved machines.
const CapacityTypeKey = "karpenter.sh/capacity-type"

// AWSProvider is the API group and the label domain of Karpenter on AWS.
const AWSProvider = platform.KarpenterAWS

// Addon holds the settings of an EKS add-on, which may place its pods.
type Addon struct {
	model.Object
	Values      document.Document
	Destination model.Destination
}

// ReadAddon reads an add-on's settings, which are JSON or YAML in a string.
func (r *Reading) ReadAddon(name model.Value, values *document.Node) {
	if !values.Present() {
		return
	}
	docs, _ := document.ParseEmbedded(values) // what does not parse is unknown
	if values.Origin != nil && values.Origin.Encoded != nil {
		docs = []document.Document{{Root: values.Origin.Encoded}}
	}
	readable := len(docs) == 1 && docs[0].Root.Is(model.Map) && !docs[0].Root.Incomplete()
	if readable && name.Known() {
		r.Found.Addons = append(r.Found.Addons, Addon{
			model.Object{Kind: "Addon", Name: name.Text, Namespace: "kube-system", Span: name.Span}, docs[0],
			r.Declaration.Destination,
		})
	}
	if name.Is("coredns") || !name.Known() {
		mayUseFargate := !readable || !name.Known() ||
			strings.EqualFold(docs[0].Root.Get("computeType").Scalar().Text, "fargate")
		r.Declaration.CustomDNS = r.Declaration.CustomDNS || mayUseFargate
	}
}
