package pools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

const (
	gpuKey           = "nvidia.com/gpu"
	gkeSpotKey       = "cloud.google.com/gke-spot"
	acceleratorKey   = "cloud.google.com/gke-accelerator"
	queuedKey        = "cloud.google.com/gke-queued"
	autoProvisioning = "GKE makes pools on demand"
)

var (
	builtInGPUs = regexp.MustCompile(`^(a[234]x?|g[24])-`)
	builtInTPUs = regexp.MustCompile(`^(ct\d|tpu\d)`)
)

// addGKE adds what GKE gives a pool with this exact name.
func (d *draft) addGKE(name model.Value, m machine) {
	d.Platform = model.GKE
	d.nameLabel(platform.GKEPoolKey, name)
	d.addMachine(m)
	var machineType model.Value
	if len(m.types) == 1 {
		machineType = m.types[0]
	}
	if family, _, found := strings.Cut(machineType.Text, "-"); found && machineType.Known() && family != "custom" {
		d.defaultLabel("cloud.google.com/machine-family", fixedLabel(family, machineType.Span))
	}
	if m.isSpot() {
		d.defaultLabel(gkeSpotKey, fixedLabel("true", m.spot.Span))
	} else if m.spot.Known() && !d.PartialLabels {
		d.defaultLabel(gkeSpotKey, model.Label{})
	}
	d.addGKEDevices(machineType, m)
	mayHaveGPUs := slices.ContainsFunc(d.Taints, func(t model.Taint) bool { return t.AddedBy == "GKE" || t.Key.Is(gpuKey) })
	if !d.PartialLabels && machineType.Known() && !mayHaveGPUs {
		d.defaultLabel(acceleratorKey, model.Label{})
	}
	d.addGKEArm(machineType, m.archTaint)
	d.addGKEQueue(m.queued)
	if strings.EqualFold(m.sandbox.Text, "gvisor") || isOn(m.sandbox) || !m.sandbox.Known() {
		taint := d.impliedTaint("GKE", "sandbox.gke.io/runtime", "gvisor", model.NoSchedule, m.sandbox.Span)
		taint.Presumed = true
		d.addImpliedBy(m.sandbox, taint)
	}
	if m.isWindows() { // sources disagree on its effect
		taint := d.impliedTaint("GKE", "node.kubernetes.io/os", "windows", model.NoSchedule, m.image.Span)
		taint.SelectorTolerates, taint.Uncertain = true, true
		d.addTaint(taint)
	}
	for i := range d.Taints {
		d.Taints[i].SelectorTolerates = d.Taints[i].SelectorTolerates || d.Taints[i].Key.Is(platform.ComputeClassKey)
	}
}

// addGKEQueue adds what a pool with queued provisioning has.
func (d *draft) addGKEQueue(queued model.Value) {
	if isOn(queued) {
		d.defaultLabel(queuedKey, fixedLabel("true", queued.Span))
	}
	if isOn(queued) || !queued.Known() {
		d.addImpliedBy(queued, d.impliedTaint("GKE", queuedKey, "true", model.NoSchedule, queued.Span))
	}
}

// isOn also takes the string "true", which Terraform converts.
func isOn(setting model.Value) bool { return setting.True() || setting.Is("true") }

// commaSeparated returns the parts of a string. One that is not known stays whole.
func commaSeparated(list model.Value) []model.Value {
	if !list.Known() {
		return []model.Value{list}
	}
	var parts []model.Value
	for _, at := range listEntry.FindAllStringIndex(list.Text, -1) {
		parts = append(parts, substring(list, at[0], at[1]))
	}
	return parts
}

func (d *draft) addGKEArm(machineType, behavior model.Value) {
	switch {
	case behavior.Is("NONE"):
	case machineType.Known() && armMachine.MatchString(machineType.Text):
		taint := d.impliedTaint("GKE", archKey, "arm64", model.NoSchedule, machineType.Span)
		taint.SelectorTolerates = true
		d.addImpliedBy(behavior, taint)
	case !machineType.Known():
		taint := d.impliedTaint("GKE", archKey, "arm64", model.NoSchedule, machineType.Span)
		taint.SelectorTolerates = true
		d.addImpliedBy(machineType, taint)
	}
}

