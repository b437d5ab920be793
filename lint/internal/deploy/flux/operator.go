package flux

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
)

const operatorGroup = "fluxcd.controlplane.io"

// Operator is the driver for the Flux Operator's FluxInstance and ResourceSet.
var Operator = deploy.Driver{
	Reads:  func(doc document.Document) bool { return IsInstance(doc) || doc.Is(operatorGroup, "ResourceSet") },
	AsRoot: ordinaryRoot,
	Follow: followOperator,
}

// IsInstance reports whether a document is a FluxInstance.
func IsInstance(doc document.Document) bool { return doc.Is(operatorGroup, "FluxInstance") }

func followOperator(s *deploy.Step, deployer render.Object) {
	object := deployer.Object()
	job := render.Job{
		Source: render.Source{Name: object.Name}, Owner: object, Route: deployer.Entering(deployer.File()),
	}
	// Its own scheduling fields are found by their shape, as those of any custom resource are.
	s.Objects = append(s.Objects, render.Object{Document: deployer.Document, Route: deployer.Route, Release: &object})
	if !IsInstance(deployer.Document) {
		why := "the templates of ResourceSet " + object.Name + " are not filled in"
		s.CannotDeploy(job, s.To, render.Unplaced(render.Template, object.Span, why))
		return
	}
	sync, found := syncOf(s.Session, deployer.Document)
	isRoot := slices.ContainsFunc(s.Bootstrappers(), func(doc document.Document) bool {
		written, _ := syncOf(s.Session, doc)
		return written.dir == sync.dir
	})
	switch {
	case !found && sync.settings.Filled():
		why := "the path that FluxInstance " + object.Name + " syncs is not in the repository"
		s.CannotDeploy(job, s.To, render.Unplaced(render.RemoteSource, sync.settings.Span, why))
	case found && !isRoot: // a patch or a variable gave it its path
		s.Deploy(sync.job(s.Session, deployer.Route), s.To)
	}
}
