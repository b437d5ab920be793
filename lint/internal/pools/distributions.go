package pools

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file holds the formats of distributions that manage their own machines.

var distributionFormats = []poolspec.Format{
	{
		Name: "kops", Consumer: "kOps", Groups: []string{"kops.k8s.io"}, Kinds: []string{"InstanceGroup", "Cluster"},
		Read: readKOps,
	},
	{
		Name: "openshift", Consumer: poolspec.APIServer, Groups: []string{"machine.openshift.io"},
		Kinds: []string{"MachineSet"},
		Read: func(r *poolspec.Reading) {
			r.Declaration.Cluster = r.Label("machine.openshift.io/cluster-api-cluster")
			openShiftLayout.Read(r)
			for _, d := range r.Drafts {
				machineSetCount(d)
			}
		},
	},
	{Groups: []string{openShiftAutoscaling}, Kinds: []string{"MachineAutoscaler"}, Read: poolspec.NoPools},
	poolspec.Format{
		Name: "gardener", Consumer: "Gardener", Kinds: []string{"Shoot"},
		Groups: []string{"core.gardener.cloud"},
	}.WithLayout(poolspec.Layout{
		Spec: "spec.provider.workers", Name: paths{"name"}, Cluster: paths{"metadata.name"}, Whole: true,
		Labels: paths{"labels"}, Taints: paths{"taints"}, Shape: poolspec.KubernetesTaints,
		StrayLabels: paths{"machine.labels"}, StrayTaints: paths{"machine.taints"},
		MaxSize: paths{"maximum"}, Machine: poolspec.MachineLayout{Types: paths{"machine.type"}, Zones: paths{"zones"},
			Region: paths{"/spec.region"}}, More: addGardener,
		Size: poolspec.SizeLayout{
			Most: paths{"maximum"}, Disk: paths{"volume.size"}, OtherDisk: paths{"kubeletDataVolumeName"},
			MaxPods: paths{"kubernetes.kubelet.maxPods", "/spec.kubernetes.kubelet.maxPods"},
			Tuned: append(poolspec.Reservations("kubernetes.kubelet"),
				poolspec.Reservations("/spec.kubernetes.kubelet")...),
		},
	}),
	poolspec.Format{
		Name: "rancher", Consumer: "Rancher", Kinds: []string{"Cluster"},
		Groups: []string{"provisioning.cattle.io"},
	}.WithLayout(poolspec.Layout{
		Spec: "spec.rkeConfig.machinePools", Name: paths{"name"}, Cluster: paths{"metadata.name"}, Whole: true,
		Labels: paths{"labels"}, Taints: paths{"taints"}, Shape: poolspec.KubernetesTaints,
		More: addRancherRoles, Size: poolspec.SizeLayout{Most: paths{"autoscalingMaxSize"}, Count: paths{"quantity"}},
	}),
}

var openShiftLayout = poolspec.Layout{
	Spec: "spec.template.spec", Name: paths{"/metadata.name"}, Labels: paths{"metadata.labels"},
	Taints: paths{"taints"}, Shape: poolspec.KubernetesTaints,
	StrayLabels: paths{"labels"}, StrayTaints: paths{"metadata.taints", "providerSpec.taints",
		"providerSpec.value.taints", "/spec.taints", "/spec.template.taints"},
	Machine: poolspec.MachineLayout{
		Types:  paths{"providerSpec.value.instanceType", "providerSpec.value.machineType", "providerSpec.value.vmSize"},
		Zones:  paths{"providerSpec.value.placement.availabilityZone", "providerSpec.value.zone"},
		Region: paths{"providerSpec.value.location"},
	},
	Size: poolspec.SizeLayout{SharedGPUs: paths{"providerSpec.value.gpus"}},
	More: addOpenShiftWindows,
}

const openShiftAutoscaling = "autoscaling.openshift.io"

