// Package tf reads pools from the blocks of an evaluated Terraform root, state or plan.
//
// The blocks that make a cluster are read first, so that each pool's block can find its own. A resource is looked up
// by its type, and a well-known public module by its source: its inputs are read in place of its code, as the pinned
// version takes them. A module whose code is not at hand is read as the public one whose inputs it has, with a doubt.
// Any other that seems to take pools gives one of which nothing is known.
package tf

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/pools/talos"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// resource is a type of Terraform resource, or a known module, that makes a cluster or pools.
type resource struct {
	consumer string
	// creates is the path to the name of the cluster that it makes, and joins the path to the one that it adds pools
	// to.
	creates, joins paths
	read           func(*poolspec.Reading)
}

// ReadsResource reports whether Read needs the resources of a type.
func ReadsResource(resourceType string) bool {
	_, found := Resources[resourceType]
	isLookedUp := slices.Contains(append([]string{launchTemplateType, groupTagType}, subnetTypes...), resourceType)
	return found || isLookedUp || isAzAPI(resourceType) || talos.IsBlock(resourceType)
}

// MentionsPools reports whether Terraform that does not parse seems to define pools.
func MentionsPools(text string) bool {
	for resourceType := range Resources {
		if strings.Contains(text, `"`+resourceType+`"`) && resourceType != "aws_autoscaling_group" {
			return true
		}
	}
	return IsKnownModule(text) || strings.Contains(text, "karpenter.sh/")
}

// rootCluster is a cluster that a root makes.
type rootCluster struct {
	block       terraform.Block
	declaration *poolspec.Declaration
}

// Read returns the pools of a root's resources and modules.
func Read(root *terraform.Root) poolspec.Found {
	var found poolspec.Found
	var clusters []rootCluster
	// Clusters go first, so that pools can find theirs. A wrapper may be either.
	var makers, wrappers, others []terraform.Block
	for _, block := range root.Blocks {
		switch kind, known := kindOf(block); {
		case !known:
		case kind.creates == nil:
			others = append(others, block)
		case block.Unread.Doubt.Exists():
			wrappers = append(wrappers, block)
		default:
			makers = append(makers, block)
		}
	}
	for _, block := range slices.Concat(makers, wrappers, others) {
		kind, _ := kindOf(block)
		r := &poolspec.Reading{
			Document: document.Document{Root: block.Body},
			Format:   &poolspec.Format{Name: "terraform", Consumer: kind.consumer}, Found: &found,
			Declaration: &poolspec.Declaration{Source: block.Source, Destination: model.InFolder(root.Name),
				Root: root.Origin}, Block: &block, TerraformRoot: root,
			FallbackName: model.Value{Text: block.Address, Type: model.String, Span: block.Body.Span},
		}
		if kind.creates != nil && !addsToAnother(r, clusters) {
			startCluster(r, kind, len(clusters))
			clusters = append(clusters, rootCluster{block, r.Declaration})
		} else {
			joinCluster(r, r.At(block.Body, kind.joins...).Scalar(), clusters)
		}
		kind.read(r)
		noteUncertain(r)
		r.Finish()
	}
	dropDuplicatePools(clusters, found.Declarations)
	return found
}

// ShowsMore reports whether one evaluation of a root has more pools that can be read than another, or fewer that
// cannot.
func ShowsMore(one, other *terraform.Root) bool {
	balance := func(root *terraform.Root) (sum int) {
		for _, declaration := range Read(root).Declarations {
			unread := list.Filter(declaration.Pools, func(pool *model.Pool) bool { return pool.PartialLabels })
			sum += len(declaration.Pools) - 2*len(unread)
		}
		return sum
	}
	return balance(one) > balance(other)
}