func (d *draft) addGKEDevices(machineType model.Value, m machine) {
	d.attachGPUs(m.gpu, machineType)
	gpu := m.gpu
	if len(gpu.List()) > 0 {
		gpu = gpu.Items[0]
	}
	if gpu.Is(model.Map) {
		if name := d.reading.at(gpu, "type acceleratorType"); name.Present() {
			d.defaultLabel(acceleratorKey, listedLabel(name.Value))
		}
		if count := d.reading.at(gpu, "count acceleratorCount"); count != nil {
			gpu = count
		}
	}
	taint := d.impliedTaint("GKE", gpuKey, "present", model.NoSchedule, machineType.Span)
	switch {
	case gpu.Present() && !isZero(gpu):
		taint.Span = gpu.Span
		d.addImpliedBy(gpu.Value, taint)
	case machineType.Known() && builtInGPUs.MatchString(machineType.Text):
		taint.Presumed = true
		d.addTaint(taint)
	case m.tpu.Set() || machineType.Known() && builtInTPUs.MatchString(machineType.Text):
		d.addTaint(d.impliedTaint("GKE", "google.com/tpu", "present", model.NoSchedule, machineType.Span))
	}
}

// attachGPUs records how many GPUs pods can ask for, from a count or from GKE's accelerator config.
func (d *draft) attachGPUs(accelerators *document.Node, machineType model.Value) {
	if !accelerators.Filled() || isZero(accelerators) {
		return
	}
	r, count := d.reading, accelerators.Value
	var clients, partition model.Value
	if accelerators.Is(model.Map) || accelerators.Is(model.List) {
		count = r.setting(accelerators, "count acceleratorCount accelerator_count")
		clients = r.setting(accelerators, "gpu_sharing_config.max_shared_clients_per_gpu gpuSharingConfig.maxSharedClientsPerGpu "+
			"max-shared-clients-per-gpu max-time-shared-clients-per-gpu")
		partition = r.setting(accelerators, "gpu_partition_size gpuPartitionSize gpu-partition-size")
	}
	gpus, counted := positive(count)
	shares, shared := positive(clients)
	switch {
	case count.Is("0"):
	case !counted || partition.Set() || clients.Set() && !shared:
		d.Size.AttachedGPUs = model.Value{Type: model.Hole, Span: accelerators.Span}
	case shared:
		d.Size.AttachedGPUs = model.Value{Text: strconv.Itoa(gpus * shares), Type: model.Number, Span: count.Span}
	case !builtInGPUs.MatchString(machineType.Text): // else it only repeats what the type has
		d.Size.AttachedGPUs = count
	}
}

// ResolveGPUTaints keeps the taint that GKE adds to a GPU pool only if the cluster has a pool without GPUs.
func ResolveGPUTaints(all []*model.Pool, closed bool) {
	hasGPUs := func(t model.Taint) bool { return t.Key.Is(gpuKey) }
	if slices.ContainsFunc(all, func(pool *model.Pool) bool { return !slices.ContainsFunc(pool.Taints, hasGPUs) }) {
		return
	}
	for _, pool := range all {
		at := slices.IndexFunc(pool.Taints, func(t model.Taint) bool { return hasGPUs(t) && t.AddedBy == "GKE" && !t.Uncertain })
		if at < 0 || pool.Format == computeClassFormat.name {
			continue
		}
		pool.Taints = slices.Clone(pool.Taints)
		if closed {
			pool.Taints = slices.Delete(pool.Taints, at, at+1)
			continue
		}
		pool.Taints[at].Uncertain = true
		pool.Gaps = append(slices.Clip(pool.Gaps), model.Gap{
			Part: "taint " + gpuKey, Why: "GKE adds it only if the cluster has a pool without GPUs", Remedy: "list the cluster's other pools", Span: pool.Taints[at].Span,
		})
	}
}
