package argo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/internal/render/manifests"
	"github.com/taintlint/taintlint/lint/model"
)

// deployment is one Application being followed.
type deployment struct {
	*deploy.Step
	application
	deployer deployer
	// job holds what its sources share.
	job  render.Job
	to   deploy.Target
	jobs []render.Job
}

// source is one source of an Application, with the overrides of its folder.
type source struct {
	*document.Node
	job render.Job
	// mayBeOurs is set if its URL is another repository's, and its path is found here all the same.
	mayBeOurs bool
}

func (d *deployment) deploySources() {
	for _, written := range d.sources() {
		d.addSource(written)
	}
	for _, job := range synced(d.jobs, d.job.Route.Namespace) {
		d.Deploy(job, d.to)
	}
}

func (d *deployment) addSource(written *document.Node) {
	namesNothing := text(written, "path") == "" && text(written, "chart") == ""
	if namesNothing && text(written, "ref") != "" {
		return // it only lends its files to another source
	}
	src := d.locate(written)
	if !namesNothing && !written.Get("plugin").Present() {
		d.useFetched(&src)
	}
	dir := src.job.Source.Dir
	src.Node = d.withOverrides(&src)
	tools := explicitTools(src.Node)
	mayBeChart := dir == "" || helm.IsChart(&d.Files, dir)
	switch {
	case namesNothing:
		d.fail(src, src.job.Source.At, "the source has no path, chart or ref",
			"add one; the top of a repository is path: .", d.provesAbsence(src.Node))
	case len(tools) > 1 && !src.Incomplete():
		why := "the source has settings for " + strings.Join(tools, " and ") + ", and may have them for one only"
		d.fail(src, src.Field(tools[1]).Key.Span, why, "remove the settings of all but one", d.deployer.certain)
	case slices.Contains(tools, "plugin"):
		d.addPlugin(src)
	case text(src.Node, "chart") != "", slices.Contains(tools, "helm") && mayBeChart:
		d.addRelease(src)
	case dir == "":
		d.addAbsent(src)
	case slices.Contains(tools, "directory"):
		d.addDirectory(src)
	case slices.Contains(tools, "helm"):
		d.fail(src, src.job.Source.At, "the folder "+src.job.Source.Name+" has no Chart.yaml",
			"name a chart's folder, or remove helm", d.provesAbsence(src.Node))
	case kustomize.FileIn(&d.Files, dir) != "": // it wins over a Chart.yaml beside it
		d.addKustomization(src)
	case slices.Contains(tools, "kustomize"):
		d.fail(src, src.job.Source.At, "the folder "+src.job.Source.Name+" has no kustomization",
			"add one, or remove kustomize", d.provesAbsence(src.Node))
	case helm.IsChart(&d.Files, dir):
		d.addRelease(src)
	default:
		d.addDirectory(src)
	}
}

// explicitTools returns the tools for which a source has settings. Argo CD drops empty ones, except a plug-in's.
func explicitTools(src *document.Node) (tools []string) {
	for _, field := range src.Entries() {
		name := field.Key.Text
		switch name {
		case "helm", "kustomize", "directory":
			if !isZero(field.Value) {
				tools = append(tools, name)
			}
		case "plugin":
			if field.Value.Present() {
				tools = append(tools, name)
			}
		}
	}
	return tools
}

// locate finds a source's folder here, or else says where it is kept.
func (d *deployment) locate(written *document.Node) source {
	src := source{Node: written, job: d.job}
	url, folder, ref := text(written, "repoURL"), cmp.Or(text(written, "path"), "."), refOf(written)
	at := written.Get("path").Scalar().Or(written.Get("repoURL").Scalar()).Or(written.Value).Span
	if text(written, "chart") != "" {
		at = written.Get("chart").Span
	}
	src.job.Source = render.Source{Name: ref.Path, At: at, Remote: ref}
	if ref.Kind != remote.Git {
		return src
	}
	dir, whose := d.FromTop(d.deployer.File(), cmp.Or(strings.TrimLeft(folder, "/"), ".")), d.WhoseURL(url)
	// The top of a repository exists here too, and proves nothing.
	bareTop := dir == "." && !helm.IsChart(&d.Files, dir) && kustomize.FileIn(&d.Files, dir) == ""
	isTelling := whose == render.Ours || !bareTop
	found := d.IsDir(dir) && isTelling
	switch {
	case whose == render.Theirs:
		src.mayBeOurs = found && dir != "."
	case found:
		src.job.Source.Dir, src.job.Source.Remote = dir, render.Ref{}
	case whose == render.Ours:
		src.job.Source.Remote = render.Ref{}
	}
	return src
}

