package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// Settings are what the config says about deploying.
type Settings struct {
	// RepoURLs are names of this repository beside its git remotes.
	RepoURLs []string
	Mirrors  map[string]string
	Clusters []ClusterSettings
}

// ClusterSettings are what the config says about deploying to one cluster.
type ClusterSettings struct {
	Name string
	// Environment is the helmfile environment that is deployed there, or "".
	Environment string
	// KubeVersion is its version of Kubernetes, or "".
	KubeVersion string
	// Owns reports whether the config sends a file's workloads there, by the file's shown name.
	Owns func(file string) bool
}

// KubeVersions returns the version of the step's cluster, or else those of the owners of the first shown file that has
// any.
// What no cluster owns may go to any, and has a version only if all have the same.
func (s *Step) KubeVersions(files []string) []string {
	versions := func(wanted func(ClusterSettings) bool) (found []string) {
		for _, cluster := range s.Settings.Clusters {
			if wanted(cluster) && !slices.Contains(found, cluster.KubeVersion) {
				found = append(found, cluster.KubeVersion)
			}
		}
		return found
	}
	found := versions(func(cluster ClusterSettings) bool { return cluster.Name == s.Cluster })
	for _, file := range files {
		if found == nil {
			found = versions(func(cluster ClusterSettings) bool { return cluster.Owns(file) })
		}
	}
	if all := versions(func(ClusterSettings) bool { return true }); found == nil && len(all) == 1 {
		found = all
	}
	return slices.DeleteFunc(found, func(version string) bool { return version == "" })
}

// Whose says which repository a URL means.
type Whose uint8

// The answers.
const (
	// Unproven is a URL with a hole, or any URL where the repository has no known name.
	// It is ours if its paths are found here.
	Unproven Whose = iota
	Ours
	Theirs
)

// WhoseURL tells whether a git URL, in any spelling, is one of the repository's remotes or repoURLs.
func (s *Session) WhoseURL(url string) Whose {
	own := parallel.Once(&s.Memo, "own URLs", func() []string {
		return list.Map(slices.Concat(s.Tree.Spec.Remotes(s.Context), s.Settings.RepoURLs), source.CanonicalURL)
	})
	canonical := source.CanonicalURL(url)
	switch {
	case len(own) == 0 || canonical == "" || document.HasHole(url):
		return Unproven
	case slices.Contains(own, canonical):
		return Ours
	}
	return Theirs
}
