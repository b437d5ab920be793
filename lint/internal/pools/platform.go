package pools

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

const (
	osKey           = corev1.LabelOSStable
	archKey         = corev1.LabelArchStable
	zoneKey         = corev1.LabelTopologyZone
	regionKey       = corev1.LabelTopologyRegion
	instanceTypeKey = corev1.LabelInstanceTypeStable
	controlPlaneKey = "node-role.kubernetes.io/control-plane"

	criticalAddonsKey = "CriticalAddonsOnly"
)

// controlPlaneKeys are only on the nodes of the role that they name, so they count as absent from other pools.
var controlPlaneKeys = []string{controlPlaneKey, "node-role.kubernetes.io/master", "node-role.kubernetes.io/etcd"}

// fillPlatformLabels gives defaults to the platform labels that the format's reader did not set.
func (d *draft) fillPlatformLabels() {
	d.defaultLabel(osKey, guessedLabel("linux", d.Span))
	if d.PartialLabels {
		return
	}
	if d.Labels[controlPlaneKey].State != model.LabelAbsent ||
		slices.ContainsFunc(d.Taints, func(t model.Taint) bool { return slices.Contains(controlPlaneKeys, t.Key.Text) }) {
		d.leaveUnknown(controlPlaneKeys...)
	}
	for _, key := range slices.Concat(platform.PoolKeys, controlPlaneKeys, d.lacks) {
		d.defaultLabel(key, model.Label{})
	}
}

func (d *draft) leaveUnknown(keys ...string) {
	for _, key := range keys {
		d.defaultLabel(key, model.Label{State: model.LabelUnknown})
	}
}

func guessedLabel(value string, span model.Span) model.Label {
	return model.Label{State: model.LabelListed, Values: []string{value}, Guessed: true, Span: span}
}

func fixedLabel(value string, span model.Span) model.Label {
	return model.Label{State: model.LabelListed, Values: []string{value}, Span: span}
}

// machine is what a spec says of its nodes' hardware and image. Any field may be absent or a hole.
type machine struct {
	types []model.Value
	zones []model.Value
	// region is needed where zones are numbers.
	region model.Value
	// image is a name that tells the os, and on EKS the arch.
	image model.Value
	// spot is a boolean, or a word such as SPOT.
	spot model.Value
	// gpu is a count, or a map or list with one. tpu and sandbox name a type, and archTaint is GKE's switch for the Arm taint.
	gpu                     *document.Node
	tpu, sandbox, archTaint model.Value
	// queued is GKE's switch for queued provisioning.
	queued model.Value
	// critical and mode are AKS's switch for the CriticalAddonsOnly taint, and its System or User.
	critical, mode model.Value
}

func (m machine) isSpot() bool {
	return isOn(m.spot) || strings.EqualFold(m.spot.Text, "spot")
}

func (m machine) isWindows() bool {
	return m.image.Known() && strings.Contains(strings.ToLower(m.image.Text), "windows")
}

var armMachine = regexp.MustCompile(`^(t2a|c4a|n4a|e4a|a4x)-|^(a1|[a-z]+\d+g[a-z-]*)\.|(?i:^Standard_[a-z]+\d+(-\d+)?[a-z]*p[a-z]*_)`)

var awsGPUs = regexp.MustCompile(`^(p|g|gr)\d+[a-z]*\.`)

// addControlPlane adds the label of a control-plane node, and its taint if tainted is set.
func (d *draft) addControlPlane(addedBy string, at model.Span, tainted bool) {
	d.defaultLabel(controlPlaneKey, fixedLabel("", at))
	if tainted {
		d.addTaint(d.impliedTaint(addedBy, controlPlaneKey, "", model.NoSchedule, at))
	}
}

// addMachine sets the labels that follow from the hardware and the image on any platform.
func (d *draft) addMachine(m machine) {
	switch {
	case !m.image.Known():
		d.leaveUnknown(osKey)
	case m.isWindows():
		d.defaultLabel(osKey, fixedLabel("windows", m.image.Span))
	}
	d.zones(m.zones, m.region)
	var names []model.Value
	for _, written := range m.types {
		for text := range strings.SplitSeq(written.Text, ",") { // kOps allows a comma-separated list
			name := written
			name.Text = text
			names = append(names, name)
		}
	}
	d.machineTypes(names...)
	types := listedLabel(names...)
	d.defaultLabel(instanceTypeKey, types)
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
	arch := listedLabel(arches...)
	arch.Guessed = true
	d.defaultLabel(archKey, arch)
}

// inferPlatform tells the platform from the labels that only it sets, unless they disagree.
func (d *draft) inferPlatform() {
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
