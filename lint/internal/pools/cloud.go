package pools

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

// This file holds the formats that mirror the API of EKS, GKE or AKS.

var upboundAzure = []string{"containerservice.azure.upbound.io", "containerservice.azure.m.upbound.io"}

var cloudFormats = []poolspec.Format{
	poolspec.Format{
		Name: "ack", Consumer: "EKS", Kinds: []string{"Nodegroup"},
		Groups: []string{"eks.services.k8s.aws"},
	}.WithLayout(poolspec.EKSLayout("taints").With("spec", paths{"name", "/metadata.name"},
		paths{"spec.clusterName", "spec.clusterRef.from.name"})),
	poolspec.Format{
		Name: "config-connector", Consumer: "GKE", Kinds: []string{"ContainerNodePool"},
		Groups: []string{"container.cnrm.cloud.google.com"},
	}.WithLayout(poolspec.GKELayout("nodeConfig", "taint").With("spec", paths{"resourceID", "/metadata.name"},
		paths{"spec.clusterRef.name", "spec.clusterRef.external"})),
	{
		Name: "config-connector", Consumer: "GKE", Groups: []string{"container.cnrm.cloud.google.com"},
		Kinds: []string{"ContainerCluster"},
		Read:  readContainerCluster,
	},
	crossplane(poolspec.Format{
		Name: "crossplane-aws", Consumer: "EKS", Kinds: []string{"NodeGroup"},
		Groups: []string{"eks.aws.upbound.io", "eks.aws.m.upbound.io"},
	}, "clusterName", poolspec.EKSLayout("taint")),
	crossplane(poolspec.Format{
		Name: "crossplane-aws", Consumer: "EKS", Kinds: []string{"NodeGroup"},
		Groups: []string{"eks.aws.crossplane.io"},
	}, "clusterName", poolspec.EKSLayout("taints")),
	crossplane(poolspec.Format{
		Name: "crossplane-gcp", Consumer: "GKE", Kinds: []string{"NodePool"},
		Groups: []string{"container.gcp.upbound.io", "container.gcp.m.upbound.io"},
	}, "cluster", poolspec.GKELayout("nodeConfig", "taint")),
	crossplane(poolspec.Format{
		Name: "crossplane-azure", Consumer: "AKS", Kinds: []string{"KubernetesClusterNodePool"},
		Groups: upboundAzure,
	}, "kubernetesClusterId", poolspec.AKSLayout),
	poolspec.Format{
		Name: "crossplane-azure", Consumer: "AKS", Kinds: []string{"KubernetesCluster"},
		Groups: upboundAzure,
	}.WithLayout(poolspec.AKSLayout.With("spec.forProvider.defaultNodePool", nil, paths{"metadata.name"})),
	poolspec.Format{
		Name: "aso", Consumer: "AKS", Kinds: []string{"ManagedClustersAgentPool"},
		Groups: []string{"containerservice.azure.com"},
	}.WithLayout(poolspec.AKSLayout.With("spec", paths{"azureName", "/metadata.name"},
		paths{"spec.owner.name", "spec.owner.armId"})),
	poolspec.Format{
		Name: "aso", Consumer: "AKS", Kinds: []string{"ManagedCluster"},
		Groups: []string{"containerservice.azure.com"},
	}.WithLayout(poolspec.AKSLayout.With("spec.agentPoolProfiles", nil, paths{"metadata.name"})),
	{
		Name: "cloudformation", Consumer: "CloudFormation",
		What:    "`AWS::EKS::Nodegroup` resources",
		Detects: func(doc document.Document) bool { return doc.Root.Get("Resources").Is(model.Map) },
		Read:    readCloudFormation,
	},
	{
		Name: "aws-cli", Consumer: "EKS", What: "The output of `aws eks describe-nodegroup`",
		Detects: func(doc document.Document) bool {
			return doc.Root.Get("nodegroup", "nodegroupName").Is(model.String)
		},
		Read: poolspec.EKSLayout("taints").With("nodegroup", paths{"nodegroupName"},
			paths{"nodegroup.clusterName"}).Read,
	},
	cliFormat("gcloud-cli", "GKE", "`gcloud container node-pools list`", "selfLink", "/nodePools/",
		poolspec.GKELayout("config", "taints").With("", paths{"name"}, nil)),
	cliFormat("az-cli", "AKS", "`az aks nodepool list`", "id", "/agentPools/", poolspec.AKSLayout),
}

