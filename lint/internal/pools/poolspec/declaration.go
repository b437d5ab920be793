package poolspec

import (
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Declaration is what one spec says about one cluster: some of its pools, and whether there are more.
type Declaration struct {
	// Cluster is the cluster's name, or "" if the spec does not tell.
	Cluster string
	// Instance tells apart the clusters that Terraform makes, which may share a name.
	Instance string
	Pools    []*model.Pool
	// Source is the file through which it is deployed.
	Source string
	// Entries are the overlays and releases through which it is deployed, if it is rendered.
	Entries []string
	// Destination is where it is deployed, if the files show that.
	Destination model.Destination
	// Synced is set when Flux or Argo CD deploys it, whatever set them up.
	Synced bool
	// InLoneChart is set when it comes from a chart that nothing deploys.
	InLoneChart bool
	// Idle says why nothing seems to apply it. It then counts only where the user names it.
	Idle string
	// Root is the Terraform root that holds it, if any.
	Root terraform.Origin
	// DiscoveryTag is the value of karpenter.sh/discovery that a cluster has, or that a pool's nodes look for.
	DiscoveryTag string
	// Cloud is the API group of a Karpenter pool's node class, if it is known. EKS Auto Mode has that of AWS.
	Cloud string
	// Whole is set when the spec describes a whole cluster.
	Whole bool
	// ForTests is set on a cluster that counts only if it is named, or the only one.
	ForTests bool
	// Scripted is set when a command makes the pools, which proves little of today. ForTests is then set too.
	Scripted bool
	// MorePools says why the cluster may have more pools than are declared.
	MorePools model.Doubt
	// Unreadable is set when the spec could not be read, so that nothing else is known.
	Unreadable bool
	OnDemand   bool
	CustomDNS  bool
	// VirtualNodes is set when AKS may run pods as container instances.
	VirtualNodes bool
	// RunsKarpenter is set when the cluster's other pools are NodePools.
	RunsKarpenter bool
	Fargate       []model.FargateSelector
	// Snapshot is nil unless it is one.
	Snapshot *Snapshot
}

// Snapshot is what was seen in a cluster, beside its pools.
type Snapshot struct {
	Residents []*model.Workload
	Deployers []Deployer
	// AtZero names the groups that an autoscaler may start, and that were never seen with a node.
	AtZero []string
}

// Deployer takes a path of this repository into a cluster.
type Deployer struct {
	model.Object
	Path string
}

// Found is what a set of documents says about pools.
type Found struct {
	Declarations []*Declaration
	TaintLists   []model.TaintList
	Unread       []model.Unread
	// Losses are the inputs that a module drops.
	Losses []model.Loss
	Addons []Addon
}

// SetOnDemand records that the platform makes pools for pods that fit none.
func (decl *Declaration) SetOnDemand(why string) {
	decl.OnDemand, decl.MorePools = true, model.OpenBecause(why)
}

// OmitsNodesBecause says why the declaration's Nodes need not be all that their cluster may have, or returns "".
// Unlike MorePools, it does not hold against a spec that makes the whole cluster.
func (decl *Declaration) OmitsNodesBecause() string {
	switch {
	case !decl.IsNode():
		return ""
	case decl.Destination.Known() || len(decl.Entries) > 0:
		return "its Nodes are applied as patches, so they need not be all of its nodes"
	case platform.MayScale(decl.Pools[0]):
		return "a list of Nodes lacks the pools that are at zero, and the nodes that an autoscaler may start"
	}
	return ""
}

// IsNode reports whether the declaration is that of one Node.
func (decl *Declaration) IsNode() bool {
	return decl.Snapshot == nil && len(decl.Pools) > 0 && decl.Pools[0].IsNode()
}
