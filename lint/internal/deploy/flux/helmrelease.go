package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/model"
)

// HelmReleases is the driver for Flux's HelmRelease.
var HelmReleases = deploy.Driver{
	Reads:  isRelease,
	AsRoot: ordinaryRoot,
	Follow: followRelease,
}

func isRelease(doc document.Document) bool { return doc.Is("helm.toolkit.fluxcd.io", "HelmRelease") }

func followRelease(s *deploy.Step, deployer render.Object) {
	spec, object := deployer.Root.Get("spec"), deployer.Object()
	if !spec.At("chart.spec.chart").Scalar().Or(spec.At("chartRef.name").Scalar()).Set() { // a patch
		s.Objects = append(s.Objects, render.Object{Document: deployer.Document, Route: deployer.Route, Fragment: true})
		return
	}
	chart := chartOf(s, deployer.Document)
	route := deployer.Through(object.Span, "HelmRelease "+object.Name)
	route = route.Doubting(slices.Concat(chart.at.doubts, specDoubts(releaseFields, deployer.Document))...)
	route.Strict, route.Namespace = true, cmp.Or(spec.Str("targetNamespace"), object.Namespace)
	if chart.at.isProvenMissing(s, deployer) {
		s.Refuse("Flux", chart.At, "the chart "+chart.Name+" is not in the repository",
			model.Advice("correct the path, which starts at the top of the repository"))
	}
	name := cmp.Or(spec.Str("releaseName"), strings.TrimPrefix(spec.Str("targetNamespace")+"-"+object.Name, "-"))
	release := helm.NewRelease(s.Step, name, chart.Source, object, route)
	release.ReadFirstDocuments()
	chart.addValuesFiles(s, release, deployer)
	addValues(s, release, deployer.Document)
	applyActions(release, spec)
	release.Route.Suppressed = cmp.Or(suppression.AnnotationOf(deployer.Document), release.Route.Suppressed)
	if len(deployer.Losses) > 0 {
		empty := document.Document{Root: document.NewMap(object.Span)}
		s.Objects = append(s.Objects, render.Object{Document: empty, Release: &object, Losses: deployer.Losses})
	}
	var overlays []*document.Node
	for _, renderer := range spec.Get("postRenderers").List() {
		edits := map[string]string{"patches": "patches", "images": "images"}
		overlays = append(overlays, deploy.Picked(renderer.Get("kustomize"), edits))
	}
	job := kustomize.PostRender(release.Job(), overlays...)
	job.Inputs = withMetadata{job.Inputs, spec.Get("commonMetadata")}
	s.Deploy(job, targetOf(spec, s.To))
}

// applyActions applies the settings of Helm's actions that decide which pods are made.
// https://github.com/fluxcd/helm-controller/tree/0f61a8607a62/internal/action
func applyActions(release *helm.Release, spec *document.Node) {
	isOn := func(field string) bool { return spec.At(field).Scalar().True() }
	actions := map[string]helm.Action{
		"install": helm.Install, "upgrade": helm.Upgrade, "rollback": helm.Rollback, "uninstall": helm.Uninstall,
	}
	for field, action := range actions {
		if isOn(field + ".disableHooks") {
			release.SkipHooksOf(action)
		}
		if isOn(field + ".disableSchemaValidation") {
			release.SkipSchema()
		}
	}
	if !isOn("test.enable") {
		release.SkipTestHooks()
	}
	var only, except []string
	for _, filter := range spec.At("test.filters").List() {
		if filter.Get("exclude").Scalar().True() {
			except = append(except, filter.Str("name"))
		} else {
			only = append(only, filter.Str("name"))
		}
	}
	release.FilterTests(only, except)
	skipsHooks := isOn("install.disableHooks") && isOn("upgrade.disableHooks")
	if isOn("upgrade.preserveValues") {
		release.Doubt(spec.At("upgrade.preserveValues").Span, "it keeps the values of earlier releases")
	}
	if spec.Str("postRenderStrategy") == "nohooks" && spec.Get("postRenderers").Filled() && !skipsHooks {
		release.Doubt(spec.Get("postRenderStrategy").Span,
			"postRenderers are applied to its hooks too, which Flux leaves alone")
	}
}
