package helmfile

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// destinations tells where the environments of one helmfile go.
type destinations struct {
	*deploy.Step
	loaded []*loader
}

// environment returns the destination of an environment that nothing ties to a cluster.
func (d destinations) environment(name string) deploy.Target {
	if len(d.loaded) == 1 {
		return d.To
	}
	return deploy.Target{Destination: deploy.InFolder(d.To.Name + "#" + name)}
}

// release returns where a release goes: the config decides, then its kube context.
func (d destinations) release(r *releaseSpec) (targets []deploy.Target) {
	context := cmp.Or(r.entry.Str("kubeContext"), r.kubeContext, r.spec.Str("helmDefaults.kubeContext"))
	clusters := d.Settings.Clusters
	for _, cluster := range clusters {
		if cluster.Environment != r.name {
			continue
		}
		to := deploy.Target{Destination: deploy.Destination{Kind: deploy.Configured, Name: cluster.Name}}
		if cluster.Name == context {
			return []deploy.Target{to}
		}
		targets = append(targets, to)
	}
	named := slices.ContainsFunc(clusters, func(cluster render.ClusterSettings) bool { return cluster.Name == context })
	namesOwnCluster := named && r.entry.Str("kubeContext") != ""
	if len(targets) > 0 && !namesOwnCluster {
		return targets
	}
	if !named && d.allTaken() {
		doubt := render.Unplaced(render.UnknownInput, r.entry.Span,
			"no cluster of the config has the environment "+r.name)
		doubt.Remedy = model.Advice("add a cluster with that environment to .taintlint.yaml")
		r.doubts = append(r.doubts, doubt)
	}
	if context != "" {
		return []deploy.Target{{Destination: deploy.Destination{Kind: deploy.Named, Name: context}, IsCluster: true}}
	}
	return []deploy.Target{d.environment(r.name)}
}

// allTaken reports whether the config gives each of its clusters one of the helmfile's environments.
func (d destinations) allTaken() bool {
	for _, cluster := range d.Settings.Clusters {
		if !slices.ContainsFunc(d.loaded, func(l *loader) bool { return l.states[0].name == cluster.Environment }) {
			return false
		}
	}
	return len(d.Settings.Clusters) > 0
}
