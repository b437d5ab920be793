package karpenter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file holds the labels that each of Karpenter's providers gives its nodes.

const (
	autoModeProvider = "eks.amazonaws.com"
	azureProvider    = "karpenter.azure.com"
	ec2ClassKind     = "EC2NodeClass"
)

// NodeClassFormat keeps the EC2NodeClasses that pools refer to.
var NodeClassFormat = poolspec.Format{
	Groups: []string{poolspec.AWSProvider}, Kinds: []string{ec2ClassKind}, Optional: true,
}

type karpenterProvider struct {
	platform model.Platform
	// hardware holds the well-known keys that describe an instance, without the provider's prefix.
	hardware []string
	// refuses holds the keys that the cloud's other kinds of node have.
	refuses []string
}

var karpenterProviders = map[string]karpenterProvider{
	poolspec.AWSProvider: {
		platform: model.EKS, hardware: platform.KarpenterAWSHardware,
		refuses: []string{poolspec.EKSCapacityKey, poolspec.ComputeTypeKey, poolspec.AutoModeHardware},
	},
	autoModeProvider: {
		platform: model.EKS, hardware: []string{"instance-*"},
		refuses: []string{poolspec.EKSCapacityKey, poolspec.AWSProvider + "/*"},
	},
	azureProvider: {platform: model.AKS, hardware: []string{"*"}},
}

// addNodeClass adds what follows from the pool's EC2NodeClass, whose image decides the os.
func addNodeClass(d *poolspec.Draft, providerGroup string, name model.Value) {
	if providerGroup != poolspec.AWSProvider && providerGroup != "" {
		return
	}
	d.DefaultLabel(poolspec.AWSProvider+"/ec2nodeclass", poolspec.ListedLabel(name))
	classes := nodeClasses(d.Reading, poolspec.AWSProvider, ec2ClassKind, name.Text)
	var windows []model.Value
	for _, class := range classes {
		images := poolspec.Scalars(class.Root.At("spec.amiFamily"))
		for _, term := range class.Root.At("spec.amiSelectorTerms").List() {
			images = append(images, term.Get("alias").Scalar())
		}
		if at := slices.IndexFunc(images, namesWindows); at >= 0 {
			windows = append(windows, images[at])
		}
	}
	switch {
	case len(windows) > 0 && len(windows) == len(classes):
		d.DefaultLabel(poolspec.OSKey, poolspec.FixedLabel("windows", windows[0].Span))
	case len(windows) > 0, len(classes) == 0 && namesWindows(name):
		d.LeaveUnknown(poolspec.OSKey)
	}
}

func namesWindows(name model.Value) bool { return poolspec.Machine{Image: name}.IsWindows() }

// addWellKnownLabels lets pods choose among the well-known labels that the pool does not mention.
func addWellKnownLabels(d *poolspec.Draft, providerGroup string) {
	provider := karpenterProviders[providerGroup]
	d.Platform = provider.platform
	if d.PartialLabels {
		d.LeaveUnknown(poolspec.OSKey)
		return
	}
	open := model.Label{State: model.LabelOpen}
	for _, key := range []string{poolspec.ZoneKey, poolspec.RegionKey} {
		d.DefaultLabel(key, open)
	}
	hardware := model.Label{State: model.LabelOpen, Optional: true}
	if limitsHardware(d, providerGroup) {
		// Only a catalogue could tell all the properties that are left.
		hardware = model.Label{State: model.LabelUnknown}
		narrowHardware(d, providerGroup)
	} else {
		d.DefaultLabel(poolspec.InstanceTypeKey, open)
	}
	for _, name := range provider.hardware {
		d.DefaultLabel(providerGroup+"/"+name, hardware)
	}
	for _, key := range provider.refuses {
		d.DefaultLabel(key, model.Label{Refused: true})
	}
	for _, key := range []string{poolspec.ArchKey, poolspec.CapacityTypeKey} {
		d.DefaultLabel(key, model.Label{State: model.LabelListed, Values: finiteValues[key]})
	}
	switch providerGroup {
	case poolspec.AWSProvider:
		d.DefaultLabel(poolspec.AWSProvider+"/*", model.Label{Presumed: true}) // another release may know more keys
	case autoModeProvider:
		d.DefaultLabel(poolspec.ComputeTypeKey, poolspec.FixedLabel("auto", d.Span))
		d.DefaultLabel(poolspec.OSKey, poolspec.FixedLabel("linux", d.Span))
	}
}

func limitsHardware(d *poolspec.Draft, providerGroup string) bool {
	for key := range d.Labels {
		describesHardware := strings.HasPrefix(key, providerGroup+"/") && key != poolspec.AWSProvider+"/ec2nodeclass"
		if key == poolspec.InstanceTypeKey || describesHardware {
			return true
		}
	}
	return false
}

// narrowHardware adds what names alone tell: on AWS a type starts with its family, and a family with its category.
func narrowHardware(d *poolspec.Draft, providerGroup string) {
	familyKey, categoryKey := providerGroup+"/instance-family", providerGroup+"/instance-category"
	derive := func(key string, from model.Label, pattern func(value string) string) {
		if from.State != model.LabelListed {
			return
		}
		d.DefaultLabel(key, poolspec.MatchingLabel(from.Span, list.Map(from.Values, pattern)...))
	}
	types, families, categories := d.Labels[poolspec.InstanceTypeKey], d.Labels[familyKey], d.Labels[categoryKey]
	if types.State == model.LabelListed {
		var names []model.Value
		for _, name := range types.Values {
			names = append(names, model.Value{Text: name, Type: model.String, Span: types.Span})
		}
		chosen := d.Size
		d.AddMachine(poolspec.Machine{Types: names})
		d.Size = chosen // only its labels are wanted
	}
	if d.Platform != model.EKS {
		return
	}
	derive(familyKey, types, func(name string) string { return strings.Split(name, ".")[0] })
	derive(poolspec.InstanceTypeKey, families, func(family string) string { return family + ".*" })
	for _, key := range []string{familyKey, poolspec.InstanceTypeKey} {
		derive(key, categories, func(category string) string { return category + "*" })
	}
}

func discoveryTag(tags *document.Node) string {
	if tag := tags.Get(poolspec.DiscoveryKey).Scalar(); tag.Known() {
		return tag.Text
	}
	return ""
}

// ClusterDiscoveryTag returns the tag by which Karpenter finds a cluster's security groups, or "".
func ClusterDiscoveryTag(cluster *document.Node) string {
	return cmp.Or(discoveryTag(cluster.Get("node_security_group_tags")), discoveryTag(cluster.Get("tags")))
}

// classDiscoveryTag returns the tag by which an EC2NodeClass finds its security groups.
// Subnets tell less, since clusters share them.
func classDiscoveryTag(r *poolspec.Reading, name string) (tag string) {
	class := r.Find(poolspec.AWSProvider, ec2ClassKind, name)
	for _, term := range class.At("spec.securityGroupSelectorTerms").List() {
		tag = cmp.Or(tag, discoveryTag(term.Get("tags")))
	}
	return tag
}
