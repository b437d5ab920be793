package pools

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// resource is a type of Terraform resource, or a known module, that makes a cluster or pools.
type resource struct {
	consumer string
	// creates is the path to the name of the cluster that it makes, and joins the path to the one that it adds pools to.
	creates, joins string
	read           func(*reading)
}

// ReadsResource reports whether ReadTerraform needs the resources of a type.
func ReadsResource(resourceType string) bool {
	_, found := resources[resourceType]
	return found || isAzAPI(resourceType) || isTalosBlock(resourceType) || resourceType == "aws_launch_template" || resourceType == groupTagType ||
		slices.Contains(subnetTypes, resourceType)
}

// MentionsPools reports whether Terraform that does not parse seems to define pools.
func MentionsPools(text string) bool {
	for resourceType := range resources {
		if strings.Contains(text, `"`+resourceType+`"`) && resourceType != "aws_autoscaling_group" {
			return true
		}
	}
	return slices.ContainsFunc(knownModules, func(m knownModule) bool { return m.source().MatchString(text) }) || strings.Contains(text, "karpenter.sh/")
}

// rootCluster is a cluster that a root makes.
type rootCluster struct {
	block       terraform.Block
	declaration *Declaration
}

// ReadTerraform returns the pools of a root's resources and modules.
func ReadTerraform(root *terraform.Root) Found {
	var found Found
	var clusters []rootCluster
	// Clusters go first, so that pools can find theirs.
	for _, creating := range []bool{true, false} {
		for _, block := range root.Blocks {
			kind, known := kindOf(block)
			if !known || (kind.creates != "") != creating {
				continue
			}
			r := &reading{
				Document: document.Document{Root: block.Body}, format: &format{name: "terraform", consumer: kind.consumer}, found: &found,
				declaration: &Declaration{Source: block.Source, Destination: model.InFolder(root.Name), Root: root.Origin}, block: &block, root: root,
				fallbackName: model.Value{Text: block.Address, Type: model.String, Span: block.Body.Span},
			}
			if creating {
				r.startCluster(kind, len(clusters))
				clusters = append(clusters, rootCluster{block, r.declaration})
			} else {
				r.joinCluster(r.at(block.Body, kind.joins).Scalar(), clusters)
			}
			kind.read(r)
			r.noteUncertain()
			r.finish()
		}
	}
	dropDuplicatePools(clusters, found.Declarations)
	return found
}

func (r *reading) startCluster(kind resource, earlier int) {
	r.declaration.Whole, r.declaration.DiscoveryTag = true, clusterDiscoveryTag(r.block.Body)
	r.cluster = r.block.Body
	r.declaration.Instance = r.root.Name + " " + r.block.Address
	if r.root.Unchosen != "" {
		r.declaration.OpenBecause = r.root.Unchosen + " may set other pools; choose it with --var-file, or varFiles in the config"
	}
	if name := r.at(r.Root, kind.creates).Scalar(); name.Known() {
		r.declaration.Cluster = name.Text
	}
	if r.declaration.Cluster == "" && earlier == 0 && path.Base(r.root.Name) != "." {
		r.declaration.Cluster = r.root.Name
	}
	r.declaration.Cluster = cmp.Or(r.declaration.Cluster, r.block.Address)
}

func (r *reading) joinCluster(reference model.Value, clusters []rootCluster) {
	at := slices.IndexFunc(clusters, func(c rootCluster) bool {
		if c.block.Names(reference) {
			return true
		}
		return reference.Type == model.String &&
			(lastPart(reference.Text) == c.declaration.Cluster || reference.Text == c.block.Body.Str("id"))
	})
	if at >= 0 && clusters[at].block.Type != "module" {
		// Clusters in two places may share a name.
		if own := r.Root.Str("location"); own == "" || own == clusters[at].block.Body.Str("location") {
			r.cluster = clusters[at].block.Body
		}
	}
	if at < 0 && len(clusters) == 1 && reference.Type != model.String {
		at = 0
	}
	if at >= 0 {
		r.declaration.Cluster, r.declaration.Instance = clusters[at].declaration.Cluster, clusters[at].declaration.Instance
	} else if reference.Known() {
		r.declaration.Cluster = lastPart(reference.Text)
	}
}

// noteUncertain marks the pools of a block whose count or for_each is unknown, and those whose most nodes may be set elsewhere.
func (r *reading) noteUncertain() {
	for _, d := range r.drafts {
		if !r.block.Uncertain.Known() {
			d.addGap("how many there are", r.block.Uncertain)
		}
		d.Size.Resizable = d.Size.Resizable || d.Size.MaxNodes > 0 && r.root.MayBeOverridden(d.Size.MaxNodesAt)
	}
}

// dropDuplicatePools drops a cluster's inline pool if a separate resource defines it too. A state lists it in both places.
func dropDuplicatePools(clusters []rootCluster, declarations []*Declaration) {
	for _, c := range clusters {
		c.declaration.Pools = slices.DeleteFunc(c.declaration.Pools, func(own *model.Pool) bool {
			return slices.ContainsFunc(declarations, func(other *Declaration) bool {
				sameCluster := other != c.declaration && other.Instance == c.declaration.Instance
				return sameCluster && slices.ContainsFunc(other.Pools, func(p *model.Pool) bool { return p.Name == own.Name })
			})
		})
	}
}

func kindOf(block terraform.Block) (resource, bool) {
	if block.Type == "module" {
		return moduleKind(block)
	}
	if isTalosBlock(block.Type) {
		return resource{consumer: "Talos", read: readTalosBlock}, true
	}
	if isAzAPI(block.Type) {
		return azAPIKind(block)
	}
	kind, found := resources[block.Type]
	return kind, found
}
