package flux

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/model"
)

// chart is the chart of a HelmRelease.
type chart struct {
	render.Source
	// spec is that of the HelmChart, or of the release's template for one. It is nil if an artifact is the chart.
	spec *document.Node
	// from is the artifact that holds the chart, and at where that leads.
	from artifact
	at   location
}

func chartOf(s *deploy.Step, release document.Document) chart {
	reference := release.Root.At("spec.chartRef")
	if !reference.Get("name").Present() {
		return chartFromSpec(s, release, release.Root.At("spec.chart.spec"))
	}
	name, from := reference.Get("name").Scalar(), artifactOf(s, release, reference)
	if from.Kind == "HelmChart" && from.spec.Get("chart").Present() {
		c := chartFromSpec(s, from.object, from.spec)
		c.at.doubts = append(c.at.doubts, sourceFields[from.Kind].Doubts(from.spec)...)
		c.At = name.Span
		return c
	}
	c := chart{Source: render.Source{Name: name.Text, At: name.Span}, from: from}
	if from.Kind == "ExternalArtifact" {
		c.at = generatedChart(s, from)
		c.Dir = c.at.found
	}
	if c.Dir == "" {
		c.Remote = from.remote(name.Text)
	}
	return c
}

// generatedChart finds the chart that an ArtifactGenerator copies to the top of an artifact, or to a folder there.
func generatedChart(s *deploy.Step, from artifact) location {
	for _, each := range from.copies(s) {
		at := from.locate(s, each.to)
		if at.isRemote() {
			at = at.fetched(s)
		}
		if helm.IsChart(&s.Files, at.found) {
			return at
		}
	}
	return location{}
}

func chartFromSpec(s *deploy.Step, holder document.Document, spec *document.Node) chart {
	name := spec.Get("chart").Scalar()
	c := chart{
		Source: render.Source{Name: name.Text, At: name.Span}, spec: spec,
		from: artifactOf(s, holder, spec.Get("sourceRef")),
	}
	if kind := spec.Str("sourceRef.kind"); kind != "GitRepository" && kind != "Bucket" {
		c.Remote = remote.ChartRef(c.from.url(), render.RefText(spec.Get("chart")),
			cmp.Or(render.RefText(spec.Get("version")), "*"))
		return c
	}
	c.at = c.from.locate(s, name.Text)
	if c.at.isRemote() {
		c.at, c.Remote = c.at.fetched(s), c.at.remote(c.at.path)
	}
	c.Dir, c.OutOfReach = c.at.found, s.OutOfReach(c.at.path)
	return c
}

// valuesFile finds an entry of valuesFiles: in the archive of a Helm repository's chart, and else from the top of the
// source.
func (c chart) valuesFile(s *deploy.Step, name string) location {
	if c.at.path == "" {
		return location{found: s.FetchedPath(c.Remote, name)}
	}
	at := c.from.locate(s, name)
	seemsRemote := c.Remote.Kind != 0 && at.whose != render.Ours
	if at.whose == render.Theirs || seemsRemote {
		return at.fetched(s)
	}
	return at
}

// isAtHand reports whether the chart is in the repository, or fetched.
func (c chart) isAtHand(s *deploy.Step) bool {
	if c.Dir != "" {
		return true
	}
	return c.at.path == "" && s.FetchedPath(c.Remote, ".") != ""
}

// addValuesFiles puts valuesFiles in the place of the chart's values.yaml.
func (c chart) addValuesFiles(s *deploy.Step, release *helm.Release, deployer render.Object) {
	files := slices.Concat(deploy.OneOrMany(c.spec.Get("valuesFile")), c.spec.Get("valuesFiles").List())
	if !c.isAtHand(s) {
		isOther := func(file *document.Node) bool {
			return cleanPath(file.Text) != "values.yaml" && cleanPath(file.Text) != cleanPath(c.Name+"/values.yaml")
		}
		if other := slices.IndexFunc(files, isOther); other >= 0 {
			release.Unplace(files[other].Span, "the values file "+files[other].Text+" is in a chart that is not here")
		}
		return
	}
	replaces := false
	for _, file := range files {
		at := c.valuesFile(s, file.Text)
		switch {
		case at.found != "":
			release.AddFound(at.found, document.NewScalar(file.Type, at.found, file.Span))
			replaces = true
		case !file.Known():
			release.AddFile(".", file)
		case c.spec.Get("ignoreMissingValuesFiles").Scalar().True() && s.Tree.MissingSubmodule(at.path) == "":
			replaces = true
		case at.isProvenMissing(s, deployer):
			why := "the values file " + file.Text + " is not in the repository"
			const help = "correct the path, which starts at the top of the repository"
			release.Route = release.Route.Doubting(s.Refuse("Flux", file.Span, why, model.Advice(help)))
		default:
			release.LacksFile(file.Scalar(), at.path)
		}
	}
	if replaces {
		release.ReplaceChartValues()
	}
}
