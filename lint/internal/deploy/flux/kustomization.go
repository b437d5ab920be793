// Package flux follows Flux's Kustomizations and HelmReleases, and the Flux Operator's bootstrap.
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
	Top:    kustomizationTop,
	Follow: followKustomization,
}

func isKustomization(doc document.Document) bool {
	return doc.Is("kustomize.toolkit.fluxcd.io", "Kustomization")
}

func kustomizationTop(r *render.Session, doc document.Document) deploy.Top {
	if dir := bootstrapFolder(&r.Files, doc); dir != "" {
		return deploy.Top{Rank: render.Declared, Covers: []string{dir}, To: deploy.Target{Destination: deploy.InFolder(r.Shown(dir)), IsCluster: true}}
	}
	home, spec := path.Dir(doc.File()), doc.Root.Get("spec")
	top := deploy.Top{Rank: render.Ordinary}
	top.To = deploy.Target{Destination: deploy.InFolder(home), IsCluster: path.Base(path.Dir(home)) == "clusters"}
	dir := inTree(&r.Files, doc.File(), cleanPath(spec.Get("path").Scalar().Text))
	mayDeployTop := topIsKustomization(&r.Files) && spec.Get("sourceRef").Present() || spec.Str("sourceRef.name") == bootstrapSource && spec.Get("path").Present()
	if dir != "" && (dir != "." || mayDeployTop) {
		top.Covers = []string{dir}
	}
	return top
}

func followKustomization(s *deploy.Step, deployer render.Object) {
	spec, object := deployer.Root.Get("spec"), deployer.Object()
	written, to := spec.Get("path").Scalar(), targetOf(spec, s.To)
	job := render.Job{
		Source: render.Source{Name: written.Text},
		Owner:  object, Route: deployer.Through(object.Span, "Flux Kustomization "+object.Name),
	}
	at := artifactOf(s, deployer.Document, spec.Get("sourceRef")).locate(s, written.Text)
	// No path means the top, but in a file that nothing deploys it is more likely left to a patch.
	isIncomplete := !written.Set() && len(deployer.Entries) == 0 && (!spec.Get("sourceRef").Present() || !topIsKustomization(&s.Files))
	if !isIncomplete && at.isRemote() {
		at, job.Source.Remote = at.fetched(s), at.remote(at.path)
	}
	if isIncomplete || !s.IsDir(at.found) {
		what := "the path of Kustomization " + object.Name
		doubt := at.absence(s, object.Span, what)
		if at.isProvenMissing(s, deployer) {
			s.Refused(job, to, s.Refuse("Flux", written.Span, doubt.Why, "correct the path, or add the folder"))
		} else {
			s.CannotDeploy(job, to, doubt)
		}
		kustomize.EmitUnapplied(s.Step, spec.Get("patches").List(), deployer.Route)
		return
	}
	inputs := kustomize.Inputs{Overlay: editsOf(s, spec, at.found), Omits: at.omits(s.Session)}
	job.Source.Dir, job.Inputs = at.found, inputs
	if variables, substitutes := variablesOf(s, deployer.Document); substitutes {
		inputs.PostBuild = variables
		job.Inputs = substituted{inputs, variables}
	}
	job.Inputs = withMetadata{job.Inputs, spec.Get("commonMetadata")}
	// What could not be rendered above it leaves this build whole.
	job.Route.Strict, job.Route.Doubts = true, slices.Concat(at.doubts, specDoubts(kustomizationFields, deployer.Document))
	s.Deploy(job, to)
}

// editsOf returns what Flux writes into the kustomization of a folder.
func editsOf(s *deploy.Step, spec *document.Node, dir string) *document.Node {
	edits := deploy.Picked(spec, map[string]string{
		"targetNamespace": "namespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix",
		"patches": "patches", "components": "components", "images": "images",
	})
	if components := edits.Get("components"); components.Filled() && spec.Get("ignoreMissingComponents").Scalar().True() {
		components = components.Copy()
		components.Items = slices.DeleteFunc(components.Items, func(entry *document.Node) bool { return entry.Known() && s.IsMissing(dir, entry.Text) })
		edits.Put(model.Literal("components"), components)
	}
	return edits
}
