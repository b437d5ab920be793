package reader

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/argo"
	"github.com/taintlint/taintlint/lint/internal/deploy/flux"
	"github.com/taintlint/taintlint/lint/internal/deploy/helmfile"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/render/jsonnet"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// A new driver or engine is a line here, and its own folder under deploy or render. An engine is a type with a Render
// method, and is listed only if its sources can stand alone. Whatever either cannot follow must reach CannotDeploy or
// Lacks with a doubt, so that coverage counts it.
var (
	drivers = deploy.Drivers{flux.Kustomizations, flux.HelmReleases, flux.Operator, argo.Applications, helmfile.Helmfiles}
	engines = []render.Engine{kustomize.Engine, helm.Engine, jsonnet.Engine}
)

// init turns a worker aside once the engines are loaded and before main, so that a program that uses the library needs no code for it.
func init() { worker.TurnAside() }

func isMarked(name string) bool {
	return slices.ContainsFunc(engines, func(engine render.Engine) bool { return engine.Marks(name) })
}
