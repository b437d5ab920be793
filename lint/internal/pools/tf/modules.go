package tf

import (
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// knownModule is a public module whose inputs are read in place of its source.
type knownModule struct {
	source *regexp.Regexp
	resource
}

const (
	eksModule = `terraform-aws-modules/(eks/aws|terraform-aws-eks)`
	gkeModule = `terraform-google-modules/(kubernetes-engine/google|terraform-google-kubernetes-engine)`
	// topFolder ends a source that names no folder within the module.
	topFolder = `(\.git)?(//?\.?)?(\?|$|")`
)

// knownModules are tried in order.
var knownModules = []knownModule{
	{
		source: regexp.MustCompile(eksModule + `.*/modules/eks-managed-node-group`),
		resource: resource{
			consumer: "Terraform", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { eksGroup(r, r.FallbackName, r.Root, true) },
		},
	},
	{
		source: regexp.MustCompile(eksModule + `.*/modules/self-managed-node-group`),
		resource: resource{
			consumer: "Terraform", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { eksGroup(r, r.FallbackName, r.Root, false) },
		},
	},
	{
		source: regexp.MustCompile(eksModule + `.*/modules/fargate-profile`),
		resource: resource{
			consumer: "EKS", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { r.Declaration.AddFargate(poolspec.BlocksOf(r.Root.Get("selectors"))) },
		},
	},
	{
		source: regexp.MustCompile(eksModule + `.*/modules/karpenter`),
		resource: resource{
			consumer: "EKS", joins: paths{"cluster_name"},
			read: func(r *poolspec.Reading) { r.Declaration.RunsKarpenter = true },
		},
	},
	{
		source:   regexp.MustCompile(eksModule + topFolder),
		resource: resource{consumer: "Terraform", creates: paths{"cluster_name", "name"}, read: readEKSModule},
	},
	{
		source: regexp.MustCompile(gkeModule + `.*autopilot`),
		resource: resource{
			consumer: "GKE", creates: paths{"name"},
			read: func(r *poolspec.Reading) { r.Declaration.SetOnDemand(poolspec.AutoProvisioning) },
		},
	},
	{
		source:   regexp.MustCompile(gkeModule + `.*/modules/gke-node-pool`),
		resource: resource{consumer: "Terraform", joins: paths{"cluster"}, read: readGKEPoolModule},
	},
	{
		source:   regexp.MustCompile(gkeModule + `(` + topFolder + `|.*/modules/(beta-|private-|safer-)[\w-]*cluster)`),
		resource: resource{consumer: "Terraform", creates: paths{"name"}, read: readGKEModule},
	},
	{
		source:   regexp.MustCompile(`(?i)Azure/(aks/azurerm|terraform-azurerm-aks)`),
		resource: resource{consumer: "AKS", creates: paths{"cluster_name", "prefix"}, read: readAKSModule},
	},
	{
		source:   regexp.MustCompile(`(?i)avm-res-containerservice-managedcluster`),
		resource: resource{consumer: "AKS", creates: paths{"name"}, read: readAVMModule},
	},
}

// IsKnownModule reports whether a module is read by its inputs.
func IsKnownModule(source string) bool {
	return slices.ContainsFunc(knownModules, func(m knownModule) bool { return m.source.MatchString(source) })
}

var (
	publicFamilies  = regexp.MustCompile(`(^|/|:)terraform-(aws|google)-modules/`)
	clusterFamilies = regexp.MustCompile(eksModule + "|" + gkeModule)
)

// MakesNoPools reports whether a module is one of the many that the publishers of the known ones have for other things.
func MakesNoPools(source string) bool {
	return publicFamilies.MatchString(source) && !clusterFamilies.MatchString(source)
}

// clusterArguments are those by which a module is told which cluster it adds to.
var clusterArguments = paths{"cluster", "cluster_name", "cluster_id", "kubernetes_cluster_id"}

var (
	poolArgument = regexp.MustCompile(`taint|node_?pool|node_?group`)
	poolSource   = regexp.MustCompile(`(?i)node[-_]?(pool|group)`)
	// A data store has node groups or pools of its own, and none of them runs pods.
	dataStoreSource = regexp.MustCompile(
		`(?i)redis|valkey|elasticache|memorydb|memcache|opensearch|elasticsearch|dataproc`)
	shardArgument     = regexp.MustCompile(`num_node_groups|replicas_per_node_group`)
	karpenterArgument = regexp.MustCompile(`karpenter.*(resources|pool|provisioner)`)
	karpenterText     = regexp.MustCompile(`(?m)^\s*(nodePools?:|kind: (NodePool|Provisioner)\b)`)
)

// givesPools reports whether an argument of a module that is not here may make pools.
func givesPools(argument document.Field) bool {
	name := argument.Key.Text
	if karpenterArgument.MatchString(name) && argument.Value.Filled() && !argument.Value.Is(model.Bool) {
		return true
	}
	namesPools := poolArgument.MatchString(name) && !shardArgument.MatchString(name)
	return namesPools || holdsKarpenterPools(argument.Value)
}

func holdsKarpenterPools(node *document.Node) bool {
	return karpenterText.MatchString(node.Scalar().Text) || slices.ContainsFunc(node.List(), holdsKarpenterPools) ||
		slices.ContainsFunc(node.Entries(), func(field document.Field) bool { return holdsKarpenterPools(field.Value) })
}

func moduleKind(block terraform.Block) (resource, bool) {
	source, doubt := block.Body.Get("source").Scalar().Text, block.Unread.Doubt
	if created := block.Body.Get("create").Scalar(); created.Known() && created.Set() && !created.True() {
		return resource{}, false
	}
	if at := slices.IndexFunc(knownModules, func(m knownModule) bool { return m.source.MatchString(source) }); at >= 0 {
		return knownModules[at].resource, true
	}
	if MakesNoPools(source) { // Terragrunt may give the same inputs to every unit
		return resource{}, false
	}
	isDataStore := dataStoreSource.MatchString(source) && !poolSource.MatchString(source)
	if wrapper, found := wrapperKind(block); found && !isDataStore {
		return wrapper, true
	}
	return resource{joins: clusterArguments, read: func(r *poolspec.Reading) {
		r.Declaration.RunsKarpenter = poolspec.MayBeOn(r.Root.Get("enable_karpenter"))
		isMissingPart := block.Unread.Missing && r.Declaration.Instance != ""
		switch {
		case slices.ContainsFunc(r.Root.Fields, givesPools) && !isDataStore:
			r.NewPool(r.FallbackName).UnknownBecause(r.Root.Span, doubt.Why, doubt.Remedy)
		case poolSource.MatchString(source) || isMissingPart:
			r.Declaration.MorePools = OpenBy(doubt)
		}
		if r.Declaration.Instance == "" && len(r.Drafts) == 0 { // a cluster's name alone makes no cluster
			r.Declaration.Cluster = ""
		}
	}}, true
}

// OpenBy returns the doubt that what is not read may make more pools.
func OpenBy(unread model.Doubt) model.Doubt {
	open := model.OpenBecause(unread.Why)
	open.Span, open.Remedy = unread.Span, unread.Remedy
	return open
}

// eachEntry calls read for each pool of a module's input, which is a map or a list. A list's items have no key.
func eachEntry(r *poolspec.Reading, input string, read func(key model.Value, spec *document.Node)) {
	pools := r.Root.Get(input)
	unknown := func(at model.Value) {
		r.NewPool(model.Value{Text: r.Block.Address + "." + input, Type: model.String, Span: at.Span}).UnknownNodes(at)
	}
	for _, field := range pools.Entries() {
		if field.Value.Present() {
			read(field.Key, field.Value)
		}
	}
	for _, item := range pools.List() {
		if item.Known() {
			read(r.FallbackName, item)
		} else {
			unknown(item.Value)
		}
	}
	if pools.Incomplete() {
		unknown(pools.Value)
	} else if pools == nil && r.Root.Partial {
		why, remedy := terraform.Explain(r.Root.Value)
		why = "not all of its inputs are known: " + why
		r.Declaration.MorePools = OpenBy(model.Doubt{Span: r.Root.Span, Why: why, Remedy: remedy})
	}
}

// valuesOf returns a map's values as a list, and anything else as it is.
func valuesOf(node *document.Node) *document.Node {
	if !node.Is(model.Map) {
		return node
	}
	list := document.NewList(node.Span)
	for _, field := range node.Fields {
		list.Items = append(list.Items, field.Value)
	}
	if node.Partial {
		list.Items = append(list.Items, poolspec.Input(node, ""))
	}
	return list
}