func startCluster(r *poolspec.Reading, kind resource, earlier int) {
	r.Declaration.Whole, r.Declaration.DiscoveryTag = true, karpenter.ClusterDiscoveryTag(r.Block.Body)
	r.Cluster = r.Block.Body
	r.Declaration.Instance = Instance(r.TerraformRoot, *r.Block)
	if r.TerraformRoot.Unchosen != "" {
		const why = " may set other pools; choose it with --var-file, or varFiles in the config"
		r.Declaration.MorePools = model.OpenBecause(r.TerraformRoot.Unchosen + why)
	}
	if name := r.At(r.Root, kind.creates...).Scalar(); name.Known() {
		r.Declaration.Cluster = name.Text
	}
	if r.Declaration.Cluster == "" && earlier == 0 && path.Base(r.TerraformRoot.Name) != "." {
		r.Declaration.Cluster = r.TerraformRoot.Name
	}
	r.Declaration.Cluster = cmp.Or(r.Declaration.Cluster, r.Block.Address)
}

func joinCluster(r *poolspec.Reading, reference model.Value, clusters []rootCluster) {
	at := slices.IndexFunc(clusters, func(c rootCluster) bool {
		if c.block.Names(reference) {
			return true
		}
		return reference.Type == model.String &&
			(poolspec.LastPart(reference.Text) == c.declaration.Cluster || reference.Text == c.block.Body.Str("id"))
	})
	if at >= 0 && clusters[at].block.Type != "module" {
		// Clusters in two places may share a name.
		if own := r.Root.Str("location"); own == "" || own == clusters[at].block.Body.Str("location") {
			r.Cluster = clusters[at].block.Body
		}
	}
	if at < 0 && len(clusters) == 1 && reference.Type != model.String {
		at = 0
	}
	if at >= 0 {
		r.Declaration.Cluster, r.Declaration.Instance = clusters[at].declaration.Cluster,
			clusters[at].declaration.Instance
	} else if reference.Known() {
		r.Declaration.Cluster = poolspec.LastPart(reference.Text)
	}
}

// noteUncertain marks the pools of a block whose count or for_each is unknown, and those whose most nodes may be set
// elsewhere.
func noteUncertain(r *poolspec.Reading) {
	for _, doubt := range r.Block.Doubts {
		if doubt.Allows < model.Warning && r.Declaration.Whole { // other inputs may give other pools
			r.Declaration.MorePools = OpenBy(doubt)
		}
	}
	for _, d := range r.Drafts {
		d.Doubts = append(d.Doubts, r.Block.Doubts...)
		if !r.Block.Uncertain.Known() {
			d.AddGap("how many there are", r.Block.Uncertain)
		}
		isOnlyDefault := d.Size.MaxNodes > 0 && r.TerraformRoot.MayBeOverridden(d.Size.MaxNodesAt)
		d.Size.Resizable = d.Size.Resizable || isOnlyDefault
	}
}

// dropDuplicatePools drops a cluster's inline pool if a separate resource defines it too. A state lists it in both
// places.
func dropDuplicatePools(clusters []rootCluster, declarations []*poolspec.Declaration) {
	for _, c := range clusters {
		c.declaration.Pools = slices.DeleteFunc(c.declaration.Pools, func(own *model.Pool) bool {
			return slices.ContainsFunc(declarations, func(other *poolspec.Declaration) bool {
				sameCluster := other != c.declaration && other.Instance == c.declaration.Instance
				return sameCluster && slices.ContainsFunc(other.Pools,
					func(p *model.Pool) bool { return p.Name == own.Name })
			})
		})
	}
}

func kindOf(block terraform.Block) (resource, bool) {
	if block.Type == "module" {
		return moduleKind(block)
	}
	if talos.IsBlock(block.Type) {
		return resource{consumer: "Talos", read: talos.ReadBlock}, true
	}
	if isAzAPI(block.Type) {
		return azAPIKind(block)
	}
	kind, found := Resources[block.Type]
	return kind, found
}

type paths = poolspec.Paths

// MakesCluster reports whether a block makes a cluster.
func MakesCluster(block terraform.Block) bool {
	kind, known := kindOf(block)
	return known && kind.creates != nil
}

// JoinedCluster returns how a block names the cluster that it adds to, if it does.
func JoinedCluster(block terraform.Block) model.Value {
	kind, _ := kindOf(block)
	return (&poolspec.Reading{}).At(block.Body, kind.joins...).Scalar()
}

// Instance returns what tells the cluster that a block makes from all others.
func Instance(root *terraform.Root, block terraform.Block) string {
	return root.Name + " " + block.Address
}
