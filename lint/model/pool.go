package model

import "slices"

// Platform is what runs a pool's nodes. It decides which tolerations pods gain.
type Platform string

// The platforms that taintlint tells apart. The empty Platform is unknown.
const (
	EKS  Platform = "EKS"
	GKE  Platform = "GKE"
	AKS  Platform = "AKS"
	KOps Platform = "kOps"
)

// LabelState says what is known of one label across a pool's nodes.
type LabelState uint8

// The states of a Label.
const (
	// LabelAbsent is on no node.
	LabelAbsent LabelState = iota
	// LabelListed has one of the Values.
	LabelListed
	// LabelOpen takes any value that a pod asks for, within the Limits.
	LabelOpen
	// LabelUnknown cannot be read from the files.
	LabelUnknown
)

// Label is the set of values that one label takes on a pool's nodes.
type Label struct {
	State  LabelState
	Values []string
	Limits []Requirement
	// Optional is set when some nodes lack the label.
	Optional bool
	// Own marks a label that the pool declares or that names it, but never its os, arch or zone.
	Own bool
	// NamesPool marks the label whose value is the name of a Node's pool.
	NamesPool bool
	// Guessed marks an os or arch that no file states.
	Guessed bool
	// Presumed marks a label that a platform is believed to add. It proves no error.
	Presumed bool
	// Refused marks an absent label that belongs to another provider, so that the pool starts no node for it.
	Refused bool
	// Patterns, if there are any, match every value that an unknown label may have. They take * and ? as wildcards.
	Patterns []string
	Span     Span
}

// Single returns the label's value, if every node has the same known one.
func (l Label) Single() (string, bool) {
	if l.State != LabelListed || len(l.Values) != 1 || l.Optional || l.Guessed {
		return "", false
	}
	return l.Values[0], true
}

// PoolKind says what a pool was read from, which decides what a missing label means.
type PoolKind uint8

// The kinds of Pool.
const (
	// Spec describes nodes that do not exist yet. Labels that are set at run time are unknown.
	Spec PoolKind = iota
	// TypedNode is a Node that someone wrote. Only the kubelet's labels are unknown.
	TypedNode
	// LiveNode is a Node from a cluster. Its labels are exact.
	LiveNode
	// NodeGroup is the nodes of one group in a cluster, taken together. Its labels are exact.
	NodeGroup
)

// Sighting says where a pool was seen to run.
type Sighting uint8

// The sightings.
const (
	NotSeen Sighting = iota
	InDump
	InSnapshot
	// Now is for a cluster that was asked during this run.
	Now
)

// Gap is a part of a pool that the files do not tell. Its doubt allows no finding that rests on that part.
type Gap struct {
	Doubt
	Part string
	// Hole is the expression that stands for the part, if there is one.
	Hole string
}

// Pool is a set of possible nodes.
type Pool struct {
	Object
	Format   string
	Type     PoolKind
	Platform Platform
	// Cluster is the name that the pool's spec gives its cluster, if any.
	Cluster string
	Labels  map[string]Label
	// Declared and Requirements hold what its spec writes of them, for the checks of their syntax.
	Declared     []DeclaredLabel
	Requirements []PoolRequirement
	// ObjectLabels are those in the metadata of the object that makes the pool. Its nodes do not get them.
	ObjectLabels []DeclaredLabel
	// PartialLabels is set when the pool declares more labels than could be read.
	PartialLabels bool
	Taints        []Taint
	Gaps          []Gap
	Size          Size
	// NoNodes is where the pool's size is capped at zero, if it is.
	NoNodes Span
	// Frozen is where the pool is told to start no more nodes, if it is.
	Frozen Span
	// Alternative is set when another loose pool has the same name, so at most one of them is applied.
	Alternative bool
	// Doubts say why the pool may not exist as it was read.
	Doubts []Doubt
	// NodeTemplate is nil unless the cluster autoscaler learns of the pool's nodes from its tags.
	NodeTemplate *NodeTemplate

	Seen Sighting
	// Running holds what was seen in the cluster of a pool that the files describe.
	Running []*Pool
	// Group names what starts and replaces a Node, if its platform tells. Nodes holds a group's, if a dump has them.
	Group string
	Nodes map[string]*Pool
}

// NodeTemplateTag starts the tags of an AWS autoscaling group from which the cluster autoscaler pictures a node.
const NodeTemplateTag = "k8s.io/cluster-autoscaler/node-template/"

// NodeTemplate is what a group's tags tell the cluster autoscaler.
type NodeTemplate struct {
	// Tags are those that start with NodeTemplateTag.
	Tags []Tag
	// Complete is set when the autoscaler manages the group, and the group has no other such tags.
	Complete bool
	// Partial is set when the group has tags that cannot be read.
	Partial bool
	// FromZero is set when the group may have no node, so that the tags are all that the autoscaler has.
	FromZero bool
}

// MayHave reports whether the group may have a tag with this key.
func (t *NodeTemplate) MayHave(key string) bool {
	return t.Partial || slices.ContainsFunc(t.Tags, func(tag Tag) bool { return tag.Key.Is(key) })
}

// Tag is a tag of a cloud's resource.
type Tag struct{ Key, Value Value }

// IsNode reports whether the pool is a single Node.
func (p *Pool) IsNode() bool { return p.Type == TypedNode || p.Type == LiveNode }

// Complete reports whether every declared label and taint is known.
func (p *Pool) Complete() bool { return len(p.Gaps) == 0 }

// SingleLabels returns the labels that have the same known value on every node.
func (p *Pool) SingleLabels() map[string]string {
	labels := map[string]string{}
	for key, label := range p.Labels {
		if value, single := label.Single(); single {
			labels[key] = value
		}
	}
	return labels
}

// FargateSelector picks pods that EKS runs without a pool. Its values take * and ? as wildcards.
type FargateSelector struct {
	Namespace string
	Labels    map[string]string
	Span      Span
}

// Cluster is a set of pools that workloads meet together.
type Cluster struct {
	Name  string
	Pools []*Pool
	// MorePools says why more pools may exist. A closed cluster has no such doubt.
	MorePools Doubt
	// OnDemand is set when the platform makes pools for pods that fit none.
	OnDemand bool
	// VirtualNodes is set when AKS runs the pods that tolerate its virtual node outside every pool.
	VirtualNodes bool
	// OnlyFargate is set when a spec makes all of it, with Fargate profiles and no pool.
	OnlyFargate bool
	// CustomDNS is set when the cluster's spec moves or replaces CoreDNS.
	CustomDNS      bool
	Fargate        []FargateSelector
	FeatureGates   []string
	RuntimeClasses map[string]*RuntimeClass
	// LabelledByHand is set when some of its nodes may have labels that are in no file.
	LabelledByHand bool
	// Residents are all that its snapshot saw running, whether or not a file shows them. They have no Tie.
	Residents []*Workload
	// Because tells why its pools and sites are one cluster.
	Because []Related
}

// NoCluster returns the cluster that stands in when no pools were found.
func NoCluster() *Cluster { return &Cluster{MorePools: OpenBecause("no pools were found")} }

// Closed reports whether all of the cluster's pools are known.
func (c *Cluster) Closed() bool { return !c.MorePools.Exists() }
