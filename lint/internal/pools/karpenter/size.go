package karpenter

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads what a Karpenter pool's limits and node class say of its size.

const ephemeralStorage = "ephemeral-storage"

// These formats keep the node classes of the other providers.
var (
	AutoModeClassFormat = poolspec.Format{
		Groups: []string{autoModeProvider}, Kinds: []string{"NodeClass"}, Optional: true,
	}
	AzureClassFormat = poolspec.Format{
		Groups: []string{azureProvider}, Kinds: []string{"AKSNodeClass"}, Optional: true,
	}
)

func needOf(resource string, written model.Value) (model.Need, bool) {
	amount, valid := requests.Amount(written)
	if !valid {
		return model.Need{}, false
	}
	return model.Need{Resource: resource, Amount: amount, Written: written}, true
}

// readLimits reads the bounds on all nodes together, which bound each one too. A frozen pool keeps the nodes that it has.
func readLimits(d *poolspec.Draft, limits *document.Node) {
	freezeAt(d, limits)
	if !d.Frozen.IsZero() {
		return
	}
	d.MaxNodes(limits.Get("nodes").Scalar(), 1)
	for _, field := range limits.Entries() {
		need, valid := needOf(field.Key.Text, field.Value.Value)
		if !valid || !field.Key.Known() || need.Resource == "nodes" {
			continue
		}
		d.Size.Limits = append(d.Size.Limits, need)
		if need.Resource == "cpu" || need.Resource == "memory" {
			lowerCeiling(d, need)
		}
	}
}

// readReplicas reads the count of a static pool, which kubectl scale may change.
func readReplicas(d *poolspec.Draft, replicas model.Value) {
	d.MaxNodes(replicas, 1)
	d.Size.Resizable = d.Size.MaxNodes > 0 && d.Size.MaxNodesAt == replicas.Span
}

func readKarpenterKubelet(d *poolspec.Draft, kubelet *document.Node) {
	if maxPods, valid := needOf("pods", kubelet.Get("maxPods").Scalar()); valid {
		d.Size.MaxPods = maxPods
	}
	if kubelet.Incomplete() || !kubelet.Get("maxPods").Scalar().Known() {
		d.Size.Tuned = kubelet.Span
	}
	for _, key := range []string{"kubeReserved", "systemReserved", "evictionHard", "podsPerCore"} {
		if setting := kubelet.Get(key); setting.Present() {
			d.Size.Tuned = setting.Span
		}
	}
}

// nodeClasses returns the classes with a name, or only the one in the pool's file.
func nodeClasses(r *poolspec.Reading, group, kind, name string) []document.Document {
	isIt := func(doc document.Document) bool { return doc.Is(group, kind) && doc.Object().Name == name }
	isBeside := func(doc document.Document) bool { return doc.File() == r.File() }
	classes := list.Filter(r.All, isIt)
	if beside := slices.IndexFunc(classes, isBeside); beside >= 0 {
		return classes[beside : beside+1]
	}
	return classes
}

var classKinds = map[string]string{
	poolspec.AWSProvider: ec2ClassKind, autoModeProvider: "NodeClass", azureProvider: "AKSNodeClass",
}

// sizeNodePool reads the node class, and then chooses the types.
func sizeNodePool(d *poolspec.Draft, provider string, className model.Value) {
	if provider == "" {
		ofEC2 := nodeClasses(d.Reading, poolspec.AWSProvider, ec2ClassKind, className.Text)
		if len(ofEC2) > 0 || limitsHardware(d, poolspec.AWSProvider) {
			provider = poolspec.AWSProvider
		}
	}
	var spec *document.Node
	classes := nodeClasses(d.Reading, provider, classKinds[provider], className.Text)
	if len(classes) == 1 && className.Known() {
		spec = classes[0].Root.Get("spec")
	}
	switch {
	case !spec.Present() || spec.Incomplete():
		d.Size.Tuned = d.Span // a class that is not seen may reserve anything
		spec = nil
	case provider == poolspec.AWSProvider:
		readKarpenterKubelet(d, spec.Get("kubelet"))
		d.Size.Disk, _ = needOf(ephemeralStorage, ec2Disk(spec))
	case provider == azureProvider:
		d.Size.MaxPods, _ = needOf("pods", spec.Get("maxPods").Scalar())
		size := spec.Get("osDiskSizeGB").Scalar()
		size.Text += "Gi"
		if size.Set() {
			d.Size.Disk, _ = needOf(ephemeralStorage, size)
		}
	}
	chooseTypes(d, provider)
	// Auto Mode prefers a machine's own disks to the volume.
	hasDisks := func(m *model.Machine) bool { return m.Labels[autoModeProvider+"/instance-local-nvme"] != "" }
	if provider == autoModeProvider && d.Size.Listed && !slices.ContainsFunc(d.Size.Machines, hasDisks) {
		d.Size.Disk, _ = needOf(ephemeralStorage, spec.At("ephemeralStorage.size").Scalar())
	}
}

var mountsDisks = regexp.MustCompile(`(?i)raid|nvme|local-disks|localStorage|ephemeral`)

// ec2Disk returns the size of the volume that Karpenter counts as ephemeral storage. It is absent if that is not known.
func ec2Disk(spec *document.Node) model.Value {
	mappings, userData := spec.Get("blockDeviceMappings"), spec.Get("userData").Scalar()
	if spec.Get("instanceStorePolicy").Present() || mappings.Incomplete() || !userData.Known() ||
		mountsDisks.MatchString(userData.Text) {
		return model.Value{}
	}
	family := spec.Get("amiFamily").Scalar()
	for _, term := range spec.Get("amiSelectorTerms").List() {
		family = family.Or(term.Get("alias").Scalar())
	}
	var device string
	switch name := strings.ToLower(family.Text); {
	case !family.Known():
	case strings.HasPrefix(name, "al2"):
		device = "/dev/xvda"
	case strings.HasPrefix(name, "bottlerocket"):
		device = "/dev/xvdb"
	}
	size := model.Value{Text: "20Gi", Type: model.String, Span: family.Span}
	for _, mapping := range mappings.List() {
		name, root, written := mapping.Get("deviceName").Scalar(), mapping.Get("rootVolume").Scalar(),
			mapping.At("ebs.volumeSize").Scalar()
		switch {
		case !mapping.Is(model.Map) || mapping.Incomplete() || !name.Known() || !root.Known():
			return model.Value{}
		case root.True():
			return written
		case name.Is(device):
			size = written
		}
	}
	if device == "" {
		return model.Value{}
	}
	return size
}
