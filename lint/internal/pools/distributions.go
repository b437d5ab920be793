package pools

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file holds the formats of distributions that manage their own machines.

var distributionFormats = []format{
	{
		name: "kops", consumer: "kOps", groups: []string{"kops.k8s.io"}, kinds: []string{"InstanceGroup", "Cluster"},
		read: readKOps, reads: kOpsLayout.describe(),
	},
	{
		name: "openshift", consumer: apiServer, groups: []string{"machine.openshift.io"}, kinds: []string{"MachineSet"}, reads: openShiftLayout.describe(),
		read: func(r *reading) {
			r.declaration.Cluster = r.label("machine.openshift.io/cluster-api-cluster")
			openShiftLayout.read(r)
			for _, d := range r.drafts {
				d.machineSetCount()
			}
		},
	},
	{groups: []string{openShiftAutoscaling}, kinds: []string{"MachineAutoscaler"}, read: noPools},
	layoutFormat("gardener", "Gardener", "core.gardener.cloud", "Shoot", layout{
		spec: "spec.provider.workers", name: "name", cluster: "metadata.name", whole: true, labels: "labels", taints: "taints", shape: kubernetesTaints,
		strayLabels: "machine.labels", strayTaints: "machine.taints",
		maxSize: "maximum", machine: machineLayout{types: "machine.type", zones: "zones", region: "/spec.region"}, more: addGardener,
		size: sizeLayout{
			most: "maximum", disk: "volume.size", otherDisk: "kubeletDataVolumeName", maxPods: "kubernetes.kubelet.maxPods /spec.kubernetes.kubelet.maxPods",
			tuned: reservations("kubernetes.kubelet") + " " + reservations("/spec.kubernetes.kubelet"),
		},
	}),
	layoutFormat("rancher", "Rancher", "provisioning.cattle.io", "Cluster", layout{
		spec: "spec.rkeConfig.machinePools", name: "name", cluster: "metadata.name", whole: true, labels: "labels", taints: "taints", shape: kubernetesTaints,
		more: addRancherRoles, size: sizeLayout{most: "autoscalingMaxSize", count: "quantity"},
	}),
}

var openShiftLayout = layout{
	spec: "spec.template.spec", name: "/metadata.name", labels: "metadata.labels", taints: "taints", shape: kubernetesTaints,
	strayLabels: "labels", strayTaints: "metadata.taints providerSpec.taints providerSpec.value.taints /spec.taints /spec.template.taints",
	machine: machineLayout{
		types: "providerSpec.value.instanceType providerSpec.value.machineType providerSpec.value.vmSize",
		zones: "providerSpec.value.placement.availabilityZone providerSpec.value.zone", region: "providerSpec.value.location",
	},
	size: sizeLayout{sharedGPUs: "providerSpec.value.gpus"},
	more: addOpenShiftWindows,
}

const openShiftAutoscaling = "autoscaling.openshift.io"

// machineSetCount reads the most nodes from the MachineAutoscaler that scales the set, or else from the set.
func (d *draft) machineSetCount() {
	r := d.reading
	autoscaler := r.nearest(func(doc document.Document) bool {
		return doc.Is(openShiftAutoscaling, "MachineAutoscaler") && doc.Root.At("spec.scaleTargetRef.name").Scalar().Text == r.Object().Name
	})
	d.maxNodes(autoscaler.At("spec.maxReplicas").Scalar().Or(replicasOf(r.Root, "machine.openshift.io")), 1)
}

// addOpenShiftWindows adds what the Windows Machine Config Operator gives the machines that are labelled for it.
func addOpenShiftWindows(d *draft, _ *document.Node) {
	switch id := d.reading.Root.Get("spec", "template", "metadata", "labels", "machine.openshift.io/os-id").Scalar(); {
	case !id.Known():
		d.leaveUnknown(osKey)
	case id.Is("Windows"):
		d.defaultLabel(osKey, fixedLabel("windows", id.Span))
		d.addTaint(d.impliedTaint("OpenShift", "os", "Windows", model.NoSchedule, id.Span))
	}
}

var kOpsLayout = layout{
	spec: "spec", name: "/metadata.name", whole: true, labels: "nodeLabels kubelet.nodeLabels", taints: "taints kubelet.taints", shape: stringTaints,
	strayLabels: "labels", strayTaints: "nodeTaints",
	maxSize: "maxSize", machine: machineLayout{types: "mixedInstancesPolicy.instances machineType"},
	size: sizeLayout{
		most: "maxSize", disk: "rootVolumeSize rootVolume.size", otherDisk: "volumeMounts additionalUserData", maxPods: "kubelet.maxPods",
		tuned: reservations("kubelet"), sharedGPUs: "guestAccelerators",
	},
	more: func(d *draft, spec *document.Node) {
		if required := spec.At("mixedInstancesPolicy.instanceRequirements"); required.Present() {
			d.unknownType(required.Span)
			d.Labels[instanceTypeKey] = model.Label{State: model.LabelUnknown}
		}
	},
}

