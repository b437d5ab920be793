package pools

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/pools/talos"
	"github.com/taintlint/taintlint/lint/internal/pools/tf"
	"github.com/taintlint/taintlint/lint/model"
)

// formats lists all that are read. Most are one row of paths, as in distributions.go:
//
//	poolspec.Format{Name: "acme", Consumer: "Acme", Kinds: []string{"Cluster"}, Groups: []string{"acme.example.com"}}.
//		WithLayout(poolspec.Layout{
//			Spec: "spec.workers", Name: paths{"name"}, Cluster: paths{"metadata.name"}, Whole: true,
//			Labels: paths{"labels"}, Taints: paths{"taints"}, Shape: poolspec.KubernetesTaints,
//			Size: poolspec.SizeLayout{Types: paths{"flavor"}, Most: paths{"maxNodes"}, Count: paths{"nodes"}},
//		})
//
// A new one needs a sample with its expected.json in testdata/formats, and one for its size in testdata/sizes.
// A platform's label keys are a row in package platform, and what it adds to a pool is in poolspec/platform*.go.
// Mark what no primary source confirms as Presumed, so that it supports no error.
var formats = slices.Concat(
	[]poolspec.Format{
		nodeFormat, ownFormat, karpenter.NodePoolFormat, karpenter.ProvisionerFormat, eksctlFormat, computeClassFormat,
	},
	cloudFormats, distributionFormats, clusterAPIFormats, kubeadmFormats, talos.Formats,
	[]poolspec.Format{k3sFormat, karpenter.NodeClassFormat, karpenter.AutoModeClassFormat, karpenter.AzureClassFormat},
)

var formatsByKind = func() map[string][]*poolspec.Format {
	byKind := map[string][]*poolspec.Format{}
	for i := range formats {
		for _, kind := range formats[i].Kinds {
			byKind[kind] = append(byKind[kind], &formats[i])
		}
	}
	return byKind
}()

func formatOf(doc document.Document) *poolspec.Format {
	if doc.Group() == ownGroup && doc.Kind != "Config" { // whatever its kind, so that a misspelled one is refused
		return &ownFormat
	}
	for _, f := range formatsByKind[doc.Kind] {
		if slices.Contains(f.Groups, doc.Group()) {
			return f
		}
	}
	for i := 0; doc.Kind == "" && i < len(formats); i++ {
		if formats[i].Detects != nil && formats[i].Detects(doc) {
			return &formats[i]
		}
	}
	return nil
}

// Kinds returns the kinds of all formats, by API group.
func Kinds() map[string][]string {
	kinds := map[string][]string{}
	for _, f := range formats {
		for _, group := range f.Groups {
			kinds[group] = append(kinds[group], f.Kinds...)
		}
	}
	return kinds
}

// Concerns reports whether Read needs the document.
func Concerns(doc document.Document) bool { return formatOf(doc) != nil }

// LooksLikeSpec reports, without parsing, whether a text seems to define pools.
func LooksLikeSpec(chunk document.Chunk, kinds []string) bool {
	for _, kind := range kinds {
		if slices.ContainsFunc(formatsByKind[kind],
			func(f *poolspec.Format) bool { return !f.Optional && chunk.Mentions(f.Groups...) }) {
			return true
		}
	}
	if chunk.Mentions("apiVersion: "+ownVersion) && !slices.Contains(kinds, "Config") {
		return true
	}
	if len(kinds) > 0 {
		return false
	}
	return chunk.Mentions("AWS::EKS::Nodegroup") || // CloudFormation
		chunk.HasTopKey("node-taint") || // k3s
		chunk.HasTopKey("machine") && (chunk.Mentions("nodeTaints", "nodeLabels") || chunk.HasTopKey("cluster") && chunk.Mentions("v1alpha1")) || // Talos
		chunk.HasTopKey("clusterName") && chunk.HasTopKey("nodes") // talhelper
}

// Description is one row of the manual's table of formats.
type Description struct{ Name, What string }

// Describe lists the formats.
func Describe() []Description {
	var rows []Description
	for _, f := range formats {
		what := f.What
		if what == "" {
			what = strings.TrimSuffix("`"+strings.Join(f.Kinds, "`, `")+"` of `"+strings.Join(f.Groups, "`, `")+"`",
				" of ``")
		}
		if f.Name != "" {
			rows = append(rows, Description{f.Name, what})
		}
	}
	resources := slices.Sorted(maps.Keys(tf.Resources))
	return append(rows, Description{"terraform", "`" + strings.Join(resources, "`, `") + "`"})
}

// APIGroups returns the API groups of the objects that define pools, but for the core group.
var APIGroups = sync.OnceValue(func() (groups []string) {
	for _, f := range formats {
		for _, group := range f.Groups {
			if group != "" && !f.Optional && !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
})

// longLivedFormats describe machines that are not made anew from their spec, or only a part of what sets them up.
var longLivedFormats = []string{"kubeadm", "k3s", "kind", "rancher", "openshift", "script"}

// IsLongLived reports whether a pool's nodes may well have labels that are in no file.
func IsLongLived(pool *model.Pool) bool { return slices.Contains(longLivedFormats, pool.Format) }
