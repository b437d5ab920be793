package reader

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/flux"
	"github.com/taintlint/taintlint/lint/internal/deploy/tfhelm"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

var fluxBootstraps = []string{"flux_bootstrap_git", "data.flux_sync"}

func makesLink(resourceType string) bool {
	return slices.Contains(clusterSources, resourceType) || slices.Contains(fluxBootstraps, resourceType)
}

// follows reports whether the walk follows a document that a root applies. It does not where only the root's own pools are asked for.
func (r Request) follows(root *terraform.Root, doc document.Document) bool {
	return !r.OnlyPools && root.Dir != "" && !doc.Template && drivers.Reads(doc) && !flux.IsInstance(doc)
}

// addBootstraps adds what a root hands to Flux or Argo CD.
func (r Request) addBootstraps(into *evaluated, root *terraform.Root, sites rootSites) {
	for _, block := range root.Blocks {
		from := sites.of(block)
		sync := func(written, url *document.Node) {
			if written.Present() && !r.OnlyPools {
				into.bootstraps = append(into.bootstraps, flux.Bootstrap{From: from, By: block.Address, Path: written.Scalar(), URL: url.Scalar()})
			}
		}
		switch {
		case slices.Contains(fluxBootstraps, block.Type):
			sync(block.Body.Get("path"), nil)
			sync(block.Body.Get("target_path"), nil)
		case block.Type == tfhelm.ResourceType:
			sync(tfhelm.Value(block, "instance.sync.path"), tfhelm.Value(block, "instance.sync.url"))
		case terraform.HoldsObjects(block.Type):
			docs, _, _ := block.Objects() // readObjects tells what is wrong with them
			for _, doc := range docs {
				if flux.IsInstance(doc) {
					sync(doc.Root.At("spec.sync.path"), doc.Root.At("spec.sync.url"))
				} else if r.follows(root, doc) {
					route := render.Route{Via: []model.Related{{Span: block.Body.Span, Message: "deployed by " + block.Address}}}
					into.given = append(into.given, deploy.Given{Object: render.Object{Document: doc, Route: route.Entering(block.Source)}, To: from})
				}
			}
		}
	}
}
