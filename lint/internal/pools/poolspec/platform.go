package poolspec

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file and its siblings platform_*.go hold what platforms add to a pool, for all formats.

// The keys of Kubernetes' own labels and taints.
const (
	HostnameKey     = corev1.LabelHostname
	OSKey           = corev1.LabelOSStable
	ArchKey         = corev1.LabelArchStable
	ZoneKey         = corev1.LabelTopologyZone
	RegionKey       = corev1.LabelTopologyRegion
	InstanceTypeKey = corev1.LabelInstanceTypeStable
	ControlPlaneKey = "node-role.kubernetes.io/control-plane"

	CriticalAddonsKey = "CriticalAddonsOnly"
)

// ControlPlaneKeys are only on the nodes of the role that they name, so they count as absent from other pools.
var ControlPlaneKeys = []string{ControlPlaneKey, "node-role.kubernetes.io/master", "node-role.kubernetes.io/etcd"}

// fillPlatformLabels gives defaults to the platform labels that the format's reader did not set.
func (d *Draft) fillPlatformLabels() {
	d.DefaultLabel(OSKey, guessedLabel("linux", d.Span))
	if d.PartialLabels {
		return
	}
	isOfControlPlane := func(t model.Taint) bool { return slices.Contains(ControlPlaneKeys, t.Key.Text) }
	if d.Labels[ControlPlaneKey].State != model.LabelAbsent || slices.ContainsFunc(d.Taints, isOfControlPlane) {
		d.LeaveUnknown(ControlPlaneKeys...)
	}
	for _, key := range slices.Concat(platform.PoolKeys, ControlPlaneKeys, d.lacks) {
		d.DefaultLabel(key, model.Label{})
	}
}

// LeaveUnknown marks labels as unknown, unless the pool has them.
func (d *Draft) LeaveUnknown(keys ...string) {
	for _, key := range keys {
		d.DefaultLabel(key, model.Label{State: model.LabelUnknown})
	}
}

func guessedLabel(value string, span model.Span) model.Label {
	return model.Label{State: model.LabelListed, Values: []string{value}, Guessed: true, Span: span}
}

// FixedLabel returns a label with one value on every node.
func FixedLabel(value string, span model.Span) model.Label {
	return model.Label{State: model.LabelListed, Values: []string{value}, Span: span}
}

// Machine is what a spec says of its nodes' hardware and image. Any field may be absent or a hole.
type Machine struct {
	Types []model.Value
	Zones []model.Value
	// Region is needed where zones are numbers.
	Region model.Value
	// Image is a name that tells the os, and on EKS the arch.
	Image model.Value
	// Spot is a boolean, or a word such as SPOT.
	Spot model.Value
	// GPU is a count, or a map or list with one.
	GPU *document.Node
	// TPU and Sandbox name a type, and ArchTaint is GKE's switch for the Arm taint.
	TPU, Sandbox, ArchTaint model.Value
	// Queued is GKE's switch for queued provisioning.
	Queued model.Value
	// Critical and Mode are AKS's switch for the CriticalAddonsOnly taint, and its System or User.
	Critical, Mode model.Value
}

func (m Machine) isSpot() bool {
	return IsOn(m.Spot) || strings.EqualFold(m.Spot.Text, "spot")
}

// IsWindows reports whether the image is known to be Windows.
func (m Machine) IsWindows() bool {
	return m.Image.Known() && strings.Contains(strings.ToLower(m.Image.Text), "windows")
}

var armMachine = regexp.MustCompile(`^(t2a|c4a|n4a|e4a|a4x)-|^(a1|[a-z]+\d+g[a-z-]*)\.|` +
	`(?i:^Standard_[a-z]+\d+(-\d+)?[a-z]*p[a-z]*_)`)

// AWSGPUs matches the machine types of AWS that have GPUs.
var AWSGPUs = regexp.MustCompile(`^(p|g|gr)\d+[a-z]*\.`)

// AddControlPlane adds the label of a control-plane node, and its taint if tainted is set.
func (d *Draft) AddControlPlane(addedBy string, at model.Span, tainted bool) {
	d.DefaultLabel(ControlPlaneKey, FixedLabel("", at))
	if tainted {
		d.AddTaint(d.ImpliedTaint(addedBy, ControlPlaneKey, "", model.NoSchedule, at))
	}
}

// AddMachine sets the labels that follow from the hardware and the image on any platform.
func (d *Draft) AddMachine(m Machine) {
	switch {
	case !m.Image.Known():
		d.LeaveUnknown(OSKey)
	case m.IsWindows():
		d.DefaultLabel(OSKey, FixedLabel("windows", m.Image.Span))
	}
	d.SetZones(m.Zones, m.Region)
	var names []model.Value
	for _, written := range m.Types {
		for text := range strings.SplitSeq(written.Text, ",") { // kOps allows a comma-separated list
			name := written
			name.Text = text
			names = append(names, name)
		}
	}
	d.MachineTypes(names...)
	types := ListedLabel(names...)
	d.DefaultLabel(InstanceTypeKey, types)
	if types.State != model.LabelListed {
		return
	}
	var arches []model.Value
	for _, name := range types.Values {
		arches = append(arches, model.Value{Text: "amd64", Type: model.String, Span: types.Span})
		if armMachine.MatchString(name) {
			arches[len(arches)-1].Text = "arm64"
		}
	}
	arch := ListedLabel(arches...)
	arch.Guessed = true
	d.DefaultLabel(ArchKey, arch)
}

// InferPlatform tells the platform from the labels that only it sets, unless they disagree.
func (d *Draft) InferPlatform() {
	var seen []model.Platform
	for key := range d.Labels {
		domain, _, _ := strings.Cut(key, "/")
		if shown := platform.MarkedBy(domain); shown != "" && !slices.Contains(seen, shown) {
			seen = append(seen, shown)
		}
	}
	if len(seen) == 1 {
		d.Platform = seen[0]
	}
}
