package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Expand returns a config with the clusters that its templates give in this root's files, and the entries that gave less than they say.
func (r *Root) Expand(from *config.Config) (*config.Config, []model.Skipped) {
	written := list.Without(from.Clusters, config.Cluster.IsMatch)
	expanded := *from
	expanded.Clusters = slices.Clone(written)
	var skipped []model.Skipped
	for _, template := range from.Templates {
		say := func(format string, args ...any) {
			skipped = append(skipped, from.Skip(template.Each.Span, format, args...))
		}
		matches := template.Matches(r.candidates(template, from.Exclude))
		if len(matches) == 0 {
			say("each matches nothing: %s", r.Display(template.Each.Text))
		}
		for _, match := range matches {
			filled := template.For(match.Name)
			name := filled.Name.Text
			switch {
			case slices.ContainsFunc(written, func(other config.Cluster) bool { return other.Replaces(match, name) }):
			case slices.ContainsFunc(expanded.Clusters, func(other config.Cluster) bool { return other.Name.Text == name }):
				say("%s gives no cluster, since an earlier each gave one named %q", r.Display(match.Path), name)
			default:
				for _, missing := range r.dropMissing(&filled) {
					say("cluster %q lacks %s", name, r.Display(missing))
				}
				expanded.Clusters = append(expanded.Clusters, filled)
			}
		}
	}
	return &expanded, skipped
}

// candidates returns the names that a template is held against. Those outside the root are taken from disk.
func (r *Root) candidates(template config.Cluster, exclude config.Patterns) []string {
	names := r.Tree.Files(".")
	if !source.Under(template.Each.Text, ".") {
		onDisk, _ := doublestar.FilepathGlob(r.OnDisk(template.Glob())) // the pattern was checked with the config
		names = list.Map(onDisk, r.Relative)
	}
	return list.Without(names, exclude.Match)
}

// dropMissing takes out of a match what cannot be read without a path that is missing, and returns those paths.
func (r *Root) dropMissing(match *config.Cluster) (missing []string) {
	lacks := func(name string) bool {
		found := r.has(name)
		if !found {
			missing = append(missing, name)
		}
		return !found
	}
	lacksFile := func(file model.Value) bool { return lacks(file.Text) }
	match.Workloads = slices.DeleteFunc(match.Workloads, lacksFile)
	listsPools := len(match.Pools) > 0
	match.Pools = slices.DeleteFunc(match.Pools, func(from config.PoolSource) bool {
		return from.Rev == "" && lacks(path.Join(from.Repo, from.Path))
	})
	// Terraform's defaults, or other Terraform, would give pools that are not this cluster's.
	lacksAllPools := listsPools && len(match.Pools) == 0
	if slices.ContainsFunc(match.VarFiles, lacksFile) || lacksAllPools {
		match.Pools, match.VarFiles = nil, nil
	}
	match.Releases = slices.DeleteFunc(match.Releases, func(release config.Release) bool {
		isLocal := release.Repository == "" && !strings.Contains(release.Chart.Text, "://")
		lacksChart := isLocal && lacksFile(release.Chart)
		return lacksChart || slices.ContainsFunc(release.Values, lacksFile)
	})
	return missing
}

// has reports whether a path or glob names anything, in the files that are read or on disk.
func (r *Root) has(name string) bool {
	if r.Tree.IsFile(name) || r.Tree.IsDir(name) || exists(r.OnDisk(name)) {
		return true
	}
	if source.Under(name, ".") {
		return r.Holds(name)
	}
	found, _ := doublestar.FilepathGlob(r.OnDisk(name))
	return len(found) > 0
}

// Holds reports whether a path or a glob names any of the root's files.
func (r *Root) Holds(pattern string) bool {
	return slices.ContainsFunc(r.Tree.Files("."), config.PatternOf(pattern).Match)
}
