// Package argo follows Argo CD's Applications and ApplicationSets.
//
// An ApplicationSet's generators give sets of parameters, and its template is filled in with each. A parameter that the
// files do not tell stays a hole. Each source of an Application is then looked for in the repository, or among what was
// fetched. Its settings, or else the files in its folder, choose the engine: Helm, kustomize or plain manifests. A
// field that is not applied leaves a doubt. A refusal is reported only if the Application is sure to reach Argo CD as
// it is read here.
package argo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/model"
)

const tool = "Argo CD"

// Applications is the driver for both.
var Applications = deploy.Driver{
	Reads: func(doc document.Document) bool {
		return doc.Is("argoproj.io", "Application") || doc.Is("argoproj.io", "ApplicationSet")
	},
	AsRoot: asRoot,
	Follow: follow,
}

// deployer is an Application or an ApplicationSet.
type deployer struct {
	render.Object
	// certain is set if it reaches Argo CD as it is read here. Only then can a refusal be proven.
	certain bool
}

// application is an Application, as it is written or as an ApplicationSet makes it.
type application struct {
	root *document.Node
	// doubts say why it may not exist, or may differ.
	doubts []model.Doubt
}

func (a application) object() model.Object {
	return document.Document{Root: a.root, Kind: "Application"}.Object()
}

// sources returns what the Application renders. The hydrator's branch only holds what its dry source gave.
func (a application) sources() []*document.Node {
	spec := a.root.Get("spec")
	if dry := spec.Get("sourceHydrator", "drySource"); dry.Is(model.Map) {
		return []*document.Node{dry}
	}
	if several := spec.Get("sources"); several.Is(model.List) && several.Filled() {
		return several.Items
	}
	return deploy.OneOrMany(spec.Get("source"))
}

func applicationsOf(s *render.Step, deployer deployer, clusters []cluster) []application {
	if deployer.Kind == "Application" {
		return []application{{root: deployer.Root}}
	}
	return newApplicationSet(s, deployer, clusters).applications()
}

func asRoot(s *render.Session, doc document.Document) deploy.Root {
	result := deploy.Root{Rank: render.Ordinary, To: deploy.Target{Destination: deploy.InFolder(path.Dir(doc.File()))}}
	for _, app := range applicationsOf(&render.Step{Session: s}, deployer{Object: render.Object{Document: doc}}, nil) {
		for _, source := range app.sources() {
			if s.WhoseURL(text(source, "repoURL")) == render.Theirs {
				continue
			}
			if dir := s.FromTop(doc.File(), knownFolder(text(source, "path"))); dir != "" {
				result.Covers = append(result.Covers, dir)
			} else if !source.Get("chart").Present() {
				result.HasOpenPath = true
			}
		}
	}
	return result
}

// knownFolder returns the part of a path that comes before the first segment with a hole.
func knownFolder(name string) string {
	before, _, hasHole := strings.Cut(name, "{{")
	if !hasHole {
		return name
	}
	folder, _ := path.Split(before)
	return folder
}

func follow(s *deploy.Step, written render.Object) {
	deployer, clusters := deployer{Object: written, certain: s.IsCertain(written)}, knownClusters(s, written)
	for _, app := range applicationsOf(s.Step, deployer, clusters) {
		object, spec := app.object(), app.root.Get("spec")
		job := render.Job{Owner: object, Route: deployer.Through(object.Span, "Application "+object.Name)}
		job.Route.Strict, job.Route.Doubts, job.Route.Namespace = false, nil, spec.Str("destination.namespace")
		unapplied := slices.Concat(applicationFields.Doubts(spec), namespaceDoubts(spec))
		s.NoteWithRemedy(unapplied...)
		job.Route = job.Route.Doubting(slices.Concat(app.doubts, unapplied)...)
		job.Route.Suppressed = cmp.Or(suppression.AnnotationOf(deployer.Document), job.Route.Suppressed)
		to := destination(spec.Get("destination"), clusters, s.To)
		d := &deployment{Step: s, application: app, deployer: deployer, job: job, to: to}
		d.deploySources()
	}
}

// namespaceDoubts covers the annotations by which a namespace gives its pods a selector or tolerations.
func namespaceDoubts(spec *document.Node) (doubts []model.Doubt) {
	for _, field := range spec.At("syncPolicy.managedNamespaceMetadata.annotations").Entries() {
		key := field.Key.Text
		if strings.HasPrefix(key, "scheduler.alpha.kubernetes.io/") || key == "openshift.io/node-selector" {
			why := "the namespace's annotation " + key + " is not applied"
			doubts = append(doubts, render.Partial(render.UnknownInput, field.Key.Span, why))
		}
	}
	return doubts
}