func (r *reading) label(key string) string {
	if value := r.Root.Get("metadata", "labels", key).Scalar(); value.Known() {
		return value.Text
	}
	return ""
}

func readKOps(r *reading) {
	role := r.Root.At("spec.role").Scalar()
	if r.Kind == "Cluster" || role.Is("Bastion") {
		return
	}
	r.declaration.Cluster = r.label("kops.k8s.io/cluster")
	cluster := r.find("kops.k8s.io", "Cluster", r.declaration.Cluster).Get("spec")
	r.declaration.CustomDNS = cluster.Get("kubeDNS").Present()
	r.declaration.RunsKarpenter = cluster.At("karpenter.enabled").Scalar().True()
	kOpsLayout.read(r)
	for _, d := range r.drafts {
		d.Platform = model.KOps
		if zones := kOpsZones(r.Root.Get("spec"), cluster); len(zones) > 0 && d.Labels[zoneKey].State == model.LabelUnknown {
			d.Labels[zoneKey] = listedLabel(zones...)
		}
		if r.Root.Str("spec.manager") == "Karpenter" { // it ignores the group's sizes
			d.Size.MaxNodes = 0
		}
		d.labels(cluster.At("kubelet.nodeLabels"))
		d.taints(cluster.Get("kubelet"), "taints", stringTaints)
		if addsInstanceGroupLabel(cluster) {
			d.nameLabel(platform.KOpsGroupKey, r.Root.At("metadata.name").Scalar())
		}
		switch role.Text {
		case "Node":
			d.defaultLabel("node-role.kubernetes.io/node", fixedLabel("", role.Span))
		case "Master", "ControlPlane":
			d.addControlPlane("kOps", role.Span, true)
		case "APIServer":
			d.addTaint(d.impliedTaint("kOps", "node-role.kubernetes.io/api-server", "", model.NoSchedule, role.Span))
		}
		drivers := r.Root.At("spec.containerd.nvidiaGPU.enabled").Scalar().Or(cluster.At("containerd.nvidiaGPU.enabled").Scalar())
		if drivers.True() && slices.ContainsFunc(d.Labels[instanceTypeKey].Values, awsGPUs.MatchString) {
			d.addTaint(d.impliedTaint("kOps", gpuKey, "", model.NoSchedule, drivers.Span))
		}
	}
}

// addsInstanceGroupLabel reports whether kOps labels nodes with their instance group by default: on Azure, and from 1.36 on GCE.
func addsInstanceGroupLabel(cluster *document.Node) bool {
	release, err := version.ParseGeneric(cluster.Str("kubernetesVersion"))
	return kOpsRunsOn(cluster, "azure") || kOpsRunsOn(cluster, "gce") && err == nil && release.AtLeast(version.MajorMinor(1, 36))
}

func kOpsRunsOn(cluster *document.Node, clouds ...string) bool {
	return slices.ContainsFunc(clouds, func(cloud string) bool {
		return cluster.Str("cloudProvider") == cloud || cluster.Get("cloudProvider", cloud) != nil
	})
}

func addGardener(d *draft, worker *document.Node) {
	d.nameLabel(platform.GardenerPoolKey, worker.Get("name").Scalar())
	if arch := worker.At("machine.architecture"); arch.Present() {
		d.defaultLabel(archKey, listedLabel(arch.Value))
	}
}

func addRancherRoles(d *draft, pool *document.Node) {
	role := func(name string) model.Value { return pool.Get(name + "Role").Scalar() }
	control, etcd, worker := role("controlPlane"), role("etcd"), role("worker")
	if !control.Known() || !etcd.Known() || !worker.Known() {
		d.unknownTaints(pool.Value)
	}
	if control.True() || etcd.True() {
		d.leaveUnknown(controlPlaneKeys...) // their values differ between distributions
	}
	if worker.True() || !worker.Known() {
		return
	}
	if control.True() {
		d.addTaint(d.impliedTaint("Rancher", controlPlaneKey, "", model.NoSchedule, control.Span))
	}
	if k3s := strings.Contains(d.reading.Root.Str("spec.kubernetesVersion"), "k3s"); etcd.True() && (!k3s || !control.True()) {
		d.addTaint(d.impliedTaint("Rancher", "node-role.kubernetes.io/etcd", "", model.NoExecute, etcd.Span))
	}
}
