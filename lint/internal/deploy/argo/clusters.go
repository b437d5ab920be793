package argo

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	secretType  = "argocd.argoproj.io/secret-type"
	localName   = "in-cluster"
	localServer = "https://kubernetes.default.svc"
)

// cluster is the Secret by which Argo CD knows a cluster.
type cluster struct{ document.Document }

// entry returns the name, the server or the project. Nothing else of the Secret is read.
func (c cluster) entry(key string) *document.Node {
	value := cmp.Or(c.Root.Get("stringData", key), render.DataText(c.Document, c.Root.Get("data", key)))
	switch {
	case !value.Present():
		return computed("", c.Root.Span)
	case !value.Known():
		return computed("{{"+key+"}}", value.Span)
	}
	return computed(value.Text, value.Span)
}

func isLocal(server string) bool { return strings.Contains(server, "kubernetes.default.svc") }

// knownClusters returns the clusters whose Secrets are deployed beside a deployer, or else all whose Secrets are
// written.
func knownClusters(s *deploy.Step, deployer render.Object) []cluster {
	secrets, spec := deploy.Reference{Kind: "Secret"}, deployer.Root.Get("spec")
	server := cmp.Or(spec.At("destination.server"), spec.At("template.spec.destination.server")).Scalar().Text
	generatesClusters := bytes.Contains(render.JSON(spec.Get("generators")), []byte(`"clusters":`))
	namesRemoteServer := server != "" && !isLocal(server)
	if generatesClusters || namesRemoteServer { // asking may cost builds, and makes the deployer wait
		if deployed := clustersAmong(s.Deployed(secrets)); len(deployed) > 0 {
			return deployed
		}
	}
	return deploy.Once(s, "Argo CD's clusters", func(s *deploy.Step) []cluster {
		return clustersAmong(s.Written(secrets))
	})
}

func clustersAmong(secrets []document.Document) (clusters []cluster) {
	for _, secret := range secrets {
		if !secret.Template && text(secret.Root.Get("metadata", "labels"), secretType) == "cluster" {
			clusters = append(clusters, cluster{secret})
		}
	}
	return clusters
}

// destination names the cluster that an Application deploys to. own is the one that Argo CD runs in.
func destination(written *document.Node, clusters []cluster, own deploy.Target) deploy.Target {
	name, server := written.Str("name"), strings.TrimRight(written.Str("server"), "/")
	hasLocalServer := name == "" && isLocal(server)
	if name == localName || hasLocalServer {
		return own
	}
	matching := list.Without(clusters, func(c cluster) bool {
		if name != "" {
			return c.entry("name").Text != name
		}
		return strings.TrimRight(c.entry("server").Text, "/") != server
	})
	// Where a repository feeds several Argo CDs, each is local to itself.
	locals := list.Filter(clusters, func(c cluster) bool { return isLocal(c.entry("server").Text) })
	if len(matching) > 0 && name+server != "" {
		if len(locals) == 1 && matching[0].Root == locals[0].Root {
			return own
		}
		if known := matching[0].entry("name"); known.Is(model.String) {
			name = known.Text
		}
	}
	if name+server == "" {
		return own
	}
	return deploy.Target{
		Destination: deploy.Destination{Kind: deploy.Named, Name: cmp.Or(name, written.Str("server"))}, IsCluster: true,
	}
}

// fromClusters is the clusters generator.
func (a *applicationSet) fromClusters(generator *document.Node) (sets []parameters) {
	selector, at := generator.Get("selector"), generator.Span
	selects := !isZero(selector)
	clusters := list.Without(a.clusters, func(c cluster) bool {
		own, theirs := a.deployer.Document.Object().Namespace, c.Object().Namespace
		return own != "" && theirs != "" && own != theirs
	})
	if len(clusters) == 0 {
		unknown := parameters{Node: document.NewMap(at), open: true}
		if selects { // without a selector, the local cluster is sure to be among them
			unknown = a.unknown(selector.Span,
				"the Secrets of the clusters that this selector picks are not in the repository")
		}
		return []parameters{unknown}
	}
	hasLocal := false
	for _, c := range clusters {
		hasLocal = hasLocal || isLocal(c.entry("server").Text)
		metadata := deploy.Picked(c.Root.Get("metadata"), map[string]string{
			"labels": "labels", "annotations": "annotations",
		})
		set := clusterParameters(c.entry("name"), c.entry("server"), c.entry("project"))
		put(set.Node, "metadata", metadata)
		if a.selects(selector, metadata.Get("labels"), &set) {
			sets = append(sets, a.inDialect(set))
		}
	}
	if !selects && !hasLocal {
		sets = append(sets, clusterParameters(computed(localName, at), computed(localServer, at), computed("", at)))
	}
	return sets
}

func clusterParameters(name, server, project *document.Node) parameters {
	set := parameters{Node: document.NewMap(name.Span)}
	put(set.Node, "name", name)
	put(set.Node, "nameNormalized", name)
	if name.Known() {
		put(set.Node, "nameNormalized", computed(normalize(name.Text), name.Span))
	}
	put(set.Node, "server", server)
	put(set.Node, "project", project)
	return set
}

// asFlatList gathers the clusters in one set.
func asFlatList(sets []parameters, at model.Span) []parameters {
	all, list := parameters{Node: document.NewMap(at)}, document.NewList(at)
	for _, set := range sets {
		if set.open {
			return []parameters{{Node: all.Node, open: true, doubts: set.doubts}}
		}
		list.Items, all.doubts = append(list.Items, set.Node), slices.Concat(all.doubts, set.doubts)
	}
	put(all.Node, "clusters", list)
	return []parameters{all}
}