// withOverrides applies the files by which a folder overrides the settings of its Applications.
func (d *deployment) withOverrides(src *source) *document.Node {
	merged := src.Node
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + src.job.Owner.Name + ".yaml"} {
		file := d.Resolve(src.job.Source.Dir, name)
		if src.job.Source.Dir == "" || !d.Tree.IsFile(file) {
			continue
		}
		if d.Parse(file).Failure != nil {
			doubt := render.Unplaced(render.UnknownInput, d.Start(file), "the overrides in "+name+" do not parse")
			d.NoteWithRemedy(doubt)
			src.job.Route = src.job.Route.Doubting(doubt)
		} else if patch := d.Root(file); patch.Is(model.Map) {
			merged = mergePatch(merged, patch.Without("chart", "path", "repoURL", "targetRevision"))
			unapplied := sourceFields.Doubts(patch)
			d.NoteWithRemedy(unapplied...)
			src.job.Route = src.job.Route.Doubting(unapplied...)
		}
	}
	return merged
}

// provesAbsence reports whether what a source names, and the tree lacks, is sure to be missed by Argo CD too.
// An Application in a file that nothing deploys may be an example, or retired.
func (d *deployment) provesAbsence(src *document.Node) bool {
	isDeployed := d.deployer.certain && len(d.deployer.Entries) > 0 && len(d.doubts) == 0
	isWhole := d.Tree.PathInRepository() == "." && !d.Tree.IsFile(".gitmodules")
	followsHead := slices.Contains([]string{"", "HEAD"}, text(src, "targetRevision"))
	return isDeployed && isWhole && followsHead && d.WhoseURL(text(src, "repoURL")) == render.Ours
}

// fail records a source that cannot be rendered as it is written.
func (d *deployment) fail(src source, at model.Span, why, help string, proven bool) {
	doubt := render.Unplaced(render.MissingSource, at, why)
	doubt.Remedy = model.Advice(help)
	if proven {
		d.Refuse(tool, at, why, doubt.Remedy)
	} else {
		d.NoteWithRemedy(doubt)
	}
	d.addUnrendered(src, doubt)
}

func (d *deployment) cannotDeploy(src source, doubt model.Doubt) {
	d.NoteWithRemedy(doubt)
	d.addUnrendered(src, doubt)
}

// addUnrendered adds the edge of a source that gives no pods, for a reason that has been reported.
func (d *deployment) addUnrendered(src source, doubt model.Doubt) {
	d.Refused(src.job, d.to, d.Unfetched(doubt, src.job.Source.Remote))
	d.Unresolved = append(d.Unresolved, src.job.Source.Name)
}

// addAbsent records a folder that is not found here.
func (d *deployment) addAbsent(src source) {
	at, name, ref := src.job.Source.At, src.job.Source.Name, src.job.Source.Remote
	switch {
	case document.HasHole(name):
		d.cannotDeploy(src, render.Unplaced(render.UnknownInput, at, "the files do not tell which folder "+name+" is"))
		if d.addCandidates(src) {
			return
		}
	case ref == render.Ref{}:
		d.fail(src, at, "the path "+name+" "+d.Absence(name), "correct the path, or add the folder",
			d.provesAbsence(src.Node))
	default:
		doubt := render.Unplaced(render.RemoteSource, at, "the path "+name+" is not in this repository")
		if src.mayBeOurs {
			doubt.Why, doubt.Remedy = "the path "+name+" is in another repository", model.RemedyRepoURLs
		}
		d.cannotDeploy(src, doubt)
	}
	kustomize.EmitUnapplied(d.Step.Step, src.At("kustomize.patches").List(), src.job.Route)
}

// addCandidates builds each kustomization that a path with holes may mean, if the Application patches it.
// Judged alone, it would lack those patches.
func (d *deployment) addCandidates(src source) (added bool) {
	name := src.job.Source.Name
	known := knownFolder(name)
	below := d.FromTop(d.deployer.File(), known)
	patches := src.At("kustomize.patches").Filled() || src.At("kustomize.components").Filled()
	if !patches || !d.IsDir(below) || d.WhoseURL(text(src.Node, "repoURL")) == render.Theirs {
		return false
	}
	pattern := path.Join(below, action.ReplaceAllString(strings.TrimPrefix(name, known), "*"))
	why := "the files do not tell which folder " + name + " is"
	src.job.Route = src.job.Route.Doubting(render.Unplaced(render.UnknownInput, src.job.Source.At, why))
	for _, file := range d.Tree.Files(below) {
		if dir := path.Dir(file); doublestar.MatchUnvalidated(pattern, dir) && kustomize.FileIn(&d.Files, dir) == file {
			src.job.Source.Dir, src.job.Source.Remote = dir, render.Ref{}
			d.addKustomization(src)
			added = true
		}
	}
	return added
}

func (d *deployment) addDirectory(src source) {
	settings := src.Get("directory")
	src.job.Inputs = manifests.Inputs{
		Recurse: isTrue(settings, "recurse"), AnyExtension: isTrue(settings, "disableExtensionFilter"),
		Include: text(settings, "include"), Exclude: text(settings, "exclude"), Jsonnet: d.jsonnetSettings(src),
	}
	for _, field := range settings.Entries() {
		if !field.Value.Known() {
			why := "the files do not tell which manifests " + field.Key.Text + " picks"
			d.cannotDeploy(src, render.Unplaced(render.UnknownInput, field.Value.Span, why))
			return
		}
	}
	d.jobs = append(d.jobs, src.job)
}
