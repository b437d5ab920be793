package pools

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// This file holds the formats that mirror the API of EKS, GKE or AKS.

var (
	apiTaints    = taintShape{fields: taintFields, spelling: model.UpperCase}
	stringTaints = taintShape{strings: true}
)

func eksLayout(taints string) layout {
	return layout{
		labels: "labels", taints: taints, shape: apiTaints, platform: (*draft).addManagedEKS,
		strayLabels: "scalingConfig.labels", strayTaints: "scalingConfig." + taints,
		machine: machineLayout{types: "instanceTypes", image: "amiType", spot: "capacityType"},
		size:    sizeLayout{most: "scalingConfig.maxSize", disk: "diskSize", tuned: "launchTemplate"},
	}
}

// gkeLayout takes the path to the node config, and the name of its list of taints.
func gkeLayout(config, taints string) layout {
	in := func(fields string) string { return config + "." + strings.ReplaceAll(fields, " ", " "+config+".") }
	return layout{
		labels: in("labels"), taints: in(taints), shape: apiTaints, platform: (*draft).addGKE,
		strayLabels: "labels nodeLabels " + in("nodeLabels"), strayTaints: "taint taints " + in("nodeTaints"),
		machine: machineLayout{
			types: in("machineType"), zones: "nodeLocations locations", image: in("imageType"), spot: in("spot"), gpu: in("guestAccelerator accelerators"),
			sandbox: in("sandboxConfig.sandboxType sandboxConfig.type"), archTaint: in("taintConfig.architectureTaintBehavior"),
			queued: "queuedProvisioning.enabled",
		},
		size: sizeLayout{
			total: "autoscaling.totalMaxNodeCount", most: "autoscaling.maxNodeCount", count: "nodeCount", perZone: true,
			disk: in("diskSizeGb"), otherDisk: in("ephemeralStorageLocalSsdConfig ephemeralStorageConfig"),
			maxPods: "maxPodsPerNode maxPodsConstraint.maxPodsPerNode",
		},
	}
}

var aksLayout = layout{
	name: "name", labels: "nodeLabels", taints: "nodeTaints", startupTaints: "nodeInitializationTaints", shape: stringTaints, platform: (*draft).addAKS,
	strayLabels: "labels", strayTaints: "taints",
	machine: machineLayout{
		types: "vmSize", image: "osType", spot: "scaleSetPriority priority", critical: "onlyCriticalAddonsEnabled", mode: "mode",
		zones: "availabilityZones zones", region: "/spec.location /spec.forProvider.location",
	},
	size: sizeLayout{
		scales: "enableAutoScaling autoScalingEnabled", most: "maxCount", count: "count nodeCount", maxPods: "maxPods",
		disk: "osDiskSizeGB osDiskSizeGb", otherDisk: "kubeletDiskType", sharedGPUs: "gpuInstanceProfile gpuInstance",
	},
}

const upboundAzure = "containerservice.azure.upbound.io containerservice.azure.m.upbound.io"

var cloudFormats = []format{
	layoutFormat("ack", "EKS", "eks.services.k8s.aws", "Nodegroup", eksLayout("taints").with("spec", "name /metadata.name", "spec.clusterName spec.clusterRef.from.name")),
	layoutFormat("config-connector", "GKE", "container.cnrm.cloud.google.com", "ContainerNodePool",
		gkeLayout("nodeConfig", "taint").with("spec", "resourceID /metadata.name", "spec.clusterRef.name spec.clusterRef.external")),
	{
		name: "config-connector", consumer: "GKE", groups: []string{"container.cnrm.cloud.google.com"}, kinds: []string{"ContainerCluster"},
		read: readContainerCluster, reads: "its default pool",
	},
	crossplane("crossplane-aws", "EKS", "eks.aws.upbound.io eks.aws.m.upbound.io", "NodeGroup", "clusterName", eksLayout("taint")),
	crossplane("crossplane-aws", "EKS", "eks.aws.crossplane.io", "NodeGroup", "clusterName", eksLayout("taints")),
	crossplane("crossplane-gcp", "GKE", "container.gcp.upbound.io container.gcp.m.upbound.io", "NodePool", "cluster", gkeLayout("nodeConfig", "taint")),
	crossplane("crossplane-azure", "AKS", upboundAzure, "KubernetesClusterNodePool", "kubernetesClusterId", aksLayout),
	layoutFormat("crossplane-azure", "AKS", upboundAzure, "KubernetesCluster", aksLayout.with("spec.forProvider.defaultNodePool", "", "metadata.name")),
	layoutFormat("aso", "AKS", "containerservice.azure.com", "ManagedClustersAgentPool", aksLayout.with("spec", "azureName /metadata.name", "spec.owner.name spec.owner.armId")),
	layoutFormat("aso", "AKS", "containerservice.azure.com", "ManagedCluster", aksLayout.with("spec.agentPoolProfiles", "", "metadata.name")),
	{
		name: "cloudformation", consumer: "CloudFormation", hint: "AWS::EKS::Nodegroup", what: "`AWS::EKS::Nodegroup` resources",
		detects: func(doc document.Document) bool { return doc.Root.Get("Resources").Is(model.Map) },
		read:    readCloudFormation, reads: cloudFormationLayout.describe(),
	},
	{
		name: "aws-cli", consumer: "EKS", hint: "nodegroupName", what: "The output of `aws eks describe-nodegroup`",
		detects: func(doc document.Document) bool { return doc.Root.Get("nodegroup", "nodegroupName").Is(model.String) },
		read:    eksLayout("taints").with("nodegroup", "nodegroupName", "nodegroup.clusterName").read, reads: eksLayout("taints").describe(),
	},
	cliFormat("gcloud-cli", "GKE", "`gcloud container node-pools list`", "selfLink", "/nodePools/", gkeLayout("config", "taints").with("", "name", "")),
	cliFormat("az-cli", "AKS", "`az aks nodepool list`", "id", "/agentPools/", aksLayout),
}

