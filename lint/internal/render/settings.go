package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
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

// Matcher picks files. Unlike a function, it can be a part of a key of the memo.
type Matcher interface{ Match(file string) bool }

// ClusterSettings are what the config says about deploying to one cluster.
type ClusterSettings struct {
	Name string
	// Environment is the helmfile environment that is deployed there, or "".
	Environment string
	// KubeVersion is its version of Kubernetes, or "".
	KubeVersion string
	// Workloads matches the shown names of the files whose workloads the config sends there.
	Workloads Matcher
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
			found = versions(func(cluster ClusterSettings) bool { return cluster.Workloads.Match(file) })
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
	own := Once(s, "own URLs", func(s *Session) []string {
		return list.Map(slices.Concat(s.Tree.Remotes(), s.Settings.RepoURLs), source.CanonicalURL)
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