// machineSetCount reads the most nodes from the MachineAutoscaler that scales the set, or else from the set.
func machineSetCount(d *poolspec.Draft) {
	r := d.Reading
	autoscaler := r.Nearest(func(doc document.Document) bool {
		return doc.Is(openShiftAutoscaling, "MachineAutoscaler") &&
			doc.Root.At("spec.scaleTargetRef.name").Scalar().Text == r.Object().Name
	})
	d.MaxNodes(autoscaler.At("spec.maxReplicas").Scalar().Or(replicasOf(r.Root, "machine.openshift.io")), 1)
}

// addOpenShiftWindows adds what the Windows Machine Config Operator gives the machines that are labelled for it.
func addOpenShiftWindows(d *poolspec.Draft, _ *document.Node) {
	switch id := d.Reading.Root.Get("spec", "template", "metadata", "labels", "machine.openshift.io/os-id").Scalar(); {
	case !id.Known():
		d.LeaveUnknown(poolspec.OSKey)
	case id.Is("Windows"):
		d.DefaultLabel(poolspec.OSKey, poolspec.FixedLabel("windows", id.Span))
		d.AddTaint(d.ImpliedTaint("OpenShift", "os", "Windows", model.NoSchedule, id.Span))
	}
}

// https://github.com/kubernetes/kops/blob/master/pkg/apis/kops/instancegroup.go
var kOpsLayout = poolspec.Layout{
	Spec: "spec", Name: paths{"/metadata.name"}, Whole: true, Labels: paths{"nodeLabels", "kubelet.nodeLabels"},
	Taints: paths{"taints", "kubelet.taints"}, Shape: poolspec.StringTaints,
	StrayLabels: paths{"labels"}, StrayTaints: paths{"nodeTaints"},
	MaxSize: paths{"maxSize"}, Machine: poolspec.MachineLayout{Types: paths{"mixedInstancesPolicy.instances",
		"machineType"}},
	Size: poolspec.SizeLayout{
		Most: paths{"maxSize"}, Disk: paths{"rootVolumeSize", "rootVolume.size"},
		OtherDisk: paths{"volumeMounts", "additionalUserData"}, MaxPods: paths{"kubelet.maxPods"},
		Tuned: poolspec.Reservations("kubelet"), SharedGPUs: paths{"guestAccelerators"},
	},
	More: func(d *poolspec.Draft, spec *document.Node) {
		if required := spec.At("mixedInstancesPolicy.instanceRequirements"); required.Present() {
			d.UnknownType(required.Span)
			d.Labels[poolspec.InstanceTypeKey] = model.Label{State: model.LabelUnknown}
		}
	},
}

func readKOps(r *poolspec.Reading) {
	role := r.Root.At("spec.role").Scalar()
	if r.Kind == "Cluster" || role.Is("Bastion") {
		return
	}
	r.Declaration.Cluster = r.Label("kops.k8s.io/cluster")
	cluster := r.Find("kops.k8s.io", "Cluster", r.Declaration.Cluster).Get("spec")
	r.Declaration.CustomDNS = cluster.Get("kubeDNS").Present()
	r.Declaration.RunsKarpenter = cluster.At("karpenter.enabled").Scalar().True()
	kOpsLayout.Read(r)
	for _, d := range r.Drafts {
		d.Platform = model.KOps
		zones := kOpsZones(r.Root.Get("spec"), cluster)
		if len(zones) > 0 && d.Labels[poolspec.ZoneKey].State == model.LabelUnknown {
			d.Labels[poolspec.ZoneKey] = poolspec.ListedLabel(zones...)
		}
		if r.Root.Str("spec.manager") == "Karpenter" { // it ignores the group's sizes
			d.Size.MaxNodes = 0
		}
		d.ReadLabels(cluster.At("kubelet.nodeLabels"))
		d.ReadTaints(cluster.Get("kubelet"), "taints", poolspec.StringTaints)
		if addsInstanceGroupLabel(cluster) {
			d.NameLabel(platform.KOpsGroupKey, r.Root.At("metadata.name").Scalar())
		}
		switch role.Text {
		case "Node":
			d.DefaultLabel("node-role.kubernetes.io/node", poolspec.FixedLabel("", role.Span))
		case "Master", "ControlPlane":
			d.AddControlPlane("kOps", role.Span, true)
		case "APIServer":
			d.AddTaint(d.ImpliedTaint("kOps", "node-role.kubernetes.io/api-server", "", model.NoSchedule, role.Span))
		}
		const driversAt = "containerd.nvidiaGPU.enabled"
		drivers := r.Root.At("spec." + driversAt).Scalar().Or(cluster.At(driversAt).Scalar())
		hasGPUs := slices.ContainsFunc(d.Labels[poolspec.InstanceTypeKey].Values, poolspec.AWSGPUs.MatchString)
		if drivers.True() && hasGPUs {
			d.AddTaint(d.ImpliedTaint("kOps", poolspec.GPUKey, "", model.NoSchedule, drivers.Span))
		}
	}
}