// crossplane reads a managed resource, whose fields may also sit in initProvider.
func crossplane(name, consumer, groups, kind, cluster string, l layout) format {
	f := layoutFormat(name, consumer, groups, kind, l)
	f.read = func(r *reading) {
		spec := mergeProviders(r.Root.At("spec.initProvider"), r.Root.At("spec.forProvider"))
		if named := r.at(spec, cluster+"Ref.name "+cluster).Scalar(); named.Known() {
			r.declaration.Cluster = lastPart(named.Text)
		}
		l.with("", externalName+" /metadata.name", "").pool(r, spec)
	}
	return f
}

// mergeProviders lays forProvider over initProvider. Lists of one merge too, as that is how Crossplane writes a block.
// https://github.com/crossplane/upjet/blob/06365188530b/pkg/pipeline/templates/terraformed.go.tmpl
func mergeProviders(base, top *document.Node) *document.Node {
	blocks := func(base, top *document.Node) *document.Node {
		if len(base.List()) != 1 || len(top.Items) != 1 {
			return top
		}
		if isTaint := top.Items[0].Get("effect") != nil; isTaint || !top.Items[0].Is(model.Map) {
			return top
		}
		return document.NewList(top.Span, mergeProviders(base.Items[0], top.Items[0]))
	}
	return document.Merger{Unset: document.IsNull, Lists: blocks}.Merge(base, top)
}

// cliFormat returns the format of a cloud CLI's list of pools. Each pool's field holds a resource ID, in which the
// marker follows the cluster's name.
func cliFormat(name, consumer, command, field, marker string, l layout) format {
	specsOf := func(root *document.Node) []*document.Node {
		if root.Is(model.List) {
			return root.Items
		}
		return []*document.Node{root}
	}
	return format{
		name: name, consumer: consumer, hint: marker, what: "The output of " + command, reads: l.describe(),
		detects: func(doc document.Document) bool {
			specs := specsOf(doc.Root)
			return len(specs) > 0 && strings.Contains(specs[0].Str(field), marker) && specs[0].Get("name").Present()
		},
		read: func(r *reading) {
			r.declaration.Whole = r.Root.Is(model.List)
			for _, spec := range specsOf(r.Root) {
				cluster, _, _ := strings.Cut(spec.Str(field), marker)
				r.declaration.Cluster = lastPart(cluster)
				l.pool(r, spec)
				if spec.At("autoscaling.autoprovisioned").Scalar().True() {
					r.declaration.onDemand(autoProvisioning)
				}
			}
		},
	}
}

func readContainerCluster(r *reading) {
	r.declaration.Cluster = r.Root.Str("metadata.name")
	spec := r.Root.Get("spec")
	removed := r.Root.Get("metadata", "annotations", "cnrm.cloud.google.com/remove-default-node-pool").Scalar()
	autopilot := spec.Get("enableAutopilot").Scalar().True()
	if autopilot || spec.At("clusterAutoscaling.enabled").Scalar().True() {
		r.declaration.onDemand(autoProvisioning)
	}
	if !autopilot && !removed.True() {
		name := model.Literal("default-pool")
		gkeLayout("nodeConfig", "taint").fill(r.pool(name), spec, name)
	}
}

var cloudFormationLayout = layout{
	labels: "Labels", taints: "Taints", shape: taintShape{fields: []string{"Key", "Value", "Effect"}, spelling: model.UpperCase, converts: true},
	platform: (*draft).addManagedEKS, machine: machineLayout{types: "InstanceTypes", image: "AmiType", spot: "CapacityType"},
	size: sizeLayout{most: "ScalingConfig.MaxSize", disk: "DiskSize", tuned: "LaunchTemplate"},
}

func readCloudFormation(r *reading) {
	for _, resource := range r.Root.Get("Resources").Entries() {
		if resource.Value.Str("Type") != "AWS::EKS::Nodegroup" {
			continue
		}
		spec := withoutIntrinsics(resource.Value.Get("Properties"))
		one := r.fork(spec.Str("ClusterName"))
		name := spec.Get("NodegroupName").Scalar()
		cloudFormationLayout.fill(one.pool(name, resource.Key), spec, name)
		one.finish()
	}
}

var intrinsic = regexp.MustCompile(`^(Ref$|Fn::)`)

// withoutIntrinsics turns the long forms of CloudFormation's intrinsic functions, such as Ref and Fn::Sub, into holes.
func withoutIntrinsics(node *document.Node) *document.Node {
	return node.Map(func(each *document.Node) *document.Node {
		if len(each.Fields) == 1 && intrinsic.MatchString(each.Fields[0].Key.Text) {
			return document.NewScalar(model.Hole, "", each.Span)
		}
		return each
	})
}
