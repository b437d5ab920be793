package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/model"
)

func isNoChart(config document.Document) bool {
	return config.APIVersion != "builtin" || config.Kind != "HelmChartInflationGenerator"
}

// legacyCharts returns the entries of helmChartInflationGenerator in the form of helmCharts. kustomize drops their
// other fields.
func (k *kustomization) legacyCharts() []*document.Node {
	names := map[string]string{
		"chartName": "name", "chartVersion": "version", "chartRepoUrl": "repo", "values": "valuesFile",
		"valuesLocal": "valuesInline", "valuesMerge": "valuesMerge", "releaseName": "releaseName",
	}
	var charts []*document.Node
	for _, old := range k.list("helmChartInflationGenerator") {
		chart := document.NewMap(old.Span)
		for _, field := range old.Entries() {
			if name, kept := names[field.Key.Text]; kept {
				chart.Put(model.Literal(name), field.Value)
			}
		}
		charts = append(charts, chart)
	}
	return charts
}

func (k *kustomization) chartHome(entry *document.Node) string {
	if entry.Get("kind").Present() { // a plug-in's config stands by itself
		return cmp.Or(entry.Str("chartHome"), "charts")
	}
	if globals := k.root.Get("helmGlobals"); globals.Present() {
		return cmp.Or(globals.Str("chartHome"), "charts")
	}
	home := "charts"
	for _, old := range k.list("helmChartInflationGenerator") {
		home = cmp.Or(old.Str("chartHome"), home)
	}
	return home
}

func (k *kustomization) chartSource(s *render.Step, entry *document.Node) render.Source {
	home, chart, version := k.chartHomes[entry], entry.Get("name").Scalar(), render.RefText(entry.Get("version"))
	source := render.Source{Name: chart.Text, At: chart.Span, Dir: s.Resolve(k.dir, path.Join(home, chart.Text))}
	if !entry.Get("repo").Present() {
		return source
	}
	// A copy under the chart's plain name, where older kustomize looks, counts only if it has that version.
	if version != "" && s.Root(path.Join(source.Dir, "Chart.yaml")).Str("version") != version {
		source.Dir = ""
	}
	if pulled := s.Resolve(k.dir, path.Join(home, chart.Text+"-"+version, chart.Text)); pulled != "" {
		source.Dir = pulled
	}
	if version == "" && entry.Get("devel").Scalar().True() {
		version = helm.NewestRange
	}
	source.Remote = remote.ChartRef(render.RefText(entry.Get("repo")), chart.Text, version)
	return source
}

// release reads an entry of helmCharts.
func (k *kustomization) release(s *render.Step, entry *document.Node, entries []string) *helm.Release {
	source, name := k.chartSource(s, entry), entry.Get("releaseName").Scalar().Or(entry.Get("name").Scalar()).Text
	route := render.Route{Namespace: entry.Str("namespace")}.SeenThrough(source.At, "chart "+source.Name)
	if template := entry.Get("nameTemplate"); template.Present() && entry.Get("releaseName").Present() {
		why := "a release cannot have both a releaseName and a nameTemplate"
		route = route.Doubting(s.Refuse("Helm", template.Span, why, model.Advice("remove one of them")))
	}
	owner := model.Object{Kind: "Release", Name: name, Span: source.At}
	release := helm.NewRelease(s, cmp.Or(entry.Str("nameTemplate"), name), source, owner, route)
	release.InBuild(entries)
	release.ForKubernetes(entry.Str("kubeVersion"), entry.Get("apiVersions").Texts())
	if entry.Get("skipTests").Scalar().True() {
		release.SkipTestHooks()
	}
	if entry.Get("skipHooks").Scalar().True() {
		release.SkipHooks()
	}
	k.addValues(s, release, entry)
	for _, file := range entry.Get("additionalValuesFiles").List() {
		k.addValuesFile(s, release, entry, file)
	}
	return release
}

// addValues adds the one values file that kustomize makes of valuesFile and valuesInline.
func (k *kustomization) addValues(s *render.Step, release *helm.Release, entry *document.Node) {
	file, inline, how := entry.Get("valuesFile"), entry.Get("valuesInline"), entry.Get("valuesMerge").Scalar()
	switch {
	case how.Known() && !slices.Contains([]string{"", "override", "merge", "replace"}, how.Text):
		refusal := s.Refuse(
			"kustomize", how.Span, "valuesMerge cannot be "+how.Text, model.Advice("write override, merge or replace"),
		)
		release.Route = release.Route.Doubting(refusal)
	case !inline.Filled():
		k.addValuesFile(s, release, entry, file)
	case how.Text == "replace":
		release.Add(inline)
	case how.Text != "merge":
		k.addValuesFile(s, release, entry, file)
		release.Add(inline)
		release.DropNulls(inline)
	case file.Present():
		release.Add(inline)
		k.addValuesFile(s, release, entry, file)
		release.DropNulls(s.Root(k.valuesFile(s, release, entry, file)))
	case release.ChartDir() != "": // the chart's own values stand in for the file, and win
		own := s.Root(path.Join(release.ChartDir(), "values.yaml"))
		release.Add(inline)
		release.Add(own)
		release.DropNulls(own)
	default:
		release.Add(inline)
		release.Unplace(how.Span, "with valuesMerge: merge, the chart's own values win over valuesInline")
	}
}

// valuesFile finds a values file: at a URL, by its path, or in the chart, which kustomize would have pulled into its
// home.
func (k *kustomization) valuesFile(s *render.Step, release *helm.Release, entry, file *document.Node) string {
	if k.isRemote(s.Session, file) {
		return s.FetchedFile(file.Text)
	}
	name, pulled := entry.Str("name"), k.chartHomes[entry]
	if version := render.RefText(entry.Get("version")); version != "" {
		pulled = path.Join(pulled, name+"-"+version)
	}
	found := s.Resolve(k.dir, file.Text)
	within, inChart := strings.CutPrefix(path.Clean(file.Text), path.Join(pulled, name)+"/")
	if found == "" && inChart && release.ChartDir() != "" {
		return s.Resolve(release.ChartDir(), within)
	}
	return found
}

func (k *kustomization) addValuesFile(s *render.Step, release *helm.Release, entry, file *document.Node) {
	if !file.Present() {
		return
	}
	found := k.valuesFile(s, release, entry, file)
	if found == "" && k.isRemote(s.Session, file) {
		release.Unplace(file.Span, "the values file "+file.Text+" is remote")
		return
	}
	release.AddFound(found, file)
}
