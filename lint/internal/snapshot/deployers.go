package snapshot

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
)

// gitSource is never written, since a URL may hold a login.
type gitSource struct{ url, revision string }

// deployment is a deployer with its source, which is in repository for Flux.
type deployment struct {
	deployer
	url        string
	repository reference
}

// https://fluxcd.io/flux/components/source/gitrepositories/
type gitRepository struct {
	Metadata metadata
	Spec     struct {
		URL string
		Ref struct{ Commit, Name, Semver, Tag, Branch string }
	}
}

func (o *Observation) addRepository(r *gitRepository) {
	ref := r.Spec.Ref
	revision := cmp.Or(ref.Commit, ref.Name, ref.Semver, ref.Tag, ref.Branch)
	o.repositories[r.Metadata.as("GitRepository")] = gitSource{r.Spec.URL, revision}
}

type kustomization struct {
	Metadata metadata
	Spec     struct {
		Path       string
		SourceRef  reference
		KubeConfig map[string]any
	}
}

func (o *Observation) addKustomization(k *kustomization) {
	if k.Spec.KubeConfig != nil { // it deploys to another cluster
		return
	}
	repository := k.Spec.SourceRef
	repository.Namespace = cmp.Or(repository.Namespace, k.Metadata.Namespace)
	o.deployments = append(o.deployments, deployment{
		deployer: deployer{reference: k.Metadata.as("Kustomization"), Path: k.Spec.Path}, repository: repository,
	})
}

type argoSource struct{ RepoURL, Path, TargetRevision string }

type application struct {
	Metadata metadata
	Spec     struct {
		Destination struct{ Name, Server string }
		Source      argoSource
		Sources     []argoSource
	}
}

func (o *Observation) addApplication(a *application) {
	to := a.Spec.Destination
	if to.Name != "in-cluster" && !strings.Contains(to.Server, "kubernetes.default.svc") {
		return
	}
	for _, source := range append(a.Spec.Sources, a.Spec.Source) {
		if source.Path != "" {
			o.deployments = append(o.deployments, deployment{
				deployer: deployer{a.Metadata.as("Application"), source.Path, source.TargetRevision}, url: source.RepoURL,
			})
		}
	}
}

func (o *Observation) deployers(options Options) (ours []deployer) {
	for _, each := range o.deployments {
		if source, found := o.repositories[each.repository]; found {
			each.url, each.Revision = source.url, source.revision
		}
		each.Path = path.Join(".", each.Path)
		if each.url != "" && options.IsOurs(each.url, each.Path) {
			ours = append(ours, each.deployer)
		}
	}
	slices.SortFunc(ours, func(a, b deployer) int { return cmp.Or(a.compare(b.reference), cmp.Compare(a.Path, b.Path)) })
	return list.Distinct(ours)
}

// deployedBy reads the marks that Flux, Argo CD and Helm leave on their objects. It is zero without any.
func (m metadata) deployedBy() reference {
	const helmRelease, kustomization = "helm.toolkit.fluxcd.io/", "kustomize.toolkit.fluxcd.io/"
	tracked, _, _ := strings.Cut(m.Annotations["argocd.argoproj.io/tracking-id"], ":")
	for _, each := range []reference{
		{"HelmRelease", m.Labels[helmRelease+"namespace"], m.Labels[helmRelease+"name"]},
		{"Kustomization", m.Labels[kustomization+"namespace"], m.Labels[kustomization+"name"]},
		{"Application", "", cmp.Or(tracked, m.Labels["argocd.argoproj.io/instance"])},
		{"Release", m.Annotations["meta.helm.sh/release-namespace"], m.Annotations["meta.helm.sh/release-name"]},
	} {
		if each.Name != "" {
			return each
		}
	}
	return reference{}
}
