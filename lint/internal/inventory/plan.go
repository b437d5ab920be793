package inventory

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/configured"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// plan is what the config and the flags say to read.
type plan struct {
	*workspace.Root
	request   Request
	inputs    []input
	places    []*place
	checkouts []*checkout
	varFiles  []terraform.VarFile
	shapes    workloads.Shapes

	terraformPlans []*terraformPlan

	// unmet tells of the paths that are not there, and unmatched of those that may be missing.
	unmet     []error
	unmatched []model.Skipped
}

func makePlan(root *workspace.Root, request Request) (*plan, error) {
	p := &plan{Root: root, request: request, shapes: shapesOf(root.Config)}
	for _, name := range root.Options.VarFiles {
		file, err := root.VarFile(root.Relative(root.Abs(name)))
		if err != nil {
			return nil, fmt.Errorf("--var-file: %w", err)
		}
		p.varFiles = append(p.varFiles, file)
	}
	p.checkWorkloadPaths()
	if err := p.findCheckouts(); err != nil {
		return nil, err
	}
	if err := p.findPlaces(); err != nil {
		return nil, err
	}
	own, elsewhere := p.sortPlaces()
	p.inputs = append(p.inputs, p.ownInput(own))
	for _, name := range root.Streams() {
		p.inputs = append(p.inputs, stream{p, name})
	}
	p.inputs = append(p.inputs, elsewhere...)
	for _, each := range root.Options.Live {
		p.inputs = append(p.inputs, liveCluster{each})
	}
	for _, each := range p.checkouts {
		p.inputs = append(p.inputs, each)
	}
	for i, path := range root.Options.Plans {
		listing := topology.Listing{Index: len(root.Options.Pools) + i}
		each := &terraformPlan{plan: p, name: p.NameOf(path), listing: listing}
		p.AlsoSelect(each.name)
		p.inputs, p.terraformPlans = append(p.inputs, each), append(p.terraformPlans, each)
	}
	return p, nil
}

func (p *plan) ownInput(places []*place) input {
	if p.Items != nil {
		return documents{p, p.Items}
	}
	return ownFiles{p, places, p.releases()}
}

func (p *plan) lacks(at model.Span, format string, args ...any) {
	p.unmet = append(p.unmet, config.Errorf(at, format, args...))
}

// checkWorkloadPaths refuses a path that ties nothing, since its workloads would lose their errors in silence.
func (p *plan) checkWorkloadPaths() {
	if p.Items != nil || p.Options.Mode == source.Revision { // the disk says nothing of these
		return
	}
	for _, each := range p.Config.Clusters {
		for _, written := range each.Workloads {
			if !config.IsGlob(written.Text) && !p.Exists(written.Text) {
				p.lacks(written.Span, "%s: no such file or folder", p.Display(written.Text))
			}
		}
	}
}

// releases returns the releases that the config lists.
func (p *plan) releases() (releases []deploy.Deployer) {
	for _, each := range p.Config.Clusters {
		for _, written := range each.Releases {
			release := configured.Release{
				Chart: written.Chart.Text, Name: cmp.Or(written.Name, path.Base(written.Chart.Text)), Namespace: written.Namespace,
				Repository: written.Repository, Version: written.Version, Cluster: each.Name.Text, At: p.inConfig(written.Chart.Span),
			}
			for _, file := range written.Values {
				if !p.Tree.IsFile(file.Text) {
					p.lacks(file.Span, "%s: %s", p.Display(file.Text), p.whyNoValues(file.Text))
				}
				release.Values = append(release.Values, file.Text)
			}
			releases = append(releases, release)
		}
	}
	return releases
}

// whyNoValues says why the tree lacks a release's values file.
func (p *plan) whyNoValues(name string) string {
	switch submodule := p.Tree.MissingSubmodule(name); {
	case submodule != "":
		return "the submodule " + p.Display(submodule) + " is not checked out; run git submodule update --init"
	case !p.Exists(name):
		return "no such file"
	case !source.Under(name, "."):
		return "it is outside the root, and a release reads only the root's files"
	case p.IsFolder(name):
		return "it is a folder"
	case p.Options.Mode == source.Revision:
		return "no such file in " + p.Options.Rev
	}
	return "git does not track it"
}

func (p *plan) inConfig(at model.Span) model.Span {
	at.File = p.Config.File
	return at
}

// namedPaths returns the paths, the current folder, --pools, and the config's pools and workloads.
func (p *plan) namedPaths() (named config.Patterns) {
	for _, name := range append(slices.Clip(p.Paths()), p.Relative(p.Abs("."))) {
		named = append(named, model.Literal(name))
	}
	for _, each := range p.places {
		named = append(named, model.Literal(each.name))
	}
	for _, each := range p.Config.Clusters {
		named = append(named, each.Workloads...)
	}
	return named
}

// mayStandAlone reports whether the paths are checked on their own if they hold pools and workloads.
func mayStandAlone(root *workspace.Root) bool {
	return !root.HasConfig() && !slices.Contains(root.Paths(), ".")
}

func (p *plan) narrowing() reader.Narrowing {
	if mayStandAlone(p.Root) {
		return cmp.Or(p.request.narrowing, reader.IfComplete)
	}
	return cmp.Or(p.request.narrowing, reader.Never)
}

func (p *plan) renderSettings() render.Settings {
	settings := render.Settings{RepoURLs: p.Config.RepoURLs, Mirrors: p.Config.Mirrors}
	for _, each := range p.Config.Clusters {
		settings.Clusters = append(settings.Clusters, render.ClusterSettings{
			Name: each.Name.Text, Environment: each.Environment, KubeVersion: each.KubeVersion, Workloads: p.workloadsOf(each),
		})
	}
	return settings
}

// shapesOf returns a row for each of a config's pods.
func shapesOf(from *config.Config) (shapes workloads.Shapes) {
	for _, pod := range from.Pods {
		layout := workloads.Layout{
			NodeSelector: pod.NodeSelector, Tolerations: pod.Tolerations, Affinity: pod.Affinity, Resources: pod.Resources,
		}
		shapes = append(shapes, &workloads.Shape{Files: pod.Files, Path: pod.Path, PerNode: pod.PerNode, Layout: layout})
	}
	return shapes
}

// idleShapes tells of the entries of pods that found none. A function's input is only a part of the files.
func (p *plan) idleShapes() (idle []model.Unread) {
	for i, shape := range p.shapes {
		if !shape.Found() && p.Items == nil {
			idle = append(idle, model.NotRead(p.inConfig(p.Config.Pods[i].Span), "this entry of pods finds no pod",
				model.Advice("mend its files, path or field names, or remove it")))
		}
	}
	return idle
}