// crossplane reads a managed resource, whose fields may also sit in initProvider.
func crossplane(f poolspec.Format, cluster poolspec.Path, l poolspec.Layout) poolspec.Format {
	f = f.WithLayout(l)
	f.Read = func(r *poolspec.Reading) {
		spec := mergeProviders(r.Root.At("spec.initProvider"), r.Root.At("spec.forProvider"))
		if named := r.At(spec, cluster+"Ref.name", cluster).Scalar(); named.Known() {
			r.Declaration.Cluster = poolspec.LastPart(named.Text)
		}
		l.With("", paths{poolspec.ExternalName, "/metadata.name"}, nil).NewPool(r, spec)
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
func cliFormat(name, consumer, command, field, marker string, l poolspec.Layout) poolspec.Format {
	specsOf := func(root *document.Node) []*document.Node {
		if root.Is(model.List) {
			return root.Items
		}
		return []*document.Node{root}
	}
	return poolspec.Format{
		Name: name, Consumer: consumer, What: "The output of " + command,
		Detects: func(doc document.Document) bool {
			specs := specsOf(doc.Root)
			return len(specs) > 0 && strings.Contains(specs[0].Str(field), marker) && specs[0].Get("name").Present()
		},
		Read: func(r *poolspec.Reading) {
			r.Declaration.Whole = r.Root.Is(model.List)
			for _, spec := range specsOf(r.Root) {
				cluster, _, _ := strings.Cut(spec.Str(field), marker)
				r.Declaration.Cluster = poolspec.LastPart(cluster)
				l.NewPool(r, spec)
				if spec.At("autoscaling.autoprovisioned").Scalar().True() {
					r.Declaration.SetOnDemand(poolspec.AutoProvisioning)
				}
			}
		},
	}
}

func readContainerCluster(r *poolspec.Reading) {
	r.Declaration.Cluster = r.Root.Str("metadata.name")
	spec := r.Root.Get("spec")
	removed := r.Root.Get("metadata", "annotations", "cnrm.cloud.google.com/remove-default-node-pool").Scalar()
	autopilot := spec.Get("enableAutopilot").Scalar().True()
	if autopilot || spec.At("clusterAutoscaling.enabled").Scalar().True() {
		r.Declaration.SetOnDemand(poolspec.AutoProvisioning)
	}
	if !autopilot && !removed.True() {
		name := model.Literal("default-pool")
		poolspec.GKELayout("nodeConfig", "taint").Fill(r.NewPool(name), spec, name)
	}
}

var cloudFormationLayout = poolspec.Layout{
	Labels: paths{"Labels"}, Taints: paths{"Taints"},
	Shape: poolspec.TaintShape{
		Fields: []string{"Key", "Value", "Effect"}, Spelling: model.UpperCase, Converts: true,
	},
	Platform: (*poolspec.Draft).AddManagedEKS,
	Machine: poolspec.MachineLayout{
		Types: paths{"InstanceTypes"}, Image: paths{"AmiType"}, Spot: paths{"CapacityType"},
	},
	Size: poolspec.SizeLayout{
		Most: paths{"ScalingConfig.MaxSize"}, Disk: paths{"DiskSize"}, Tuned: paths{"LaunchTemplate"},
	},
}

func readCloudFormation(r *poolspec.Reading) {
	for _, resource := range r.Root.Get("Resources").Entries() {
		if resource.Value.Str("Type") != "AWS::EKS::Nodegroup" {
			continue
		}
		spec := withoutIntrinsics(resource.Value.Get("Properties"))
		one := r.Fork(spec.Str("ClusterName"))
		name := spec.Get("NodegroupName").Scalar()
		cloudFormationLayout.Fill(one.NewPool(name, resource.Key), spec, name)
		one.Finish()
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
