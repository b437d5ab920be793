// Package configured follows the releases that the config lists.
package configured

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/model"
)

// Release is a release that the config lists. Its paths are those of the tree.
type Release struct {
	Chart, Name, Namespace string
	// Repository and Version are those of a remote chart.
	Repository, Version string
	Values              []string
	Cluster             string
	At                  model.Span
}

// Follow implements deploy.Deployer.
func (r Release) Follow(s *deploy.Step) {
	source := render.Source{Name: r.Chart, At: r.At}
	if r.Repository != "" || strings.Contains(r.Chart, "://") {
		source.Remote = remote.ChartRef(r.Repository, r.Chart, r.Version)
	} else {
		source.Dir, source.OutOfReach = s.Resolve(".", r.Chart), s.OutOfReach(r.Chart)
	}
	owner := model.Object{Kind: "Release", Name: r.Name, Namespace: r.Namespace, Span: r.At}
	route := render.Route{Namespace: r.Namespace}.Through(r.At, "release "+r.Name)
	release := helm.NewRelease(s.Step, r.Name, source, owner, route)
	release.SkipTestHooks()
	for _, name := range r.Values {
		release.AddFile(".", document.NewScalar(model.String, name, r.At))
	}
	s.Deploy(release.Job(), deploy.Target{Destination: deploy.Destination{Kind: deploy.Configured, Name: r.Cluster}})
}
