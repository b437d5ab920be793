package reader

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/pools/tf"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// clusterSources are the data sources by which a root finds a cluster that another made. Each takes its name.
var clusterSources = []string{
	"data.aws_eks_cluster", "data.aws_eks_cluster_auth", "data.google_container_cluster",
	"data.azurerm_kubernetes_cluster", "data.digitalocean_kubernetes_cluster", "data.scaleway_k8s_cluster",
}

// providerMark parts a root's name from the cluster of one of its providers, in the name of a site.
const providerMark = " for "

// rootSites tells where the blocks of a Terraform root deploy. A root that deals with one cluster is one site. One that
// deals with several has a site for each cluster that a provider points at.
type rootSites struct {
	root *terraform.Root
	// clusters holds those that it makes or looks up.
	clusters []clusterBlock
	// lookups holds the names that it looks up, each once, known or not.
	lookups    []model.Value
	hasSeveral bool
}

type clusterBlock struct {
	terraform.Block
	site topology.Site
}

func sitesOf(root *terraform.Root) rootSites {
	s := rootSites{root: root}
	for _, block := range list.Filter(root.Blocks, tf.MakesCluster) {
		s.clusters = append(s.clusters, clusterBlock{block, topology.Site{Kind: topology.Made, Name: tf.Instance(root, block)}})
	}
	for _, block := range root.Blocks {
		if !slices.Contains(clusterSources, block.Type) {
			continue
		}
		name := block.Body.Get("name").Scalar()
		if !slices.ContainsFunc(s.lookups, func(other model.Value) bool { return other.Text == name.Text }) {
			s.lookups = append(s.lookups, name)
		}
		if site, found := s.clusterIn(name); found {
			s.clusters = append(s.clusters, clusterBlock{block, site})
		}
	}
	all := list.Map(s.clusters, func(each clusterBlock) topology.Site { return each.site })
	for _, block := range root.Blocks {
		if site, found := s.clusterIn(block.Server); found {
			all = append(all, site)
		}
	}
	s.hasSeveral = len(list.Distinct(all)) > 1
	return s
}

// clusterIn returns the cluster that a name, a context or the address of a server stands for.
func (s rootSites) clusterIn(v model.Value) (topology.Site, bool) {
	if at := slices.IndexFunc(s.clusters, func(each clusterBlock) bool { return each.IsMentionedIn(v) }); at >= 0 {
		return s.clusters[at].site, true
	}
	if made := s.givenClusters(v); len(made) == 1 {
		return made[0], true
	}
	name := words.ClusterOfContext(v.Text)
	isName := v.Known() && name != "" && !strings.Contains(name, "://")
	return topology.Site{Kind: topology.Named, Name: name}, isName
}

// givenClusters returns the clusters of the other roots from whose outputs a value comes.
func (s rootSites) givenClusters(v model.Value) (made []topology.Site) {
	for _, other := range s.root.GiversOf(v) {
		for _, block := range list.Filter(other.Blocks, tf.MakesCluster) {
			made = append(made, topology.Site{Kind: topology.Made, Name: tf.Instance(other, block)})
		}
	}
	return made
}

func (s rootSites) of(block terraform.Block) topology.Site {
	if cluster, found := s.clusterIn(block.Server); found && s.hasSeveral {
		return deploy.InFolder(s.root.Name + providerMark + strings.TrimPrefix(cluster.Name, s.root.Name+" "))
	}
	return deploy.InFolder(s.root.Name)
}

// links returns the clusters that its providers point at, and the one that it looks up, if there is only one.
func (s rootSites) links() (links []topology.Link) {
	add := func(from topology.Site, reference model.Value) {
		to, found := s.clusterIn(reference)
		isNew := !slices.ContainsFunc(links, func(link topology.Link) bool { return link.From == from && link.To == to })
		if found && isNew {
			links = append(links, topology.Link{
				From: from, To: to, Reason: topology.PointsAt, At: reference.Span, Environment: s.root.Environment,
			})
		}
	}
	for _, block := range s.root.Blocks {
		add(s.of(block), block.Server)
		if joined := tf.JoinedCluster(block); len(s.givenClusters(joined)) == 1 && !s.hasSeveral {
			add(deploy.InFolder(s.root.Name), joined)
		}
	}
	if len(s.lookups) == 1 {
		add(deploy.InFolder(s.root.Name), s.lookups[0])
	}
	return links
}
