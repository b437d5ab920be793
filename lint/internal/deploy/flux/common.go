package flux

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// targetOf returns where a spec sends its objects. A kubeConfig is named after its cluster, as Cluster API names them.
func targetOf(spec *document.Node, own deploy.Target) deploy.Target {
	name := spec.At("kubeConfig.secretRef.name").Scalar().Or(spec.At("kubeConfig.configMapRef.name").Scalar())
	if !name.Set() {
		return own
	}
	cluster := strings.TrimPrefix(strings.TrimSuffix(name.Text, "-kubeconfig"), "kubeconfig-")
	return deploy.Target{Destination: deploy.Destination{Kind: deploy.Named, Name: cluster}, IsCluster: true}
}

// specDoubts returns the doubts about a deployer's own fields.
func specDoubts(fields deploy.Fields, deployer document.Document) []model.Doubt {
	spec := deployer.Root.Get("spec")
	doubts := fields.Doubts(spec)
	if suspend := spec.Get("suspend").Scalar(); suspend.True() {
		doubt := render.Partial(render.UnknownInput, suspend.Span,
			deployer.Kind+" "+deployer.Object().Name+" is suspended, so these files are not applied yet")
		doubt.Remedy = model.Advice("resume it")
		doubts = append(doubts, doubt)
	}
	return doubts
}

// withMetadata sets commonMetadata on each object. Flux leaves pod templates alone.
type withMetadata struct {
	render.Inputs
	common *document.Node
}

// Render implements render.Inputs.
func (in withMetadata) Render(s *render.Step, job render.Job) {
	first := len(s.Objects)
	in.Inputs.Render(s, job)
	for i := first; i < len(s.Objects) && in.common.Filled(); i++ {
		object := &s.Objects[i]
		own := object.Root.Field("metadata")
		if own == nil || object.Fragment || object.Release != nil {
			continue
		}
		metadata := own.Value.Copy()
		for _, field := range in.common.Entries() {
			metadata.Put(field.Key, document.Overlay(metadata.Get(field.Key.Text), field.Value))
		}
		object.Root = object.Root.Copy()
		object.Root.Put(own.Key, metadata)
	}
}
