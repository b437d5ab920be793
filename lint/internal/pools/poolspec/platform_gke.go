package poolspec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// The keys that GKE sets, and the reason why a cluster with auto-provisioning is open.
const (
	GPUKey           = "nvidia.com/gpu"
	GKESpotKey       = "cloud.google.com/gke-spot"
	AcceleratorKey   = "cloud.google.com/gke-accelerator"
	queuedKey        = "cloud.google.com/gke-queued"
	AutoProvisioning = "GKE makes pools on demand"
)

var (
	builtInGPUs = regexp.MustCompile(`^(a[234]x?|g[24])-`)
	builtInTPUs = regexp.MustCompile(`^(ct\d|tpu\d)`)
)

// AddGKE adds what GKE gives a pool with this exact name.
func (d *Draft) AddGKE(name model.Value, m Machine) {
	d.Platform = model.GKE
	d.NameLabel(platform.GKEPoolKey, name)
	d.AddMachine(m)
	var machineType model.Value
	if len(m.Types) == 1 {
		machineType = m.Types[0]
	}
	if family, _, found := strings.Cut(machineType.Text, "-"); found && machineType.Known() && family != "custom" {
		d.DefaultLabel("cloud.google.com/machine-family", FixedLabel(family, machineType.Span))
	}
	if m.isSpot() {
		d.DefaultLabel(GKESpotKey, FixedLabel("true", m.Spot.Span))
		d.DefaultLabel("cloud.google.com/gke-provisioning", FixedLabel("spot", m.Spot.Span))
	} else if m.Spot.Known() && !d.PartialLabels {
		d.DefaultLabel(GKESpotKey, model.Label{})
	}
	d.addGKEImage(m.Image)
	d.AddGKEDevices(machineType, m)
	mayHaveGPUs := slices.ContainsFunc(d.Taints, func(t model.Taint) bool {
		return t.AddedBy == "GKE" || t.Key.Is(GPUKey)
	})
	if !d.PartialLabels && machineType.Known() && !mayHaveGPUs {
		d.DefaultLabel(AcceleratorKey, model.Label{})
	}
	d.AddGKEArm(machineType, m.ArchTaint)
	d.addGKEQueue(m.Queued)
	if strings.EqualFold(m.Sandbox.Text, "gvisor") || IsOn(m.Sandbox) || !m.Sandbox.Known() {
		taint := d.ImpliedTaint("GKE", "sandbox.gke.io/runtime", "gvisor", model.NoSchedule, m.Sandbox.Span)
		taint.Presumed = true
		d.AddImpliedBy(m.Sandbox, taint)
	}
	if m.IsWindows() { // sources disagree on its effect
		taint := d.ImpliedTaint("GKE", "node.kubernetes.io/os", "windows", model.NoSchedule, m.Image.Span)
		taint.SelectorTolerates, taint.Uncertain = true, true
		d.AddTaint(taint)
	}
	for i := range d.Taints {
		d.Taints[i].SelectorTolerates = d.Taints[i].SelectorTolerates || d.Taints[i].Key.Is(platform.ComputeClassKey)
	}
}

// addGKEImage adds the label that names the Linux of an image type such as UBUNTU_CONTAINERD.
func (d *Draft) addGKEImage(image model.Value) {
	const key = "cloud.google.com/gke-os-distribution"
	switch family, _, _ := strings.Cut(strings.ToLower(image.Text), "_"); {
	case !image.Known():
	case family == "":
		d.DefaultLabel(key, guessedLabel("cos", d.Span))
	case family == "cos" || family == "ubuntu":
		d.DefaultLabel(key, FixedLabel(family, image.Span))
	}
}

// addGKEQueue adds what a pool with queued provisioning has.
func (d *Draft) addGKEQueue(queued model.Value) {
	if IsOn(queued) {
		d.DefaultLabel(queuedKey, FixedLabel("true", queued.Span))
	}
	if IsOn(queued) || !queued.Known() {
		d.AddImpliedBy(queued, d.ImpliedTaint("GKE", queuedKey, "true", model.NoSchedule, queued.Span))
	}
}