// addsInstanceGroupLabel reports whether kOps labels nodes with their instance group by default: on Azure, and from 1.36 on GCE.
func addsInstanceGroupLabel(cluster *document.Node) bool {
	release, err := version.ParseGeneric(cluster.Str("kubernetesVersion"))
	onRecentGCE := kOpsRunsOn(cluster, "gce") && err == nil && release.AtLeast(version.MajorMinor(1, 36))
	return kOpsRunsOn(cluster, "azure") || onRecentGCE
}

func kOpsRunsOn(cluster *document.Node, clouds ...string) bool {
	return slices.ContainsFunc(clouds, func(cloud string) bool {
		return cluster.Str("cloudProvider") == cloud || cluster.Get("cloudProvider", cloud) != nil
	})
}

func addGardener(d *poolspec.Draft, worker *document.Node) {
	d.NameLabel(platform.GardenerPoolKey, worker.Get("name").Scalar())
	if arch := worker.At("machine.architecture"); arch.Present() {
		d.DefaultLabel(poolspec.ArchKey, poolspec.ListedLabel(arch.Value))
	}
}

func addRancherRoles(d *poolspec.Draft, pool *document.Node) {
	role := func(name string) model.Value { return pool.Get(name + "Role").Scalar() }
	control, etcd, worker := role("controlPlane"), role("etcd"), role("worker")
	if !control.Known() || !etcd.Known() || !worker.Known() {
		d.UnknownTaints(pool.Value)
	}
	if control.True() || etcd.True() {
		d.LeaveUnknown(poolspec.ControlPlaneKeys...) // their values differ between distributions
	}
	if worker.True() || !worker.Known() {
		return
	}
	if control.True() {
		d.AddTaint(d.ImpliedTaint("Rancher", poolspec.ControlPlaneKey, "", model.NoSchedule, control.Span))
	}
	isK3sServer := control.True() && strings.Contains(d.Reading.Root.Str("spec.kubernetesVersion"), "k3s")
	if etcd.True() && !isK3sServer {
		d.AddTaint(d.ImpliedTaint("Rancher", "node-role.kubernetes.io/etcd", "", model.NoExecute, etcd.Span))
	}
}

// kOpsZones returns the zones that an instance group names, and those of its subnets.
func kOpsZones(group, cluster *document.Node) []model.Value {
	// On Hetzner a kOps zone is a region to the node's labels. The other two are not known to agree.
	if kOpsRunsOn(cluster, "hetzner", "digitalocean", "do", "scaleway") {
		return nil
	}
	zones := poolspec.Scalars(group.Get("zones"))
	subnets := slices.Concat(cluster.Get("subnets").List(), cluster.At("networking.subnets").List())
	for _, name := range poolspec.Scalars(group.Get("subnets")) {
		at := slices.IndexFunc(subnets, func(subnet *document.Node) bool {
			return name.Known() && subnet.Str("name") == name.Text
		})
		switch {
		case at >= 0 && subnets[at].Str("zone") != "":
			zones = append(zones, model.Value{Text: subnets[at].Str("zone"), Type: model.String, Span: name.Span})
		case !group.Get("zones").Filled():
			return nil
		}
	}
	return zones
}
