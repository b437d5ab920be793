package config

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Cluster ties pools to workloads.
type Cluster struct {
	Name  model.Value
	Pools []PoolSource
	// Inline holds the pools that are written in the config itself, as in a NodePools file.
	Inline       []*document.Node
	Workloads    Patterns
	VarFiles     []model.Value
	Releases     []Release
	Open         *bool
	FeatureGates []string
	// Workspace is that of its Terraform, or "".
	Workspace string
	// Environment is the helmfile environment that is deployed there.
	Environment string
	// KubeVersion is the version of Kubernetes that charts are rendered for, or "".
	KubeVersion string
	// Checkouts are the entries of workloads that name a repo.
	Checkouts []PoolSource
	// Each is the pattern of a template, and of the clusters that it gave.
	Each model.Value
}

// Release is a chart with the values that a cluster gives it.
type Release struct {
	// Chart is a path, a URL, or a name in Repository.
	Chart               model.Value
	Repository, Version string
	Name, Namespace     string
	Values              []model.Value
}

// PoolSource is a path in this repository, or in the checkout Repo.
type PoolSource struct {
	Path, Repo, Rev string
	Span            model.Span
}

func (d *decoder) clusters(config *Config, node *document.Node) {
	for _, item := range d.list(node, "clusters") {
		var cluster Cluster
		d.fields(item, "a cluster", handlers{
			"name":        func(n *document.Node) { cluster.Name = d.text(n, "name") },
			"each":        func(n *document.Node) { cluster.Each = d.path(n, "each") },
			"pools":       func(n *document.Node) { cluster.Pools, cluster.Inline = d.poolSources(n) },
			"workloads":   func(n *document.Node) { cluster.Workloads, cluster.Checkouts = d.workloads(n) },
			"releases":    func(n *document.Node) { cluster.Releases = list.Map(d.list(n, "releases"), d.release) },
			"varFiles":    func(n *document.Node) { cluster.VarFiles = d.paths(n, "varFiles") },
			"workspace":   func(n *document.Node) { cluster.Workspace = d.text(n, "workspace").Text },
			"open":        func(n *document.Node) { cluster.Open = new(d.flag(n, "open")) },
			"environment": func(n *document.Node) { cluster.Environment = d.text(n, "environment").Text },
			"kubeVersion": func(n *document.Node) { cluster.KubeVersion = d.kubeVersion(n) },
			"featureGates": func(n *document.Node) {
				for _, gate := range d.list(n, "featureGates") {
					cluster.FeatureGates = append(cluster.FeatureGates, d.text(gate, "a feature gate").Text)
				}
			},
		})
		d.addCluster(config, cluster, item)
	}
}

var kubeVersion = regexp.MustCompile(`^v?1\.(0|[1-9]\d?)(\.\d{1,4}([-+][\w.+-]+)?)?$`)

// kubeVersion takes no number, since YAML reads 1.30 as 1.3.
func (d *decoder) kubeVersion(node *document.Node) string {
	if !node.Is(model.String) || !kubeVersion.MatchString(node.Text) {
		d.failf(node.Span, `kubeVersion must be a version of Kubernetes in quotes, such as "1.33" or "v1.33.4"`)
	}
	return node.Text
}

func (d *decoder) release(item *document.Node) (release Release) {
	d.fields(item, "a release", handlers{
		"chart": func(n *document.Node) {
			if item.Get("repository").Present() || strings.Contains(n.Text, "://") {
				release.Chart = d.text(n, "chart")
			} else {
				release.Chart = d.path(n, "chart")
			}
		},
		"repository": func(n *document.Node) { release.Repository = d.text(n, "repository").Text },
		"version":    func(n *document.Node) { release.Version = d.text(n, "version").Text },
		"values":     func(n *document.Node) { release.Values = d.paths(n, "values") },
		"name":       func(n *document.Node) { release.Name = d.text(n, "name").Text },
		"namespace":  func(n *document.Node) { release.Namespace = d.text(n, "namespace").Text },
	}, "chart")
	return release
}

func (d *decoder) poolSources(node *document.Node) (sources []PoolSource, inline []*document.Node) {
	for _, item := range d.list(node, "pools") {
		if item.Field("name") != nil {
			d.fields(item, "a pool", handlers{
				"name": accept, "labels": accept, "taints": accept, "machineTypes": accept, "allocatable": accept,
				"maxNodes": accept, "zones": accept,
			})
			inline = append(inline, item)
			continue
		}
		if item.Is(model.Map) {
			sources = append(sources, d.checkout(item, "a pools entry"))
		} else {
			sources = append(sources, PoolSource{Path: d.path(item, "a pools entry").Text, Span: item.Span})
		}
	}
	return sources, inline
}

// workloads splits the entries of workloads into plain paths, and those that name a checkout.
func (d *decoder) workloads(node *document.Node) (paths Patterns, checkouts []PoolSource) {
	for _, item := range d.list(node, "workloads") {
		if item.Is(model.Map) {
			checkouts = append(checkouts, d.checkout(item, "a workloads entry"))
		} else {
			paths = append(paths, d.path(item, "an entry of workloads"))
		}
	}
	return paths, checkouts
}

func (d *decoder) checkout(item *document.Node, what string) PoolSource {
	from := PoolSource{Path: ".", Span: item.Span}
	d.fields(item, what, handlers{
		"repo": func(n *document.Node) { from.Repo = d.path(n, "repo").Text },
		"rev":  func(n *document.Node) { from.Rev = d.text(n, "rev").Text },
		"path": func(n *document.Node) { from.Path = path.Clean(filepath.ToSlash(d.text(n, "path").Text)) },
	}, "repo")
	return from
}