// IsOn also takes the string "true", which Terraform converts.
func IsOn(setting model.Value) bool { return setting.True() || setting.Is("true") }

// CommaSeparated returns the parts of a string. One that is not known stays whole.
func CommaSeparated(list model.Value) []model.Value {
	if !list.Known() {
		return []model.Value{list}
	}
	var parts []model.Value
	for _, at := range ListEntry.FindAllStringIndex(list.Text, -1) {
		parts = append(parts, Substring(list, at[0], at[1]))
	}
	return parts
}

// AddGKEArm adds the taint of an Arm machine, unless behavior switches it off.
func (d *Draft) AddGKEArm(machineType, behavior model.Value) {
	taint := d.ImpliedTaint("GKE", ArchKey, "arm64", model.NoSchedule, machineType.Span)
	taint.SelectorTolerates = true
	switch {
	case behavior.Is("NONE"):
	case !machineType.Known():
		d.AddImpliedBy(machineType, taint)
	case armMachine.MatchString(machineType.Text):
		d.AddImpliedBy(behavior, taint)
	}
}

// AddGKEDevices adds the labels and taints of GPUs and TPUs.
func (d *Draft) AddGKEDevices(machineType model.Value, m Machine) {
	d.attachGPUs(m.GPU, machineType)
	gpu := m.GPU
	if len(gpu.List()) > 0 {
		gpu = gpu.Items[0]
	}
	if gpu.Is(model.Map) {
		if name := d.Reading.At(gpu, "type", "acceleratorType"); name.Present() {
			d.DefaultLabel(AcceleratorKey, ListedLabel(name.Value))
		}
		if count := d.Reading.At(gpu, "count", "acceleratorCount"); count != nil {
			gpu = count
		}
	}
	taint := d.ImpliedTaint("GKE", GPUKey, "present", model.NoSchedule, machineType.Span)
	hasBuiltInTPUs := machineType.Known() && builtInTPUs.MatchString(machineType.Text)
	switch {
	case gpu.Present() && !IsZero(gpu):
		taint.Span = gpu.Span
		d.AddImpliedBy(gpu.Value, taint)
	case machineType.Known() && builtInGPUs.MatchString(machineType.Text):
		taint.Presumed = true
		d.AddTaint(taint)
	case m.TPU.Set() || hasBuiltInTPUs:
		d.AddTaint(d.ImpliedTaint("GKE", "google.com/tpu", "present", model.NoSchedule, machineType.Span))
	}
}

// attachGPUs records how many GPUs pods can ask for, from a count or from GKE's accelerator config.
func (d *Draft) attachGPUs(accelerators *document.Node, machineType model.Value) {
	if !accelerators.Filled() || IsZero(accelerators) {
		return
	}
	r, count := d.Reading, accelerators.Value
	var clients, partition model.Value
	if accelerators.Is(model.Map) || accelerators.Is(model.List) {
		count = r.Setting(accelerators, "count", "acceleratorCount", "accelerator_count")
		clients = r.Setting(accelerators, "gpu_sharing_config.max_shared_clients_per_gpu",
			"gpuSharingConfig.maxSharedClientsPerGpu", "max-shared-clients-per-gpu", "max-time-shared-clients-per-gpu")
		partition = r.Setting(accelerators, "gpu_partition_size", "gpuPartitionSize", "gpu-partition-size")
	}
	// Time-sharing multiplies the GPUs that a node offers, and partitions leave their number unknown.
	gpus, counted := positive(count)
	shares, shared := positive(clients)
	sharesUnknown := clients.Set() && !shared
	switch {
	case count.Is("0"):
	case !counted || partition.Set() || sharesUnknown:
		d.Size.AttachedGPUs = model.Value{Type: model.Hole, Span: accelerators.Span}
	case shared:
		d.Size.AttachedGPUs = model.Value{Text: strconv.Itoa(gpus * shares), Type: model.Number, Span: count.Span}
	case !builtInGPUs.MatchString(machineType.Text): // else it only repeats what the type has
		d.Size.AttachedGPUs = count
	}
}
