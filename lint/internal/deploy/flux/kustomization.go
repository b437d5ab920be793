// Package flux follows Flux's Kustomizations and HelmReleases, and the Flux Operator's bootstrap.
//
// A Kustomization that deploys a folder above itself is a bootstrap, and that folder is a cluster. For any other, the
// sourceRef tells whether its path is in this repository. The folder is built with the Kustomization's patches and
// components, and its postBuild variables are substituted. A HelmRelease gets its chart in the same way, its values
// from valuesFrom and then values, and its postRenderers. A field that is not applied leaves a doubt.
package flux

import (
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/model"
)

// Kustomizations is the driver for Flux's Kustomization.
var Kustomizations = deploy.Driver{
	Reads:  isKustomization,
	AsRoot: kustomizationRoot,
	Follow: followKustomization,
}

func isKustomization(doc document.Document) bool {
	return doc.Is("kustomize.toolkit.fluxcd.io", "Kustomization")
}

func kustomizationRoot(r *render.Session, doc document.Document) deploy.Root {
	if dir := bootstrapFolder(&r.Files, doc); dir != "" {
		to := deploy.Target{Destination: deploy.InFolder(r.Shown(dir)), IsCluster: true}
		return deploy.Root{Rank: render.Declared, Covers: []string{dir}, To: to}
	}
	folder, spec := path.Dir(doc.File()), doc.Root.Get("spec")
	root := deploy.Root{Rank: render.Ordinary}
	root.To = deploy.Target{Destination: deploy.InFolder(folder), IsCluster: path.Base(path.Dir(folder)) == "clusters"}
	dir := inTree(&r.Files, doc.File(), cleanPath(spec.Get("path").Scalar().Text))
	buildsTop := topIsKustomization(&r.Files) && spec.Get("sourceRef").Present()
	bootstrapsTop := spec.Str("sourceRef.name") == bootstrapSource && spec.Get("path").Present()
	mayDeploy := dir != "." || buildsTop || bootstrapsTop
	if dir != "" && mayDeploy {
		root.Covers = []string{dir}
	}
	root.HasOpenPath = len(root.Covers) == 0
	return root
}

func followKustomization(s *deploy.Step, deployer render.Object) {
	if len(deployer.Entries) == 0 {
		deployer.Document = asBootstrapped(s, deployer.Document)
	}
	spec, object := deployer.Root.Get("spec"), deployer.Object()
	written, to := spec.Get("path").Scalar(), targetOf(spec, s.To)
	job := render.Job{
		Source: render.Source{Name: written.Text},
		Owner:  object, Route: deployer.Through(object.Span, "Flux Kustomization "+object.Name),
	}
	at := artifactOf(s, deployer.Document, spec.Get("sourceRef")).locate(s, written.Text)
	// No path means the top, but in a file that nothing deploys it is more likely left to a patch.
	buildsTop := spec.Get("sourceRef").Present() && topIsKustomization(&s.Files)
	isIncomplete := !written.Set() && len(deployer.Entries) == 0 && !buildsTop
	if !isIncomplete && at.isRemote() {
		at, job.Source.Remote = at.fetched(s), at.remote(at.path)
	}
	if isIncomplete || !s.IsDir(at.found) {
		what := "the path of Kustomization " + object.Name
		doubt := at.absence(s, object.Span, what)
		if at.isProvenMissing(s, deployer) {
			remedy := model.Advice("correct the path, or add the folder")
			s.Refused(job, to, s.Refuse("Flux", written.Span, doubt.Why, remedy))
		} else {
			s.CannotDeploy(job, to, doubt)
		}
		kustomize.EmitUnapplied(s.Step, spec.Get("patches").List(), deployer.Route)
		return
	}
	inputs := kustomize.Inputs{Overlay: editsOf(s, spec, at.found), Omits: at.omits(s.Session)}
	job.Source.Dir, job.Inputs = at.found, inputs
	variables, substitutes := variablesOf(s, deployer.Document)
	if substitutes {
		inputs.PostBuild = variables
		job.Inputs = substituted{inputs, variables}
	}
	if at.Kind == "GitRepository" && len(at.doubts) == 0 && knowsPostBuild(s, deployer) {
		job.Inputs = unsubstituted{job.Inputs, substitutes}
	}
	job.Inputs = withMetadata{job.Inputs, spec.Get("commonMetadata")}
	// What could not be rendered above it leaves this build whole.
	job.Route.Strict = true
	job.Route.Doubts = slices.Concat(at.doubts, specDoubts(kustomizationFields, deployer.Document))
	s.Deploy(job, to)
}

// editsOf returns what Flux writes into the kustomization of a folder.
func editsOf(s *deploy.Step, spec *document.Node, dir string) *document.Node {
	edits := deploy.Picked(spec, map[string]string{
		"targetNamespace": "namespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix",
		"patches": "patches", "components": "components", "images": "images",
	})
	components := edits.Get("components")
	if components.Filled() && spec.Get("ignoreMissingComponents").Scalar().True() {
		components = components.Copy()
		components.Items = slices.DeleteFunc(components.Items, func(entry *document.Node) bool {
			return entry.Known() && s.IsMissing(dir, entry.Text)
		})
		edits.Put(model.Literal("components"), components)
	}
	return edits
}
